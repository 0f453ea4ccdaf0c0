//! One declaration of a score gives its field in JSON, its columns in CSV and its description.

use crate::Estimate;

/// Declares a reply's fields together with what fills them.
macro_rules! score_table {
    (
        $(#[$about:meta])*
        $name:ident($($argument:ident: $given:ty),*) {
            $($(#[$doc:meta])* $field:ident: $kind:ty = $score:expr,)*
        }
    ) => {
        $(#[$about])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $name {
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl $name {
            pub(crate) fn of($($argument: $given),*) -> Self {
                Self { $($field: $score.into(),)* }
            }
        }

        impl Listed for $name {
            fn list(&self, name: &str, list: &mut Vec<(String, Estimate)>) {
                let joint = if name.is_empty() { "" } else { "_" };
                $(self.$field.list(&[name, joint, stringify!($field)].concat(), list);)*
            }
        }
    };
}
pub(super) use score_table;

/// A field's estimates. Counts and curves have none.
pub(super) trait Listed {
    fn list(&self, _name: &str, _list: &mut Vec<(String, Estimate)>) {}
}

impl Listed for Estimate {
    fn list(&self, name: &str, list: &mut Vec<(String, Estimate)>) {
        list.push((name.to_owned(), *self));
    }
}

impl Listed for usize {}
impl Listed for f64 {}
