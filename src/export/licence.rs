//! The licences under which a source's code stands.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::dataset::Case;
use crate::git::Repo;
use crate::support::{pattern, text_file};

/// Phrases that a licence's text has, the more particular first, and its name on Hugging Face.
const KNOWN: &[(&[&str], &str)] = &[
    (&["gnu affero general public license version 3"], "agpl-3.0"),
    (&["gnu lesser general public license version 3"], "lgpl-3.0"),
    (&["gnu lesser general public license version 2.1"], "lgpl-2.1"),
    (&["gnu general public license version 3"], "gpl-3.0"),
    (&["gnu general public license version 2"], "gpl-2.0"),
    (&["mozilla public license version 2.0"], "mpl-2.0"),
    (&["apache license version 2.0"], "apache-2.0"),
    (&["permission is hereby granted free of charge", "the above copyright notice"], "mit"),
    (&["redistribution and use in source", "endorse or promote"], "bsd-3-clause"),
    (&["redistribution and use in source"], "bsd-2-clause"),
    (&["and/or distribute this software for any purpose", "copyright notice"], "isc"),
    (&["free and unencumbered software"], "unlicense"),
];

/// How far into a text a licence names itself. Further down, it may speak of others.
const OPENING_CHARS: usize = 1800;

pub struct Licence {
    /// Its file's name in the export.
    pub name: String,
    pub content: Vec<u8>,
    /// `None` for a notice, and for a text that is not recognised.
    pub kind: Option<&'static str>,
}

/// The licence files at the root of these cases' trees, each version once.
pub fn licences<'a>(
    repo: &Repo,
    cases: impl IntoIterator<Item = &'a Case>,
) -> Result<Vec<Licence>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^(?:licen[cs]es/[\w.+-]+|(?:\w+-)?(?:(?:un)?licen[cs]e|copying|copyright|notice)(?:[-_][\w.-]+)?(?:\.(?:md|txt|rst|lesser|mit|apache2?|bsd))?)$",
        )
    });
    let mut versions = BTreeMap::<String, Vec<_>>::new();
    for case in cases {
        let files = repo.files(case.merged_sha.parse()?)?.into_iter();
        for file in files.filter(|file| NAME.is_match(&file.path)) {
            let blobs = versions.entry(file.path.replace('/', "-")).or_default();
            blobs.extend((!blobs.contains(&file.blob)).then_some(file.blob));
        }
    }
    let mut licences = Vec::new();
    for (name, blobs) in versions {
        for (at, blob) in blobs.into_iter().enumerate() {
            let Some(content) = repo.blob(blob)? else { continue };
            let name = if at == 0 { name.clone() } else { format!("{}-{name}", at + 1) };
            licences.push(Licence {
                name,
                kind: kind(&text_file::decode_lossy(&content)),
                content,
            });
        }
    }
    Ok(licences)
}

fn kind(text: &str) -> Option<&'static str> {
    let words = text.split(|it: char| it.is_whitespace() || ",*#=".contains(it));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ").to_lowercase();
    let opening = &words[..words.floor_char_boundary(OPENING_CHARS)];
    let fits = |phrases: &[&str]| phrases.iter().all(|phrase| opening.contains(phrase));
    KNOWN.iter().find(|(phrases, _)| fits(phrases)).map(|(_, name)| *name)
}
