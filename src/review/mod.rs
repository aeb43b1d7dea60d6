//! Runs reviewers on a dataset, and reads what they found.

mod baseline;
mod cases;
mod command;
mod finding;
pub mod fixer;
mod formats;
mod journal;
mod read;
pub mod run;
pub mod run_file;
mod sandbox;
mod tools;
mod usage;
mod workspace;

pub use baseline::Patterns;
pub use cases::Cases;
pub use command::ReviewCommand;
pub use finding::{Attempt, Failure, Finding, Findings, MAX_REPEATS};
pub use formats::{Comment, bots, in_hunk};
pub use journal::raw_folder;
pub use read::read;
pub use sandbox::Sandbox;
pub use tools::Tool;
pub use usage::Usage;
pub use workspace::Workspaces;
