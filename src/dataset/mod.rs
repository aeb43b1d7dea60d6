//! The dataset format, and reading and writing it.

mod annotations;
mod bundle;
mod case;
mod confine;
mod draft;
mod draw;
mod fingerprint;
mod folders;
mod funnel;
mod grounds;
mod left_out;
mod manifest;
mod merge;
mod opinion;
mod patch;
mod pr_text;
mod proof;
mod proposal;
mod read;
mod review;
#[cfg(test)]
mod schema;
mod staging;
mod taxonomy;
mod update;
mod validation;
mod version;

pub use annotations::ANNOTATIONS;
pub use bundle::bundle_of;
pub use case::*;
pub use confine::{inside, read as read_inside};
pub use draft::{Draft, json_lines};
pub use draw::{Shard, draw};
pub use folders::Folders;
pub use funnel::*;
pub use grounds::*;
pub use left_out::{LeftOutCase, Loss};
pub use manifest::{Manifest, Side, SourceInfo, Verifying};
pub use merge::{merge, merge_into};
pub use opinion::*;
pub use patch::{DiffLine, Role, diff_lines};
pub use proof::*;
pub use proposal::Proposal;
pub use read::Dataset;
pub use staging::{Staging, unused_folder};
pub use taxonomy::*;
pub use update::Update;
pub use validation::*;
pub use version::format_version;

/// The most lines that an issue may span.
pub const MAX_SPAN: u32 = 15;
