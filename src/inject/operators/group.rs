//! A folder of operators that make one kind of edit.

use super::Operator;

pub struct Group {
    pub operators: &'static [&'static Operator],
    /// Each operator's source and examples.
    #[cfg(test)]
    pub files: &'static [(&'static str, &'static [(&'static str, &'static str)])],
}

/// Declares the operators' modules, and makes them the folder's `GROUP`.
macro_rules! group {
    ($($module:ident),+ $(,)?) => {
        $(mod $module;)+

        pub static GROUP: super::Group = super::Group {
            operators: &[$(&$module::OPERATOR),+],
            #[cfg(test)]
            files: &[$((include_str!(concat!(stringify!($module), ".rs")), $module::EXAMPLES)),+],
        };
    };
}
