//! A score for people to read. The terminal, Markdown and HTML show the same tables.

mod cases;
mod details;
mod html;
mod leaders;
mod missed;
mod plot;
mod tables;
mod text;

pub use html::html;
pub use text::{Wanted, explained, markdown, terminal};
