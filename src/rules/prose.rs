//! What a repository's contributor guides and agent instructions ask for, sentence by sentence.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde::Deserialize;

use super::profile::{self, DATA};
use super::rule::{Basis, Citation, Evidence, Kind, Rule, Scope, file_name, folder_of};
use super::tree::{Tree, governed_folder, names};
use crate::support::pattern;
use crate::support::seed::Seed;
use crate::support::text_file;

/// A large repository's guides hold hundreds of instructions, which would drown the checked rules.
const MAX_UNCHECKED: usize = 4;
const MAX_SENTENCE_CHARS: usize = 240;
const MAX_GUIDE_BYTES: usize = 1_000_000;

/// `rules/prose.yml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wording {
    files: Vec<String>,
    directive: String,
    about_code: String,
    not_about_code: String,
    prohibitions: Vec<String>,
}

static WORDING: LazyLock<Wording> =
    LazyLock::new(|| profile::read(DATA.get_file("prose.yml").expect("compiled in")));
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| pattern(&WORDING.directive));
static NOT_ABOUT_CODE: LazyLock<Regex> = LazyLock::new(|| pattern(&WORDING.not_about_code));
static PROHIBITIONS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let code = |group: &str| format!(r"`(?P<{group}>[\w.@][\w.:/-]*)!?(?:\([^`]*\))?`");
    let filled =
        |it: &String| it.replace("$BANNED", &code("BANNED")).replace("$INSTEAD", &code("INSTEAD"));
    WORDING.prohibitions.iter().map(|it| pattern(&filled(it))).collect()
});
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s*)?"));
static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:`[^`]*`|e\.g\.|i\.e\.|etc\.|\S)(?:`[^`]*`|e\.g\.|i\.e\.|etc\.|.)*?(?:[.!?](?:\s|$)|$)",
    )
});

pub struct Sentence {
    /// The folder that its file speaks for.
    pub folder: String,
    pub citation: Citation,
    /// The headings that it stands under.
    section: String,
    /// A later sentence of a paragraph leans on the earlier ones, and cannot be quoted alone.
    opens_paragraph: bool,
}

/// What a sentence forbids outright, and what it offers in its place.
#[derive(Debug, PartialEq)]
pub struct Prohibition {
    pub banned: String,
    pub is_import: bool,
    pub instead: Option<String>,
}

impl Sentence {
    pub fn is_directive(&self) -> bool {
        DIRECTIVE.is_match(&self.citation.quote) && !NOT_ABOUT_CODE.is_match(&self.section)
    }

    pub fn quoted_code(&self) -> Vec<&str> {
        self.citation
            .quote
            .split('`')
            .skip(1)
            .step_by(2)
            .map(|it| it.trim_end_matches("()"))
            .collect()
    }

    /// `None` where the sentence has a condition, which no checker would know.
    pub fn prohibition(&self) -> Option<Prohibition> {
        let quote = Some(&self.citation.quote).filter(|it| it.contains('`'))?.replace("``", "`");
        let found = PROHIBITIONS.iter().find_map(|it| it.captures(&quote))?;
        let code = |group: &str| Some(found.name(group)?.as_str().to_owned());
        let is_import = found.name("IMPORT").is_some();
        let prohibition =
            Prohibition { banned: code("BANNED")?, is_import, instead: code("INSTEAD") };
        (!NOT_ABOUT_CODE.is_match(&self.section)).then_some(prohibition)
    }

    pub fn scope(&self) -> Scope {
        let paths = [self.folder.clone()].into_iter().filter(|folder| !folder.is_empty());
        Scope { paths: paths.collect(), except: Vec::new() }
    }
}

pub fn read(tree: &Tree<'_>) -> Result<Vec<Sentence>> {
    let guides = names(&WORDING.files);
    let mut all = Vec::new();
    for file in tree.files.iter().filter(|file| guides.is_match(&file.path)) {
        if tree.has_source_in(audience(&file.path)) {
            let bytes = tree.repo.blob(file.blob)?.unwrap_or_default();
            if bytes.len() > MAX_GUIDE_BYTES {
                let why = format!("it is larger than {} MB", MAX_GUIDE_BYTES / 1_000_000);
                crate::support::skipped::file(&file.path, &why);
                continue;
            }
            all.extend(sentences(&file.path, &text_file::decode_lossy(&bytes)));
        }
    }
    all.sort_by_key(|sentence| sentence.folder.matches('/').count());
    Ok(all)
}

/// The folder that a guide speaks for. Agents read `docs/AGENTS.md` as being about `docs/` alone.
fn audience(path: &str) -> &str {
    let is_for_agents = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"].contains(&file_name(path));
    if is_for_agents && !path.starts_with('.') { folder_of(path) } else { governed_folder(path) }
}

fn sentences(path: &str, text: &str) -> Vec<Sentence> {
    let mut paragraphs: Vec<(u32, String, String)> = Vec::new();
    let (mut in_code, mut continues, mut section) = (false, false, "");
    for (line, number) in text.lines().zip(1..) {
        let bare = line.trim();
        // What follows is an earlier run's own output, and no word of the maintainers'.
        if bare == super::render::HEADING {
            break;
        }
        let is_fence = bare.starts_with("```") || bare.starts_with("~~~");
        in_code ^= is_fence;
        if !in_code && bare.starts_with('#') {
            section = bare;
        }
        if in_code
            || is_fence
            || bare.is_empty()
            || bare.starts_with(['#', '|', '<', '='])
            || bare == "-->"
        {
            continues = false;
            continue;
        }
        let words = ITEM.replace(bare, "").replace("**", "");
        match paragraphs.last_mut() {
            Some((_, _, paragraph)) if continues && !ITEM.is_match(bare) => {
                *paragraph += &format!(" {words}")
            }
            _ => paragraphs.push((number, section.to_owned(), words)),
        }
        continues = true;
    }
    let split = paragraphs.iter().flat_map(|(line, section, paragraph)| {
        SENTENCE.find_iter(paragraph).map(move |sentence| Sentence {
            folder: audience(path).to_owned(),
            citation: Citation {
                basis: Basis::Prose,
                file_path: path.to_owned(),
                line: *line,
                quote: sentence.as_str().trim().to_owned(),
            },
            section: section.clone(),
            opens_paragraph: sentence.start() == 0,
        })
    });
    split.collect()
}

/// The instructions about code among these sentences, as rules without a checker.
pub fn unchecked<'a>(sentences: impl Iterator<Item = &'a Sentence>) -> Vec<Rule> {
    let about_code = pattern(&WORDING.about_code);
    let mut rules: Vec<Rule> = Vec::new();
    for sentence in sentences {
        let quote = &sentence.citation.quote;
        let is_rule = sentence.opens_paragraph
            && quote.chars().count() <= MAX_SENTENCE_CHARS
            && !quote.ends_with(':')
            && sentence.is_directive()
            && about_code.is_match(quote)
            && !NOT_ABOUT_CODE.is_match(quote);
        let rule = is_rule.then(|| quoted(sentence));
        rules.extend(rule.filter(|rule| rules.iter().all(|other| other.title != rule.title)));
    }
    rules.truncate(MAX_UNCHECKED);
    rules
}

fn quoted(sentence: &Sentence) -> Rule {
    let Citation { quote, file_path, .. } = &sentence.citation;
    let first_clause = [" — ", " (", "; ", ": "].iter().fold(quote.as_str(), |clause, mark| {
        let outside_code =
            |&(at, _): &(usize, &str)| at > 20 && clause[..at].matches('`').count() % 2 == 0;
        clause.match_indices(mark).find(outside_code).map_or(clause, |(at, _)| &clause[..at])
    });
    Rule {
        id: format!("written/{}", &Seed::new(0).with(quote).hex()[..6]),
        title: first_clause.trim_end_matches('.').to_owned(),
        objective: format!("Follow `{file_path}`, which says: \"{quote}\""),
        success_criteria: "New code does as the quoted text says.".to_owned(),
        failure_criteria: "New code goes against the quoted text.".to_owned(),
        kind: Kind::Custom,
        language: None,
        scope: sentence.scope(),
        evidence: Evidence { sources: vec![sentence.citation.clone()], ..Evidence::default() },
        checker: None,
        other_checkers: Default::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prohibition_is_read_only_where_it_has_no_condition() {
        for (text, expected) in [
            (
                "Use `now()` instead of `datetime.now()`.",
                Some(("datetime.now", false, Some("now"))),
            ),
            (
                "**Time:** always use ``now``, never ``time.time``",
                Some(("time.time", false, Some("now"))),
            ),
            (
                "Never call `os.exit()` directly — use `quit()`.",
                Some(("os.exit", false, Some("quit"))),
            ),
            ("Avoid `dbg!`.", Some(("dbg", false, None))),
            ("Do not import from `shop.server`.", Some(("shop.server", true, None))),
            ("Import from `@shop/ui`, not `@base/ui`.", Some(("@base/ui", true, Some("@shop/ui")))),
            ("Never call `eval()` on input.", None),
            ("In loops, use `a` instead of `b`.", None),
            ("Use `a` instead of `b` when it is slow.", None),
        ] {
            let read = sentences("AGENTS.md", text)[0].prohibition();
            let read =
                read.as_ref().map(|it| (it.banned.as_str(), it.is_import, it.instead.as_deref()));
            assert_eq!(read, expected, "{text}");
        }
    }

    #[test]
    fn only_instructions_about_code_become_rules() {
        let guide = "# Style\r\n\r\n- **Never amend commits** (`--amend`)\r\n- Always call `close()` on a\r\n  \
                     cursor, e.g. in `finally`. It leaks.\r\n\r\n```\r\nNever call `open()`\r\n```\r\n\
                     The parser is in `parse.py`.\r\n## Testing\r\nAlways use the `shop` class.\r\n";
        let rules = unchecked(sentences("db/AGENTS.md", guide).iter());
        let [rule] = &rules[..] else { panic!("{rules:#?}") };
        assert_eq!(rule.title, "Always call `close()` on a cursor, e.g. in `finally`");
        assert_eq!(rule.evidence.sources[0].to_string(), "db/AGENTS.md:4");
        assert_eq!(rule.scope.paths, ["db/"]);
    }
}
