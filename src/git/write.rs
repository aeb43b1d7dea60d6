//! Writes objects: to memory for a reviewed diff, and to a fresh repository for a checkout.

mod bundle;
mod checkout;
mod history;
mod lfs;
mod overlay;
mod patch;
mod reviewed;
mod rules_file;
mod work_tree;

pub use bundle::Bundle;
pub use checkout::LeftOut;
pub use history::History;
pub use lfs::replace_lfs_pointers;
pub use reviewed::Reviewed;
