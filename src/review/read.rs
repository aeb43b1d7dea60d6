//! Reads a findings file, or a folder of them, and ties each finding to its case.

use std::collections::BTreeMap;
use std::fs;
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use icu_normalizer::ComposingNormalizerBorrowed;

use super::formats::{self, Comment, Entry, Parsed, Said, bots, excerpt};
use super::{Attempt, Cases, Failure, Findings};
use crate::support::error::problem;
use crate::support::text_file;

/// Problems of one kind are named up to this many times, and then counted.
const MAX_NAMED: usize = 10;

const FORMATS_HINT: &str = "write a JSON line {case, reviewer, file, start_line, end_line, message} \
    for each finding, or use another format of docs/reviewers.md";

/// Reads findings in any format. In a folder, each file is named after its case.
///
/// Where the findings name no reviewer, the file or folder does.
pub fn read(path: &Path, cases: &Cases) -> Result<Findings> {
    let mut reader = Reader::new(cases);
    let named = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.is_dir() {
        reader.reviewer = named.file_name().unwrap_or_default().to_string_lossy().into_owned();
        reader.folder(path)?;
    } else {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let own_case = case_named_by(path, cases);
        // Files named after their cases belong to the reviewer that their folder names.
        let folder = named.parent().and_then(Path::file_name).filter(|_| own_case.is_some());
        reader.reviewer = folder.map_or(stem, |it| it.to_string_lossy()).into_owned();
        reader.file(path, own_case)?;
    }
    Ok(reader.finish())
}

fn case_named_by<'a>(path: &Path, cases: &'a Cases) -> Option<&'a str> {
    let names = [path.file_name(), path.file_stem(), path.file_prefix()];
    names.into_iter().find_map(|name| cases.find(name?.to_str()?))
}

struct Reader<'a> {
    cases: &'a Cases,
    /// For entries that name none.
    reviewer: String,
    read: Findings,
    /// The cases whose own files hold no findings.
    silent: Vec<String>,
    /// The cases whose own files cannot be read, and why.
    unreadable: BTreeMap<String, String>,
    /// How many entries named each case that the key lacks.
    unknown: BTreeMap<String, usize>,
    /// What was said in a forge's conversations.
    remarks: Vec<(Attempt, String)>,
    damage: Vec<String>,
    asides: Vec<String>,
}

impl<'a> Reader<'a> {
    fn new(cases: &'a Cases) -> Self {
        let (reviewer, read, silent, unreadable, unknown, remarks, damage, asides) =
            Default::default();
        Self { cases, reviewer, read, silent, unreadable, unknown, remarks, damage, asides }
    }

    fn folder(&mut self, folder: &Path) -> Result<()> {
        let listed =
            fs::read_dir(folder).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> =
            listed.with_context(|| format!("cannot read {}", folder.display()))?;
        paths.retain(|it| !it.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
        paths.retain(|it| !(it.is_dir() && it.extension().is_some_and(|ending| ending == "raw")));
        paths.sort();
        for path in &paths {
            let own_case = case_named_by(path, self.cases);
            match (self.file(path, own_case), own_case) {
                (Ok(()), _) => {}
                (Err(error), Some(case)) => {
                    self.unreadable.insert(case.to_owned(), format!("{error:#}"));
                }
                (Err(error), None) => self.damage.push(format!("left out: {error:#}")),
            }
        }
        let named_cases = self.silent.len() + self.unreadable.len() + self.unknown.len();
        let named_cases = named_cases + self.remarks.len();
        if self.read.attempts.is_empty() && named_cases == 0 {
            let first = self.damage.first().map(|it| format!(" ({it})")).unwrap_or_default();
            return Err(problem(
                format!("{} holds no findings for any case{first}", folder.display()),
                "name each file after its case, as in CASE.json",
            ));
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, own_case: Option<&str>) -> Result<()> {
        let shown = path.display();
        let Parsed { entries, damage, asides } =
            formats::parse(&text_file::read(path)?).map_err(|why| {
                problem(format!("cannot read findings from {shown}: {why}"), FORMATS_HINT)
            })?;
        let fallback = own_case.or(self.cases.only());
        if fallback.is_none()
            && !entries.is_empty()
            && entries.iter().all(|it| it.about.case.is_none())
        {
            return Err(problem(
                format!("{shown} does not say which case its findings are about"),
                "add a `case` field or column, or name the file after its case, as in CASE.json",
            ));
        }
        if let Some(case) = own_case.filter(|_| entries.is_empty()) {
            self.silent.push(case.to_owned());
        } else if entries.is_empty() {
            self.read.problems.push(format!("{shown} holds no findings"));
        }
        let mut caseless = 0;
        for Entry { about, said } in entries {
            let named = about.case.as_deref().map(|name| self.cases.find(name).or(own_case));
            match (named.unwrap_or(fallback), about.case) {
                (Some(case), _) => {
                    let reviewer = about.reviewer.unwrap_or_else(|| self.reviewer.clone());
                    let repeat = about.repeat.unwrap_or(1);
                    self.add(Attempt { case: case.to_owned(), reviewer, repeat }, said);
                }
                (None, Some(name)) => {
                    self.read.reviewers.extend(about.reviewer);
                    *self.unknown.entry(name).or_default() += 1;
                }
                (None, None) => caseless += 1,
            }
        }
        if caseless > 0 {
            self.damage.push(format!("{shown}: findings left out for naming no case: {caseless}"));
        }
        self.damage.extend(damage.iter().map(|it| format!("{shown}: {it}")));
        self.asides.extend(asides.iter().map(|it| format!("{shown}: {it}")));
        Ok(())
    }

    fn add(&mut self, attempt: Attempt, said: Said) {
        match said {
            Said::Comment(comment) => {
                self.read.findings.push(self.cases.finding(&attempt, comment))
            }
            Said::Failed(reason) => {
                self.read.failures.push(Failure { attempt: attempt.clone(), reason });
            }
            Said::Remark(text) => return self.remarks.push((attempt, text)),
            Said::Nothing => {}
        }
        self.read.reviewers.insert(attempt.reviewer.clone());
        self.read.attempts.insert(attempt);
    }

    /// Remarks are findings only where nothing else is. Otherwise they would make a reviewer of
    /// whoever said thanks, and a false positive of every summary.
    fn settle_remarks(&mut self) {
        let is_all = self.read.attempts.is_empty();
        let reviewed = self.read.attempts.clone();
        let mut left_out = 0;
        for (attempt, message) in take(&mut self.remarks) {
            let is_reviewer = is_all || self.read.reviewers.contains(&attempt.reviewer);
            let said = match bots::notice(&message) {
                Some(notice) if !reviewed.contains(&attempt) => Said::Failed(notice),
                _ if message.is_empty() => Said::Nothing,
                _ if is_all => Said::Comment(Comment { file: None, lines: None, message }),
                _ => {
                    left_out += 1;
                    Said::Nothing
                }
            };
            if is_reviewer {
                self.add(attempt, said);
            }
        }
        if left_out > 0 {
            let what = "left out the comments that are in a conversation, and on no file";
            self.read.problems.push(format!("{what}: {left_out}"));
        }
    }

    fn finish(mut self) -> Findings {
        self.settle_remarks();
        if self.read.reviewers.is_empty() {
            self.read.reviewers.insert(self.reviewer.clone());
        }
        // An empty or unreadable file names no one, so it stands for all whom the others name.
        let silent = take(&mut self.silent).into_iter().map(|case| (case, Said::Nothing));
        let failed =
            take(&mut self.unreadable).into_iter().map(|(case, why)| (case, Said::Failed(why)));
        for (case, said) in silent.chain(failed) {
            for reviewer in self.read.reviewers.clone() {
                self.add(Attempt { case: case.clone(), reviewer, repeat: 1 }, said.clone());
            }
        }
        let mut spellings = BTreeMap::new();
        for name in &self.read.reviewers {
            let spelling = formats::key(&ComposingNormalizerBorrowed::new_nfkc().normalize(name));
            if let Some(other) = spellings.insert(spelling, name) {
                let alike = format!("`{other}` and `{name}` are scored as two reviewers");
                self.read.problems.push(format!("{alike}; if they are one, spell them the same"));
            }
        }
        let unknown = self.unknown.iter().map(|(name, count)| {
            format!("the answer key has no case `{}`; findings left out: {count}", excerpt(name))
        });
        for mut problems in [unknown.collect(), self.damage, self.asides] {
            if problems.len() > MAX_NAMED {
                let others = problems.drain(MAX_NAMED..).count();
                problems.push(format!("and {others} more like that"));
            }
            self.read.problems.extend(problems);
        }
        self.read
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases() -> Cases {
        let mut cases = Cases::default();
        ["one", "two", "three"].into_iter().for_each(|id| cases.add(id, ["a.py".to_owned()]));
        cases
    }

    #[test]
    fn in_a_folder_an_empty_file_is_silence_and_an_unreadable_one_a_failure() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            (
                "one.json",
                r#"[{"path":"b/a.py","line":4,"side":"RIGHT","body":"x","user":{"login":"bot"}}]"#,
            ),
            ("two.json", "[]"),
            ("three.txt", "Killed"),
            ("more.jsonl", r#"{"case":"four","reviewer":"bot","message":"x"}"#),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let found = read(folder.path(), &cases()).unwrap();
        assert_eq!(Vec::from_iter(found.reviewers), ["bot"]);
        assert_eq!(found.attempts.len(), 3);
        assert_eq!(found.findings[0].file.as_deref(), Some("a.py"));
        assert_eq!(found.failures[0].attempt.case, "three");
        assert_eq!(found.problems, ["the answer key has no case `four`; findings left out: 1"]);
    }

    #[test]
    fn remarks_beside_review_comments_are_no_findings_and_make_no_reviewer() {
        let folder = tempfile::tempdir().unwrap();
        let by = |login, rest| format!(r#"{{"user":{{"login":"{login}"}},{rest}}}"#);
        let copilot = "copilot-pull-request-reviewer[bot]";
        let one = [
            by("Copilot", r#""path":"a.py","line":4,"side":"RIGHT","body":"Lost""#),
            by(copilot, r#""state":"COMMENTED","body":"An overview""#),
            by("dev", r#""issue_url":"x","body":"Thanks""#),
        ];
        let two = by(copilot, r#""state":"COMMENTED","body":"Copilot was unable to review it.""#);
        fs::write(folder.path().join("one.json"), one.join("\n")).unwrap();
        fs::write(folder.path().join("two.json"), two).unwrap();
        let found = read(folder.path(), &cases()).unwrap();
        assert_eq!(Vec::from_iter(found.reviewers), [copilot]);
        assert_eq!((found.findings.len(), found.failures[0].attempt.case.as_str()), (1, "two"));
        assert!(found.problems[0].ends_with("on no file: 2"), "{:?}", found.problems);
    }

    #[test]
    fn a_name_that_is_spelled_in_two_ways_is_pointed_out() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "case,reviewer,message\none,bot,x\ntwo,Bot.,y\n").unwrap();
        let problems = read(file.path(), &cases()).unwrap().problems;
        assert!(problems[0].starts_with("`Bot.` and `bot` are scored as two"), "{problems:?}");
        fs::write(&file, "case,reviewer,message\none,é,x\ntwo,e\u{301},y\n").unwrap();
        assert!(read(file.path(), &cases()).unwrap().problems[0].contains("scored as two"));
    }

    #[test]
    fn a_file_past_the_limit_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len((256 << 20) + 1).unwrap();
        let error = read(file.path(), &cases()).unwrap_err();
        assert!(error.to_string().contains("larger than 256 MB"), "{error}");
    }
}
