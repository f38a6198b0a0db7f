//! The macro that turns a table of settings into a struct of their values and a list of [`super::Setting`]s.

/// How one kind of value is read, written and offered.
macro_rules! setting_kind {
    (read any $text:ident) => {
        $crate::engine::rules::settings::SettingValue::read($text)
    };
    (read $reader:ident $text:ident ($least:expr, $most:expr)) => {
        $crate::engine::rules::settings::$reader($text, $least as i64, $most as i64)
    };
    (read $reader:ident $text:ident ($least:expr, $most:expr) or $unset:literal) => {
        $crate::engine::rules::settings::$reader($text, $least as i64, $most as i64).map(Some)
    };
    (text any ($value:expr)) => {
        $crate::engine::rules::settings::SettingValue::text(&$value)
    };
    (text $reader:ident ($value:expr)) => {
        $value.to_string()
    };
    (text $reader:ident ($value:expr) or $unset:literal) => {
        $value.map_or_else(|| $unset.to_owned(), |value| value.to_string())
    };
    (choices any $type:ty) => {
        <$type as $crate::engine::rules::settings::SettingValue>::choices
    };
    (choices $reader:ident $type:ty) => {
        Vec::new
    };
    (is_percent percent) => {
        true
    };
    (is_percent $reader:ident) => {
        false
    };
}
pub(crate) use setting_kind;

/// Declares settings, in groups that share a scope. Each is `name | "other name": Type = default, kind, Origin, "Help.";`
/// and may leave out the other names and the origin.
///
/// The kinds are `any`, for a [`super::SettingValue`], `number(least, most)` and `percent(least, most)`. Either of the
/// last two may be an `Option`, and is then followed by `or "what None means"`.
macro_rules! settings {
    (
        $(#[$values_doc:meta])* pub struct $values:ident;
        $(#[$table_doc:meta])* pub static $table:ident: &[$setting:ident];
        $($scope:expr => {$(
            $name:ident $(| $other_name:literal)*: $type:ty = $default:expr,
            $kind:ident $(($least:expr, $most:expr))? $(or $unset:literal)?, $($origin:ident,)? $help:literal;
        )+})+
    ) => {
        $(#[$values_doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $values { $($(#[doc = $help] pub $name: $type,)+)+ }

        impl Default for $values {
            fn default() -> Self {
                Self { $($($name: $default,)+)+ }
            }
        }

        $(#[$table_doc])*
        pub static $table: &[$setting] = {
            use $crate::engine::rules::settings::setting_kind;
            &[$($($setting {
                name: stringify!($name),
                other_names: &[$($other_name),*],
                help: $help,
                origin: { $($crate::engine::rules::settings::SettingOrigin::$origin)? },
                scope: $scope,
                is_percent: setting_kind!(is_percent $kind),
                read: |values, text| {
                    setting_kind!(read $kind text $(($least, $most))? $(or $unset)?).map(|value| values.$name = value)
                },
                text: |values| setting_kind!(text $kind (values.$name) $(or $unset)?),
                choices: setting_kind!(choices $kind $type),
            },)+)+]
        };
    };
}
pub(crate) use settings;
