//! Declares a stored type together with its conversions from and to the domain's.

use std::collections::BTreeMap;

use climate::{
    CalendarMonth, Grid, InitSelection, Location, Month, Predictand, Target, TargetSelection, Years,
};
use pipeline::{Method, Protocol};

/// How the domain type `D` is stored.
pub(crate) trait StoredForm<D> {
    fn from_domain(value: &D) -> Self;
    fn into_domain(self) -> D;
}

impl<D, S: StoredForm<D>> StoredForm<Vec<D>> for Vec<S> {
    fn from_domain(values: &Vec<D>) -> Self {
        values.iter().map(S::from_domain).collect()
    }

    fn into_domain(self) -> Vec<D> {
        self.into_iter().map(S::into_domain).collect()
    }
}

impl<D, S: StoredForm<D>> StoredForm<Option<D>> for Option<S> {
    fn from_domain(value: &Option<D>) -> Self {
        value.as_ref().map(S::from_domain)
    }

    fn into_domain(self) -> Option<D> {
        self.map(S::into_domain)
    }
}

macro_rules! stored_as_they_are {
    ($($plain:ty),*) => {$(
        impl StoredForm<$plain> for $plain {
            fn from_domain(value: &Self) -> Self {
                value.clone()
            }

            fn into_domain(self) -> Self {
                self
            }
        }
    )*};
}

stored_as_they_are!(bool, i32, u32, u64, usize, f32, f64, String, Grid, Location);
stored_as_they_are!(BTreeMap<String, Option<f64>>);
// These are stored as users spell them, which cannot change either.
stored_as_they_are!(
    CalendarMonth,
    InitSelection,
    Method,
    Month,
    Predictand,
    Protocol,
    Target,
    TargetSelection,
    Years
);

/// Structs, each with the domain type whose fields it stores. If the domain renames a field, keep
/// its stored name with `#[serde(rename = "…")]`.
macro_rules! stored_structs {
    ($($name:ident for $domain:path {
        $($(#[$attribute:meta])* $field:ident: $form:ty,)*
    })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(crate) struct $name {
            $($(#[$attribute])* $field: $form,)*
        }

        impl $crate::stored::StoredForm<$domain> for $name {
            fn from_domain(value: &$domain) -> Self {
                Self { $($field: $crate::stored::StoredForm::from_domain(&value.$field),)* }
            }

            fn into_domain(self) -> $domain {
                $domain { $($field: $crate::stored::StoredForm::into_domain(self.$field),)* }
            }
        }
    )*};
}

/// Enums without data, each variant with the text that stands for it.
macro_rules! stored_enums {
    ($($name:ident for $domain:ty { $($variant:ident = $text:literal,)* })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        #[allow(clippy::enum_variant_names, reason = "they are the domain's")]
        enum $name {
            $(#[serde(rename = $text)] $variant,)*
        }

        impl $crate::stored::StoredForm<$domain> for $name {
            fn from_domain(value: &$domain) -> Self {
                match value { $(<$domain>::$variant => Self::$variant,)* }
            }

            fn into_domain(self) -> $domain {
                match self { $(Self::$variant => <$domain>::$variant,)* }
            }
        }
    )*};
}

pub(super) use {stored_enums, stored_structs};
