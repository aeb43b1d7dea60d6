//! A folder of operators that make one kind of edit.

use super::Operator;

pub struct Group {
    /// The folder's module path.
    pub path: &'static str,
    /// Higher for kinds of bug that are common in real fixes, or rare as sites.
    pub weight: f64,
    pub operators: &'static [&'static Operator],
    /// Each operator's source and examples.
    #[cfg(test)]
    pub files: &'static [(&'static str, &'static [(&'static str, &'static str)])],
}

impl Group {
    pub fn name(&self) -> &'static str {
        self.path.rsplit("::").next().unwrap_or_default()
    }
}

/// Declares the operators' modules, and makes them the folder's `GROUP`.
macro_rules! group {
    (weight: $weight:literal; $($module:ident),+ $(,)?) => {
        $(mod $module;)+

        pub static GROUP: super::Group = super::Group {
            path: module_path!(),
            weight: $weight,
            operators: &[$(&$module::OPERATOR),+],
            #[cfg(test)]
            files: &[$((include_str!(concat!(stringify!($module), ".rs")), $module::EXAMPLES)),+],
        };
    };
}
