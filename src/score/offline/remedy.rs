//! Points for what the fix does: a comment that would lead to the same edit is about the same fault.

use super::{ENOUGH, FAIR, Pair, SLIGHT, STRONG, has};
use crate::score::lexicon::{LEXICON, Sense};
use crate::score::words::{self, Token};

/// A fix that changes no more words and operators than these has a point that a comment can name.
const MAX_POINTED: usize = 5;
/// A word belongs to a name if it is within so many tokens of it.
const REACH: usize = 4;

/// Points, and why.
type Sign = (f64, String);

impl Pair<'_> {
    /// Only the best sign counts, since they overlap.
    pub(super) fn gives_remedy(&mut self) {
        let signs = [
            self.writes_the_fix(),
            self.names_the_change(),
            self.misses_a_name(),
            self.brings_up_a_word(),
        ];
        let best = signs.into_iter().flatten().min_by(|a, b| b.0.total_cmp(&a.0));
        if let Some((points, ground)) = best {
            let brings = &self.expected.fix.brings;
            let brought = self.comment.tokens.iter().filter(|it| brings.contains(it.text));
            self.used.extend(brought.map(|it| it.stem.as_str()));
            let most = match self.expected.fix.is_large() {
                true if self.expected.issue.rule.is_some() => SLIGHT,
                true => FAIR,
                false => ENOUGH,
            };
            self.add(points.min(most), ground);
        }
    }

    pub(super) fn is_a_proposal(&self) -> bool {
        self.says(Sense::Proposes) || self.says(Sense::Contrasts)
    }

    /// Whether the comment has this sense within reach of its token at `at`.
    fn says_beside(&self, at: usize, sense: Sense) -> bool {
        let (before, after) = self.comment.tokens.split_at(at);
        let is_in_clause = |it: &&Token<'_>| it.in_backticks || ![".", ";", ","].contains(&it.text);
        let before = before.iter().rev().take(REACH).take_while(is_in_clause).count();
        let after = after.iter().take(REACH + 1).take_while(is_in_clause).count();
        let beside = self.comment.tokens[at - before..at + after].iter();
        has(&LEXICON.phrases(beside.filter(|it| !it.in_backticks)), sense)
    }

    /// It says that something is absent, and that is what the fix adds.
    fn misses_a_name(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        let is_added = |it: &Token<'_>| {
            LEXICON.is_telling(it)
                && fix.brings.iter().any(|word| word.eq_ignore_ascii_case(it.text))
        };
        let mut added = self.comment.tokens.iter().enumerate().filter(|(_, it)| is_added(it));
        let (_, name) = added.find(|(at, _)| self.says_beside(*at, Sense::Lacks))?;
        Some((STRONG, format!("misses `{}`, which the fix adds", name.text)))
    }

    fn writes_the_fix(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        let texts: Vec<&str> = self.comment.tokens.iter().map(|token| token.text).collect();
        let is_prose = |offer: &[&str]| {
            let is_quoted = self.comment.spans().any(|span| words::contains(&span, offer));
            !is_quoted && offer.iter().all(|it| words::is_word(it) || [",", "."].contains(it))
        };
        let is_written = fix.offered(&texts).any(|it| !self.shown.has(it) && !is_prose(it));
        let is_right = |span: &Vec<&str>| {
            let is_old = [&fix.faulty, &fix.around].iter().any(|it| words::contains(it, span));
            // Beside a changed line there is often its twin, which has the right code.
            let is_new = !is_old || !fix.taken.is_empty() && !words::contains(&fix.faulty, span);
            let is_one_word = matches!(span[..], [only] if words::is_word(only));
            words::contains(&fix.right, span) && is_new && !is_one_word
        };
        match self.comment.spans().any(|span| is_right(&span)) {
            _ if is_written => Some((ENOUGH, "gives the corrected code".to_owned())),
            true if self.is_a_proposal() => Some((ENOUGH, "gives the corrected code".to_owned())),
            // The diff holds that code as well, so this may be only a quotation.
            true => Some((FAIR, "holds the corrected code".to_owned())),
            false if self.is_a_proposal() && fix.offered(&texts).next().is_some() => {
                Some((SLIGHT, "holds some of the corrected code".to_owned()))
            }
            false => None,
        }
    }

    /// It points at the very token that the fix takes out, or at both sides of an exchange.
    fn names_the_change(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        if fix.taken.len().max(fix.put.len()) > MAX_POINTED {
            return None;
        }
        let is_taken = |span: &Vec<&str>| {
            let told = span.iter().filter(|it| words::is_word(it) || words::is_operator(it));
            let told = Vec::from_iter(told.copied());
            let is_mark = !told.iter().all(|it| words::is_word(it));
            told == fix.taken && !told.is_empty() && (is_mark || fix.put.is_empty())
        };
        if let Some(span) = self.comment.spans().find(is_taken) {
            return Some((
                STRONG,
                format!("points at `{}`, which the fix takes out", span.concat()),
            ));
        }
        let is_said = |word: &&&str| {
            let is_same = |it: &Token<'_>| it.text.eq_ignore_ascii_case(word);
            words::is_word(word) && !LEXICON.is_stop(word) && self.comment.own().any(is_same)
        };
        let said =
            |side: &[&'_ str]| side.iter().filter(is_said).map(|it| it.to_string()).collect();
        let (old, new): (Vec<String>, Vec<String>) = (said(&fix.taken), said(&fix.put));
        let new = new.iter().find(|new| old.iter().any(|old| old != *new))?;
        let old = old.iter().find(|old| *old != new)?;
        let mut tokens = self.comment.tokens.iter().enumerate();
        let is_contrasted = tokens.any(|(at, it)| {
            [old, new].iter().any(|word| it.text.eq_ignore_ascii_case(word))
                && self.says_beside(at, Sense::Contrasts)
        });
        let points = if is_contrasted { STRONG } else { SLIGHT };
        Some((points, format!("sets `{old}` against `{new}`, as the fix does")))
    }

    fn brings_up_a_word(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        let brought = self.comment.tokens.iter().enumerate().filter(|(_, it)| {
            let is_code = it.in_backticks
                || words::parts(it.text).len() > 1
                || it.text.len() > 1 && words::is_operator(it.text);
            // What a deleted comment or message said is ordinary English.
            let is_rare =
                fix.brings.len() <= MAX_POINTED && LEXICON.is_telling(it) && it.text.len() > 1;
            // A restored line also uses the names around it, which any comment there would.
            let is_local = fix.taken.is_empty()
                && (self.expected.code.contains(it.text) || fix.around.contains(&it.text));
            fix.brings.contains(it.text) && (is_code || is_rare) && !is_local && !it.is_quoted
        });
        let (_, first) = brought.clone().next()?;
        let is_pointed = |(at, it): (usize, &Token<'_>)| {
            it.text != first.text && it.is_word()
                || [Sense::Proposes, Sense::Contrasts]
                    .into_iter()
                    .any(|it| self.says_beside(at, it))
        };
        let points = if brought.clone().any(is_pointed) { STRONG } else { FAIR };
        Some((points, format!("brings up `{}`, as the fix does", first.text)))
    }
}
