//! Text files as people save them: with a BOM, CRLF, or in UTF-16. Bytes become text only here,
//! except in source files and diffs, where every byte must keep its place.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};
use regex::{Captures, Regex};

use crate::support::error::problem;
use crate::support::pattern;

/// The largest file of one kind.
#[derive(Clone, Copy)]
pub struct Limit {
    kind: &'static str,
    megabytes: u64,
    hint: &'static str,
}

/// What people write by hand: settings, rules, operators, bugs and tests.
pub const TYPED: Limit =
    Limit { kind: "this kind of file", megabytes: 8, hint: "check that it is the right file" };

/// What programs write. 100,000 findings of 500 bytes take a fifth of it.
const RESULTS: Limit = Limit {
    kind: "findings, answer keys and batch files",
    megabytes: 256,
    hint: "split it into several files",
};

/// The text of a file or a pipe, without a BOM. Line ends are left as they are.
pub fn read(path: &Path) -> Result<String> {
    read_up_to(path, RESULTS)
}

pub fn read_up_to(path: &Path, Limit { kind, megabytes, hint }: Limit) -> Result<String> {
    let (shown, most) = (path.display(), megabytes << 20);
    let unreadable = |error| problem(format!("cannot read {shown}: {error}"), "check the path");
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= most {
        bytes.reserve(size as usize);
        file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > most {
        let message = format!("{shown} is larger than {megabytes} MB, the limit for {kind}");
        return Err(problem(message, hint));
    }
    decode(&bytes).ok_or_else(|| {
        let hint = "save it as UTF-8; in a spreadsheet, as \"CSV UTF-8\"";
        problem(format!("{shown} is not UTF-8 text, nor UTF-16 with a byte order mark"), hint)
    })
}

/// A file written by hand or pasted from a page: with LF for line ends, and a Markdown fence
/// around it made blank.
pub fn read_typed(path: &Path) -> Result<String> {
    static FENCED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)^(\s*)```\w* *(\n.*\n)```\s*$"));
    let text = read_up_to(path, TYPED)?.replace("\r\n", "\n");
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    Ok(FENCED.replace(&text, "$1$2").into_owned())
}

/// As [`read_typed`], for TOML and YAML, which take a page's no-break spaces for part of a key.
pub fn read_settings(path: &Path) -> Result<String> {
    static UP_TO_A_VALUE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^[ \xa0-]*(?:[\w-]+[ \xa0]*[:=][ \xa0]*)?"));
    let spaced = |found: &Captures<'_>| found[0].replace('\u{a0}', " ");
    Ok(UP_TO_A_VALUE.replace_all(&read_typed(path)?, spaced).into_owned())
}

/// The line of a YAML file's fault, and its cause.
pub fn yaml_fault(error: &serde_saphyr::Error) -> (u64, String) {
    let cause = error.without_snippet().to_string();
    let is_deep =
        ["budget breached: Depth", "recursion limit"].iter().any(|it| cause.starts_with(it));
    let cause = if is_deep { "it nests more than 64 deep".to_owned() } else { cause };
    (error.location().map_or(1, |at| at.line()), cause)
}

/// The cause of a fault in JSON, without its place.
pub fn json_fault(error: &serde_json::Error) -> String {
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    cause.replace("recursion limit exceeded", "it nests more than 127 deep")
}

/// UTF-8, unless a BOM says UTF-16. `None` for anything else: UTF-16 that lacks its BOM passes for
/// UTF-8 with NULs.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    (!is_malformed && !text.contains('\0')).then(|| text.into_owned())
}

/// As [`decode`], for text that must be read whatever it holds: a bad byte becomes U+FFFD.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Text in the encoding that its container names, or else in UTF-8.
pub fn decode_as<'a>(encoding: Option<&str>, bytes: &'a [u8]) -> Cow<'a, str> {
    let named = encoding.and_then(|label| Encoding::for_label(label.as_bytes()));
    named.unwrap_or(UTF_8).decode(bytes).0
}

/// For text whose BOM was not at the start of a file, or had to be kept for the bytes' offsets.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::{decode, decode_as};

    #[test]
    fn every_unicode_form_reads_alike_and_none_is_guessed() {
        let little: Vec<u8> = "\u{feff}é: 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = "\u{feff}é: 1".encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in ["é: 1".as_bytes(), "\u{feff}é: 1".as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).as_deref(), Some("é: 1"));
        }
        assert_eq!(decode(b"caf\xe9"), None);
        assert_eq!(decode(b"a\0:\0"), None);
    }

    #[test]
    fn a_named_encoding_is_followed() {
        assert_eq!(decode_as(Some("ISO-8859-1"), b"caf\xe9"), "café");
        assert_eq!(decode_as(Some("Shift_JIS"), b"\x93\xfa"), "日");
        assert_eq!(decode_as(None, b"caf\xe9"), "caf\u{fffd}");
    }
}
