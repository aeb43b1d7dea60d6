//! All use of tree-sitter and ast-grep.
//!
//! Each language's queries map its nodes to one shared vocabulary of [`Role`]s and [`Part`]s, so
//! that code outside this module is written once for all languages.

mod file;
mod generated;
mod graft;
mod language;
mod lookup;
mod node;
mod overlay;
pub mod pattern;
mod query;
mod reshape;
mod vocabulary;

pub use file::SourceFile;
pub use language::Language;
pub use lookup::word_hash;
pub use node::Node;
pub use vocabulary::{Part, Role};
