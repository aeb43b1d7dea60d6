//! A dataset in other tools' formats.

pub mod bundle;
mod card;
pub mod csv;
pub mod harbor;
pub mod hf;
mod licence;
pub mod qodo;
mod release;
pub mod sarif;

pub use self::release::Release;
use crate::support::terminal;

/// For a file that may be printed: without colour codes, and with other controls spelled out.
fn printable(text: &str) -> String {
    let text = console::strip_ansi_codes(text).replace("\r\n", "\n");
    Vec::from_iter(text.split('\n').map(terminal::plain)).join("\n")
}
