//! GitHub and servers that speak its API. Async code stays inside `wire`.
//!
//! `client` is the transport that every call shares, and `write` adds what a change needs. The
//! other modules are calls built on those two.

mod client;
mod comments;
pub mod git_program;
mod host;
mod opened;
mod pulls;
mod reply;
mod repository;
mod token;
mod wire;
mod write;

pub use client::Client;
pub use comments::{Account, Discussion, InlineComment};
pub use host::{Host, Slug};
pub use opened::{NewPull, Opened};
pub use pulls::{Pull, Window};
pub use repository::Repository;
pub use token::{Login, NamedBy, Token};
