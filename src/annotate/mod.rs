//! The page on which people validate ground truth.
//!
//! Each decision passes a `check` and becomes an `entry` in an append-only `log`, about a subject
//! that is named by its content. Everything else is computed from the `tally` of those logs: the
//! page's queues (the `inventory`, served by the `session`), the annotators' `agreement`, `rulings`
//! for `score`, and the validated dataset (`apply`).

mod agreement;
mod apply;
mod ballots;
mod check;
mod diff_view;
mod entry;
mod for_score;
mod http;
mod inventory;
mod item_id;
mod items;
mod log;
mod revision;
mod rules;
mod rulings;
mod server;
mod session;
mod sources;
mod subset;
mod tally;
mod view;

pub use agreement::Agreement;
pub use apply::{Policy, Summary, apply};
pub use entry::Annotator;
pub use for_score::remarks;
pub use rulings::rulings;
pub use server::Server;
pub use session::Session;
pub use sources::Sources;
pub use subset::logs_about;
