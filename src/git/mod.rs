//! All use of libgit2.

mod commit;
mod delta;
mod diff;
mod folder;
mod open;
mod repo;
pub mod write;

pub use commit::Commit;
pub use delta::FileDelta;
pub use diff::{ChangedFile, Hunk, LineDiff, added_lines};
pub use repo::{ObjectId, Repo, TreeFile};

/// The repositories behind some cases, by their sources' names.
pub type Repos = std::collections::BTreeMap<String, Repo>;
