//! Points for what the fix does: a comment that would lead to the same edit is about the same fault.

use super::{ENOUGH, FAIR, Pair, SLIGHT, STRONG, has};
use crate::score::lexicon::{LEXICON, Sense};
use crate::score::words::{self, Token};

/// A fix that changes no more words and operators than these has a point that a comment can name.
const MAX_POINTED: usize = 5;
/// A word belongs to a name if it is within so many tokens of it.
const REACH: usize = 4;
/// The tokens of a name such as `self.rows[key]`.
const MAX_NAME: usize = 6;
/// A comment with more tokens than these is about more than the one name that it asks for.
const MAX_BARE_REQUEST: usize = 16;

/// Points, and why.
type Sign = (f64, String);

impl Pair<'_> {
    /// Only the best sign counts, since they overlap.
    pub(super) fn gives_remedy(&mut self) {
        let fix = &self.expected.fix;
        let signs = [
            self.writes_the_fix(),
            self.names_the_change(),
            self.asks_for_a_name(),
            self.asks_for_the_rest(),
            self.brings_up_a_word(),
        ];
        let best = signs.into_iter().flatten().min_by(|a, b| b.0.total_cmp(&a.0));
        if let Some((points, ground)) = best {
            let brought = self.comment.tokens.iter().filter(|it| self.is_brought(it));
            self.used.extend(Vec::from_iter(brought.map(|it| it.stem.as_str())));
            let most = match fix.is_large() {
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

    /// Whether the prose that leads up to the token at `at` has this sense. A word further into
    /// quoted code is led up to by what precedes the quotation.
    fn says_before(&self, at: usize, sense: Sense) -> bool {
        let tokens = &self.comment.tokens;
        let quoted = tokens[..at].iter().rev().take_while(|it| it.in_backticks).count();
        let end = if tokens[at].in_backticks { at - quoted } else { at };
        let prose = tokens[..end].iter().rev().take(REACH).take_while(|it| is_in_clause(it));
        has(&LEXICON.phrases(&tokens[end - prose.count()..end]), sense)
    }

    fn says_after(&self, at: usize, sense: Sense) -> bool {
        let rest = self.comment.tokens[at + 1..].iter().skip_while(|it| it.in_backticks);
        has(&LEXICON.phrases(rest.take(REACH).take_while(|it| is_in_clause(it))), sense)
    }

    /// Whether only the right code has this word, in any inflection.
    fn is_brought(&self, token: &Token<'_>) -> bool {
        let expected = self.expected;
        let is_a_part = || {
            expected.fix.brings.len() <= MAX_POINTED
                && expected.issue.rule.is_none()
                && !token.in_backticks
                && LEXICON.is_telling(token)
                && !expected.code_stems.contains(&token.stem)
                && expected.fix.brings.iter().filter_map(|it| head(it)).any(|it| it == token.stem)
        };
        expected.fix.brings.contains(token.text) || is_a_part()
    }

    /// Any comment there would use the names around the fix.
    fn is_local(&self, token: &Token<'_>) -> bool {
        self.expected.code.contains(token.text) || self.expected.fix.around.contains(&token.text)
    }

    /// It asks for code that the fix has not, and so has another fault in mind.
    pub(super) fn proposes_other_code(&self) -> bool {
        let fix = &self.expected.fix;
        let is_strange = |it: &&str| words::is_word(it) && !fix.right.contains(it);
        let mut spans = self.comment.placed_spans();
        !fix.right.is_empty()
            && spans.any(|(at, span)| {
                let is_last = self.comment.tokens.len() - at - span.len() <= REACH;
                is_last && span.iter().any(is_strange) && self.says_before(at, Sense::Proposes)
            })
    }

    /// It says that something is absent, or asks for it, and that is what the fix puts in.
    fn asks_for_a_name(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        let is_put = |it: &Token<'_>| {
            let is_alone = it.in_backticks && self.comment.spans().any(|span| span == [it.text]);
            // What the faulty line has too may be needed once more.
            let is_again = fix.put == [it.text]
                && !fix.taken.contains(&it.text)
                && (is_alone || !it.in_backticks);
            let is_name = it.in_backticks && it.is_word() && !LEXICON.is_stop(it.text);
            (is_alone || is_name || LEXICON.is_telling(it)) && (is_again || self.is_brought(it))
        };
        self.comment.tokens.iter().enumerate().filter(|(_, it)| is_put(it)).find_map(|(at, it)| {
            let is_code = it.in_backticks || fix.put.len() <= MAX_POINTED;
            let is_pointed = !fix.taken.is_empty() || !self.is_local(it);
            let verb = if self.says_before(at, Sense::Lacks)
                || is_pointed && self.says_after(at, Sense::IsGone)
            {
                "misses"
            } else {
                (is_pointed && is_code && self.says_before(at, Sense::Proposes))
                    .then_some("asks for")?
            };
            let points = if self.stands_in_other_code(at) { SLIGHT } else { STRONG };
            Some((points, format!("{verb} `{}`, which the fix adds", it.text)))
        })
    }

    /// The fix only takes something out, and it asks for what follows that: `b` for `!b` or `a::b`.
    fn asks_for_the_rest(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        let is_short = self.comment.tokens.len() <= MAX_BARE_REQUEST;
        let taken = *fix.taken.last().filter(|_| fix.put.is_empty() && is_short)?;
        let told = Vec::from_iter(fix.faulty.iter().copied().filter(|it| words::is_told(it)));
        let (_, rest) = self.comment.placed_spans().find(|(at, span)| {
            words::contains(&told, &[taken, span[0]])
                && words::contains(&fix.right, span)
                && self.says_before(*at, Sense::Proposes)
        })?;
        Some((STRONG, format!("asks for `{}`, which the fix leaves", rest.concat())))
    }

    /// Whether the token at `at` is in a quotation too short to be a pasted line.
    fn is_in_a_name(&self, at: usize) -> bool {
        let mut spans = self.comment.placed_spans();
        spans.any(|(start, span)| {
            span.len() <= MAX_NAME && (start..start + span.len()).contains(&at)
        })
    }

    /// Whether the token at `at` is in a quotation of which most names are strange to the fix.
    fn stands_in_other_code(&self, at: usize) -> bool {
        let (before, after) = self.comment.tokens.split_at(at);
        let is_quoted = |it: &&Token<'_>| after[0].in_backticks && it.in_backticks;
        let span =
            before.iter().rev().take_while(is_quoted).chain(after.iter().take_while(is_quoted));
        let fix = &self.expected.fix;
        let is_known =
            |it: &&Token<'_>| fix.right.contains(&it.text) || fix.around.contains(&it.text);
        let (known, strange): (Vec<_>, Vec<_>) = span.filter(|it| it.is_word()).partition(is_known);
        !strange.is_empty() && strange.len() >= known.len()
    }

    fn writes_the_fix(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        let texts: Vec<&str> = self.comment.tokens.iter().map(|token| token.text).collect();
        let is_prose = |offer: &[&str]| {
            let is_quoted = self.comment.spans().any(|span| words::contains(&span, offer));
            !is_quoted && offer.iter().all(|it| words::is_word(it) || [",", "."].contains(it))
        };
        // `(false)` is part of any call with that argument.
        let is_particular = |offer: &[&str]| {
            fix.put.len() == 1 || offer.iter().filter(|it| words::is_told(it)).count() > 1
        };
        let is_written = (fix.offered(&texts))
            .any(|it| !self.shown.has(it) && !is_prose(it) && is_particular(it));
        let is_right = |span: &Vec<&str>| {
            let is_old = [&fix.faulty, &fix.around].iter().any(|it| words::contains(it, span));
            // Beside a changed line there is often its twin, which has the right code.
            let is_new = !is_old || !fix.taken.is_empty() && !words::contains(&fix.faulty, span);
            let is_one_word = matches!(span[..], [only] if words::is_word(only));
            words::contains(&fix.right, span) && is_new && !is_one_word
        };
        // The diff may hold that code as well, so it may be only a quotation.
        let is_meant = |(at, span): (usize, Vec<&str>)| {
            let senses = [Sense::Proposes, Sense::Contrasts, Sense::Lacks];
            2 * span.len() >= texts.len() || senses.into_iter().any(|it| self.says_before(at, it))
        };
        let right = || self.comment.placed_spans().filter(|(_, span)| is_right(span));
        if is_written || right().any(is_meant) {
            return Some((ENOUGH, "gives the corrected code".to_owned()));
        }
        right().next().map(|_| (FAIR, "holds the corrected code".to_owned()))
    }

    /// It points at the very token that the fix takes out, or at both sides of an exchange.
    fn names_the_change(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        if fix.taken.len().max(fix.put.len()) > MAX_POINTED {
            return None;
        }
        let is_taken = |span: &Vec<&str>| {
            let told = Vec::from_iter(span.iter().copied().filter(|it| words::is_told(it)));
            let is_mark = !told.iter().all(|it| words::is_word(it));
            let is_gone = fix.put.is_empty() && !words::contains(&fix.right, &told);
            told == fix.taken && !told.is_empty() && (is_mark || is_gone)
        };
        if let Some(span) = self.comment.spans().find(is_taken) {
            return Some((
                STRONG,
                format!("points at `{}`, which the fix takes out", span.concat()),
            ));
        }
        let is_said = |word: &&&str| {
            let is_same = |it: &Token<'_>| it.text.eq_ignore_ascii_case(word);
            let is_alone = || self.comment.spans().any(|span| span == [**word]);
            words::is_word(word)
                && (!LEXICON.is_stop(word) || is_alone())
                && self.comment.own().any(is_same)
        };
        let said =
            |side: &[&'_ str]| side.iter().filter(is_said).map(|it| it.to_string()).collect();
        let (old, new): (Vec<String>, Vec<String>) = (said(&fix.taken), said(&fix.put));
        let new = new.iter().find(|new| old.iter().any(|old| old != *new))?;
        let old = old.iter().find(|old| *old != new)?;
        let mut tokens = self.comment.tokens.iter().enumerate();
        let is_contrasted = tokens.any(|(at, it)| {
            [old, new].iter().any(|word| it.text.eq_ignore_ascii_case(word))
                && self.says_before(at, Sense::Contrasts)
        });
        let points = match is_contrasted {
            true => STRONG,
            false if fix.taken.len() == 1 && fix.put.len() == 1 => FAIR,
            false => SLIGHT,
        };
        Some((points, format!("sets `{old}` against `{new}`, as the fix does")))
    }

    fn brings_up_a_word(&self) -> Option<Sign> {
        let fix = &self.expected.fix;
        let is_small = fix.brings.len() <= MAX_POINTED;
        let signs = self.comment.tokens.iter().enumerate().filter_map(|(at, it)| {
            if it.is_quoted && !self.is_in_a_name(at)
                || !self.is_brought(it)
                || self.stands_in_other_code(at)
            {
                return None;
            }
            let is_code = it.in_backticks
                || words::parts(it.text).len() > 1
                || it.text.len() > 1 && words::is_operator(it.text);
            let points = match (is_code, self.is_local(it)) {
                (true, false) if fix.brings.len() == 1 || words::parts(it.text).len() > 1 => STRONG,
                (true, false) => FAIR,
                (true, true) if !fix.taken.is_empty() => SLIGHT,
                // What a deleted comment or message said is ordinary English.
                (false, false) if is_small && LEXICON.is_telling(it) && it.text.len() > 1 => FAIR,
                _ => return None,
            };
            Some((points, format!("brings up `{}`, as the fix does", it.text)))
        });
        signs.min_by(|a, b| b.0.total_cmp(&a.0))
    }
}

/// The stem of the word that says what a name is: "encode" for `encodeURI`, and none for a type.
fn head(name: &str) -> Option<String> {
    let parts = words::parts(name);
    let is_type = parts.len() > 1 && name.starts_with(char::is_uppercase);
    parts.into_iter().find(|it| !is_type && !LEXICON.is_stop(it)).map(words::stem)
}

fn is_in_clause(token: &Token<'_>) -> bool {
    !token.in_backticks && ![".", ";", ","].contains(&token.text)
}
