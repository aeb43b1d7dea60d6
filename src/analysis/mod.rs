//! What the operators' guards need to know about code, written once against the vocabulary.
//!
//! Every answer errs on the side of "unknown": an operator then skips the site.

mod bounds;
mod builds;
mod callers;
mod calls;
mod change;
mod conditions;
mod dead_code;
mod declared;
mod echoes;
mod effects;
mod file_words;
mod hazards;
mod narrowing;
mod near_equivalents;
mod ownership;
mod project;
mod pull_request;
mod quiet;
pub mod rewrite;
mod scope;
mod shape;
mod summary;
mod tables;
mod twins;
mod types;
mod versions;
pub mod words;
mod wrapper;

pub use change::{Change, ChangedSource, load_source};
pub use conditions::{Test, opposite};
pub use declared::Declared;
pub use near_equivalents::{NearEquivalent, Substitute};
pub use project::Project;
pub use pull_request::PullRequest;
pub use scope::Variable;
pub use summary::KeyUse;
pub use tables::{Cleaner, Tables};
pub use types::Kind;
pub use versions::SummaryCache;
pub use wrapper::Wrapper;

use crate::syntax::SourceFile;

/// One file, with its language's tables and the rest of its repository.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub file: &'a SourceFile,
    pub tables: &'static Tables,
    pub project: &'a Project<'a>,
    /// Absent where a whole commit is searched.
    pub pr: Option<&'a PullRequest<'a>>,
}

impl<'a> Context<'a> {
    pub fn new(file: &'a SourceFile, project: &'a Project<'a>) -> Self {
        Self { file, tables: Tables::of(file.language()), project, pr: None }
    }
}
