//! Schemas that do not compile unless they name every field or variant of their type.

/// `origin::Type { field: SchemaType = "description", … }`
macro_rules! objects {
    ($($(#[$about:meta])* $origin:ident::$name:ident {
        $($(#[$attribute:meta])* $field:ident: $kind:ident$(<$item:ident>)? $(= $description:literal)?),* $(,)?
    })*) => {$(
        #[derive(serde::Serialize, utoipa::ToSchema)]
        $(#[$about])*
        pub struct $name {
            $($(#[doc = $description])? $(#[$attribute])* pub $field: $kind$(<$item>)?,)*
        }

        const _: fn($origin::$name) = |$origin::$name { $($field: _),* }| ();
    )*};
}

/// `origin::Type { Variant = "its JSON", … }`
macro_rules! choices {
    ($($(#[$about:meta])* $origin:ident::$name:ident { $($variant:ident = $json:tt),* $(,)? })*) => {$(
        #[derive(serde::Serialize, utoipa::ToSchema)]
        $(#[$about])*
        pub enum $name {
            $(#[serde(rename = $json)] $variant,)*
        }

        const _: fn($origin::$name) = |($($origin::$name::$variant)|*)| ();
    )*};
}

pub(super) use {choices, objects};
