//! What an issue's fix shows of the fault, whoever made the issue.

use std::collections::{BTreeSet, HashSet};

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::lexicon::{LEXICON, Mechanism};
use super::words;
use crate::dataset::{Role, diff_lines};

/// This many tokens in a row around the fix's change are the corrected code.
const OFFER_TOKENS: usize = 3;
/// A longer change is not compared token by token, which takes quadratic time.
const MAX_COMPARED_TOKENS: usize = 1000;
/// A fix that adds more tokens than these is about too much to show one mechanism.
const MAX_TELLING_CHANGE: usize = 60;

/// Tokens of which one in place of another is this mechanism.
const EXCHANGES: [(Mechanism, &[&str]); 6] = [
    (Mechanism::Inversion, &["==", "!=", "===", "!=="]),
    (Mechanism::Inversion, &["true", "false", "True", "False"]),
    (Mechanism::Inversion, &["<", "<=", ">", ">="]),
    (Mechanism::Boundary, &["<", "<=", ">", ">=", "0", "1"]),
    (Mechanism::Connective, &["&&", "||", "and", "or", "any", "all", "some", "every"]),
    (Mechanism::Sign, &["+", "-", "+=", "-="]),
];

/// The difference between the reviewed code and the right code.
#[derive(Default)]
pub struct Fix<'a> {
    /// The tokens of the lines that the fix replaces, and of the lines that it writes.
    pub faulty: Vec<&'a str>,
    pub right: Vec<&'a str>,
    /// The tokens of the unchanged lines beside them.
    pub around: Vec<&'a str>,
    /// The tokens of the comments that it adds, which are English and not code.
    pub remarks: Vec<&'a str>,
    /// The very tokens that it takes out, and those that it puts in.
    pub taken: Vec<&'a str>,
    pub put: Vec<&'a str>,
    /// Words and operators that only the right code has there.
    pub brings: HashSet<&'a str>,
    /// Stretches that only the right code has there.
    offers: HashSet<Vec<&'a str>>,
}

impl<'a> Fix<'a> {
    pub fn new(patch: &'a str) -> Self {
        let mut fix = Self::default();
        let lines = diff_lines(patch);
        let mends_a_remark = lines.iter().any(|it| it.role == Role::Removed && is_remark(it.text));
        for line in lines {
            let side = match line.role {
                Role::Added if is_remark(line.text) && !mends_a_remark => &mut fix.remarks,
                Role::Removed => &mut fix.faulty,
                Role::Added => &mut fix.right,
                Role::Context => &mut fix.around,
                Role::Header | Role::Hunk => continue,
            };
            side.extend(
                words::code(line.text.get(1..).unwrap_or_default()).into_iter().chain(["\n"]),
            );
            side.truncate(MAX_COMPARED_TOKENS);
        }
        let Self { faulty, right, taken, put, brings, offers, .. } = &mut fix;
        let old: HashSet<&[&str]> = faulty.windows(OFFER_TOKENS).collect();
        let changes = capture_diff_slices(Algorithm::Myers, faulty, right);
        for change in changes.iter().filter(|it| it.tag() != DiffTag::Equal) {
            let new = change.new_range();
            let is_told = |it: &&&str| words::is_told(it);
            taken.extend(faulty[change.old_range()].iter().filter(is_told));
            put.extend(right[new.clone()].iter().filter(is_told));
            let reach = OFFER_TOKENS - 1;
            let near = &right[new.start.saturating_sub(reach)..right.len().min(new.end + reach)];
            let stretches = near.windows(OFFER_TOKENS).filter(|it| {
                !old.contains(it) && !it.contains(&"\n") && it.iter().any(|it| words::is_word(it))
            });
            offers.extend(stretches.map(<[_]>::to_vec));
        }
        brings.extend(put.iter().filter(|it| !faulty.contains(it)));
        fix
    }

    /// The stretches of the right code that these tokens spell out.
    pub fn offered<'t>(&self, tokens: &'t [&'t str]) -> impl Iterator<Item = &'t [&'t str]> {
        tokens.windows(OFFER_TOKENS).filter(|it| self.offers.contains(*it))
    }

    /// So much code holds some words of any comment.
    pub fn is_large(&self) -> bool {
        self.put.len() > MAX_TELLING_CHANGE
    }

    /// Whether it only moves code.
    fn is_a_move(&self) -> bool {
        !self.put.is_empty() && BTreeSet::from_iter(&self.taken) == BTreeSet::from_iter(&self.put)
    }

    /// The ways of going wrong that a fix of this shape mends.
    pub fn mechanisms(&self) -> Vec<Mechanism> {
        if self.is_a_move() {
            let is_one_line = self.right.iter().filter(|it| **it == "\n").count() == 1;
            return vec![if is_one_line { Mechanism::Swap } else { Mechanism::Sequence }];
        }
        let mut found = Vec::new();
        match (&self.taken[..], &self.put[..]) {
            (["!" | "not"], []) | ([], ["!" | "not"]) => found.push(Mechanism::Inversion),
            (["+" | "-", "1"], []) | ([], ["+" | "-", "1"]) => found.push(Mechanism::Boundary),
            ([], put) if put.contains(&"&&") || put.contains(&"and") => {
                found.push(Mechanism::MissingGuard);
            }
            (["="], ["+="]) => found.push(Mechanism::Accumulation),
            ([old], [new]) => {
                let kinds = EXCHANGES.iter().filter(|it| it.1.contains(old) && it.1.contains(new));
                found.extend(kinds.map(|it| it.0));
                found.extend(found.is_empty().then_some(Mechanism::WrongName));
            }
            _ => {}
        }
        if !self.is_large() {
            let stems = BTreeSet::from_iter(words::stems(self.brings.iter().copied()));
            found.extend(stems.iter().flat_map(|stem| LEXICON.mended_by(stem)));
        }
        found
    }
}

fn is_remark(diff_line: &str) -> bool {
    let code = diff_line.get(1..).unwrap_or_default().trim_start();
    ["//", "# ", "/*"].iter().any(|mark| code.starts_with(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_that_only_deletes_still_offers_its_code() {
        let fix =
            Fix::new("+++ b/a\n@@ -1 +1 @@\n-if !order.is_empty() {\n+if order.is_empty() {\n");
        assert_eq!(fix.offered(&words::code("write `if order.is_empty()`")).count(), 1);
        assert_eq!(fix.offered(&words::code("`if !order.is_empty() {`")).count(), 0);
        assert!(fix.brings.is_empty());
    }

    #[test]
    fn the_shape_of_a_fix_shows_its_mechanism() {
        for (lines, mechanism) in [
            ("-if ready:\n+if not ready:", Mechanism::Inversion),
            ("-move(b, a)\n+move(a, b)", Mechanism::Swap),
            ("-read(a)\n-fill(b)\n+fill(b)\n+read(a)", Mechanism::Sequence),
            ("-send(users)\n+send(active)", Mechanism::WrongName),
            ("+file.close()", Mechanism::Leak),
        ] {
            let patch = format!("+++ b/a\n@@ -1 +1 @@\n{lines}\n");
            assert_eq!(Fix::new(&patch).mechanisms(), [mechanism], "{lines}");
        }
    }
}
