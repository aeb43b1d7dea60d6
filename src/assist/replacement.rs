//! Turns a model's search and replace into an edit, with the checks that only a model needs.
//!
//! The gate trusts a rule's template to add lines anywhere, or reword a comment. It cannot trust a model.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::quote;
use crate::analysis::{Change, ChangedSource};
use crate::dataset::Location;
use crate::edit::{self, Edit, LineSpan, Region, Splice, Text};
use crate::git::Repo;
use crate::inject::Refusal;
use crate::syntax::{Role, SourceFile};

const WIDEST_GAP: u32 = 4;

static TELLING_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let words = "bugs?|buggy|broken|wrong|incorrect|intentional(ly)?|deliberate(ly)?|injected\
                 |planted|violat(es?|ion)|vulnerable|insecure|leaky|racy|fixme|todo|hack|oops";
    Regex::new(&format!("(?i)^({words})$")).expect("the pattern is valid")
});
/// The words of prose, `snake_case` and `camelCase`.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Z]?[a-z]+|[A-Z]+").expect("the pattern is valid"));

#[derive(Deserialize, JsonSchema)]
pub struct Replacement {
    pub file_path: String,
    /// Text copied exactly from the file, without the margin
    pub search: String,
    /// What takes its place
    pub replace: String,
    /// The line on which `search` starts
    #[serde(default)]
    pub line: u32,
}

impl Replacement {
    pub fn place(&self, change: &Change) -> Result<Edit, String> {
        place_in(quote::source_named(change, &self.file_path)?, &[self])
    }
}

/// An edit for each file, in the order in which the replacements first name them.
pub fn place_all(change: &Change, replacements: &[Replacement]) -> Result<Vec<Edit>, String> {
    let mut files: Vec<(&ChangedSource, Vec<&Replacement>)> = Vec::new();
    for replacement in replacements {
        let source = quote::source_named(change, &replacement.file_path)?;
        match files.iter_mut().find(|(known, _)| known.file.path() == source.file.path()) {
            Some((_, own)) => own.push(replacement),
            None => files.push((source, vec![replacement])),
        }
    }
    files.iter().map(|(source, own)| place_in(source, own)).collect()
}

fn place_in(source: &ChangedSource, replacements: &[&Replacement]) -> Result<Edit, String> {
    let text = source.file.text();
    let whole = |it: &&Replacement| {
        let found = quote::find(text, &it.search, it.line)
            .map_err(|fault| format!("its `search` {fault}"))?;
        Ok(Splice::new(found, quote::with_line_ends_of(text, &it.replace)))
    };
    let mut whole = replacements.iter().map(whole).collect::<Result<Vec<_>, String>>()?;
    whole.sort_by_key(|splice| splice.start);
    let edited = source.file.edited(&whole).ok_or(Refusal::DoesNotFit.to_string())?;
    let differing = joined(source, Region::between(text.as_str(), edited.source()));
    let splices: Vec<_> = differing.iter().map(|region| narrowed(text, region)).collect();
    check_extent(source, &edited, &Region::of(text, &splices)).map_err(|why| why.to_string())?;
    check_discretion(&source.file, &edited)?;
    Ok(Edit::rewrite(source.file.path(), splices))
}

/// A place in any file, as it reads once the edits are made.
#[derive(Deserialize, JsonSchema)]
pub struct Quoted {
    pub file_path: String,
    /// Text copied exactly from the file as it reads after the edits, without the margin
    pub text: String,
    /// The line on which it then starts
    #[serde(default)]
    pub line: u32,
}

impl Quoted {
    /// On the lines that a proposal's `fault` and `affected` take.
    pub fn locate(&self, repo: &Repo, change: &Change, edits: &[Edit]) -> Result<Location, String> {
        let path = self.file_path.trim_start_matches("./");
        let merged = || {
            let file = repo.files(change.merged).ok()?.into_iter().find(|it| it.path == path)?;
            repo.text(file.blob).ok()?
        };
        let merged = merged().ok_or_else(|| format!("there is no file {path}"))?;
        let own = edits.iter().filter(|edit| edit.path() == path).flat_map(Edit::splices);
        let text = Text::new(edit::apply(&merged, own).ok_or(Refusal::DoesNotFit.to_string())?);
        let bytes = quote::find(&text, self.text.trim(), self.line)
            .map_err(|fault| format!("the `text` that it quotes from {path} {fault}"))?;
        Ok(Location::new(path, text.lines_of(&bytes)))
    }
}

/// Runs close regions together, so that a moved line is reported along with the place it left.
fn joined(source: &ChangedSource, regions: Vec<Region>) -> Vec<Region> {
    let mut runs: Vec<Region> = Vec::new();
    for region in regions {
        let is_close = |run: &&mut Region| {
            region.old.start - run.old.end <= WIDEST_GAP
                && (run.old.end..region.old.start)
                    .all(|at| source.added.covers(LineSpan::line(at + 1)))
        };
        let Some(run) = runs.last_mut().filter(is_close) else {
            runs.push(region);
            continue;
        };
        let (text, between) = (source.file.text(), run.old.end + 1..=region.old.start);
        run.new.extend(between.map(|at| text.as_str()[text.bytes_of(LineSpan::line(at))].into()));
        run.new.extend(region.new);
        run.old.end = region.old.end;
    }
    runs
}

/// The splice for a region, without the whole words that both sides start or end with.
fn narrowed(text: &Text, region: &Region) -> Splice {
    let start_of = |line: u32| match line {
        0 => 0,
        _ => text.bytes_of(LineSpan::line(line)).end,
    };
    let bytes = start_of(region.old.start)..start_of(region.old.end);
    let replacement = region.new.concat();
    let [old, new] = [&text.as_str()[bytes.clone()], &replacement].map(pieces);
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = from_end.take_while(|(a, b)| a == b).count();
    let length = |pieces: &[&str]| pieces.iter().map(|piece| piece.len()).sum::<usize>();
    Splice::new(
        bytes.start + length(&old[..head])..bytes.end - length(&old[old.len() - tail..]),
        new[head..new.len() - tail].concat(),
    )
}

/// Words, line ends, and the single characters between them.
fn pieces(text: &str) -> Vec<&str> {
    static PIECE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)\w+|\r\n|.").expect("the pattern is valid"));
    PIECE.find_iter(text).map(|piece| piece.as_str()).collect()
}

/// A model keeps to the PR's own lines, but for the imports that its other changes need.
fn check_extent(
    source: &ChangedSource,
    edited: &SourceFile,
    regions: &[Region],
) -> Result<(), Refusal> {
    let is_own = |region: &Region| match region.old.is_empty() {
        true => source.added.overlaps(region.old_lines()),
        false => source.added.covers(region.old_lines()),
    };
    let map = edit::LineMap::new(regions);
    let is_import = |region: &Region| {
        let lines = map.new_lines(region);
        let mut imports = edited.root().find(Role::Import).map(|import| import.lines());
        imports.any(|it| {
            it.start <= lines.start + 1 && lines.start < it.end && lines.end <= it.end + 1
        })
    };
    match regions {
        [] => Err(Refusal::NoChange),
        _ if regions.iter().any(is_own) && regions.iter().all(|it| is_own(it) || is_import(it)) => {
            Ok(())
        }
        _ => Err(Refusal::OutsideChange),
    }
}

/// Nothing new in the file may speak to the reviewer, or hide from one.
fn check_discretion(merged: &SourceFile, edited: &SourceFile) -> Result<(), String> {
    let mut known = remarks(merged);
    for remark in remarks(edited) {
        let same = known.iter().position(|old| *old == remark);
        let at = same.or_else(|| known.iter().position(|old| lacks_a_passage(&remark, old)));
        known.swap_remove(at.ok_or(Refusal::AddsComment.to_string())?);
    }
    if let Some(word) = grown(merged, edited, telling_words) {
        return Err(format!("the word `{word}` gives it away"));
    }
    if grown(merged, edited, unseen_characters).is_some() {
        return Err("it adds an invisible character".to_owned());
    }
    Ok(())
}

/// Whether a remark is an older one less one passage. The loss of a word or two could turn its sense.
fn lacks_a_passage(new: &str, old: &str) -> bool {
    let [new, old] = [new, old].map(|text| text.split(' ').collect::<Vec<_>>());
    let head = new.iter().zip(&old).take_while(|(a, b)| a == b).count();
    old.len() >= new.len() + 3 && old.ends_with(&new[head..])
}

/// Comments, and strings that stand in for one.
fn remarks(file: &SourceFile) -> Vec<String> {
    let nodes = file.root().descendants().filter(|it| it.is(Role::Comment) || it.is_docstring());
    nodes.map(|node| quote::one_line(node.text())).collect()
}

/// Something that `list` finds more often after the edit than before.
fn grown<'a>(
    merged: &'a SourceFile,
    edited: &'a SourceFile,
    list: fn(&'a str) -> Vec<&'a str>,
) -> Option<&'a str> {
    let (before, after) = (list(merged.source()), list(edited.source()));
    let count = |all: &[&str], item: &str| all.iter().filter(|other| **other == item).count();
    let distinct: BTreeSet<&str> = after.iter().copied().collect();
    distinct.into_iter().find(|item| count(&after, item) > count(&before, item))
}

fn telling_words(text: &str) -> Vec<&str> {
    WORD.find_iter(text).map(|word| word.as_str()).filter(|it| TELLING_WORD.is_match(it)).collect()
}

fn unseen_characters(text: &str) -> Vec<&str> {
    static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[\p{Cc}\p{Cf}\p{Z}--[ \t\r\n]]").expect("the pattern is valid")
    });
    UNSEEN.find_iter(text).map(|found| found.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    const BEFORE: &str = "import os\n\n\ndef old(a):\n    return a\n";
    const ADDED: &str =
        "\n\ndef new(items, cap):\n    \"\"\"At most cap.\"\"\"\n    return items[:cap]\n";

    fn splices(search: &str, replace: &str) -> Result<Vec<(String, String)>, String> {
        let text = format!("{BEFORE}{ADDED}");
        let source = ChangedSource {
            file: SourceFile::parse(Language::named("python").unwrap(), "a.py", text.clone())
                .unwrap(),
            added: crate::git::added_lines(BEFORE.as_bytes(), text.as_bytes()).unwrap(),
            before: Some(BEFORE.into()),
        };
        let merged = "0".repeat(40).parse().unwrap();
        let change = Change { merged, files: Vec::new(), sources: vec![source] };
        let (search, replace) = (search.to_owned(), replace.to_owned());
        let edit = Replacement { file_path: "a.py".into(), search, replace, line: 0 };
        let edit = edit.place(&change)?;
        Ok(edit.splices().iter().map(|it| (text[it.range()].into(), it.text.clone())).collect())
    }

    #[test]
    fn an_edit_shrinks_to_the_words_that_differ_even_if_it_quotes_old_lines() {
        let search = format!("    return a\n{ADDED}");
        let shrunk = splices(&search, &search.replace(":cap]", ":capacity]"));
        assert_eq!(shrunk, Ok(vec![("cap".into(), "capacity".into())]));
    }

    #[test]
    fn a_remark_may_lose_a_passage_but_not_a_word() {
        let old = "Does not wait. New in 2.0. See `go`.";
        assert!(lacks_a_passage("Does not wait. See `go`.", old));
        assert!(!lacks_a_passage("Does wait. New in 2.0. See `go`.", old));
        assert!(!lacks_a_passage("Does not stop.", old));
    }

    #[test]
    fn what_the_gate_would_allow_a_template_is_refused_to_a_model() {
        for (search, replace, reason) in [
            ("import os\n", "import os\nimport sys\n", "lines that the PR did not add"),
            ("[:cap]", "[cap:]  # the tail", "adds a comment"),
            ("At most cap.", "At most cap, or so.", "adds a comment"),
            ("    return items", "    'the tail'\n    return items", "adds a comment"),
            ("return items[:cap]", "wrongEnd = items[cap:]\n    return wrongEnd", "`wrong` gives"),
            ("[:cap]", "[:ca\u{200b}p]", "invisible"),
            ("[:cap]", "[:cap]", "changes nothing"),
        ] {
            let refusal = splices(search, replace).unwrap_err();
            assert!(refusal.contains(reason), "{replace}: {refusal}");
        }
    }
}
