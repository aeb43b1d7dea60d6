//! Turns a fix's title, which says what was done, into a line that says what was wrong.

use std::sync::LazyLock;

use regex::Regex;

use crate::support::pattern;

/// Tags, scopes, the word "fix" itself, and the "a bug where" after it.
static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?: \W*\[[^\]]*\]:?\s* | [\w/.-]+ \s? (?:\([^)]*\))? !? :\s+ | [^\w\s`'\x22.$@-]+\s+ )*
        (?<verb> (?: (?:hot|bug)?fix(?:e[sd]|ing)? | correct ) \s+ (?: (?:for|in)\s+ )?
          (?: (?:(?:an?|the)\s+)? (?: bug | issue | problem ) s? \s+
            (?: (?: with | in | of | for | handling | (?<clause> where | that ) ) \s+ )? )? )?",
    )
});
/// What is left of "introduced in #12" without the number, and a last word that says nothing.
static POSTSCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:,? (?:(?:introduced|caused) (?:in|by)|from|bug|issue))?[.,: -]*$")
});
static MISHAP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:^(?:an? )?(?:bug|exception|error)|\bregression) (?:in|on|when|with|that|around) ",
    )
});
static PROHIBITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:don['’]?t|do not|never|no longer|should not) (?<rest>.+)"));
/// A title that tells how things are once they are mended.
static MENDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?<subject> .+? ) \  (?: doesn't | does\ not | won't | no\ longer )
        \  (?<verb> fail | crash | panic | hang | leak ) (?:e?s)? \b",
    )
});
static CORRECTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?: avoid | handle | ensure | make\ sure | guard | preserve | respect | restore
        | correctly | properly | only | always | account\ for | escape | catch | check ) \b",
    )
});
/// Verbs that open a title as an order. Those that are as often nouns are left out.
static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?: should \ )? (?<verb> (?: (?: only | always | also | actually | [a-z]+ly ) \ )?
        (?: accept | allow | append | apply | avoid | await | cancel | catch | check | clear | close
          | compare | convert | copy | create | decode | de-?duplicate | detect | disable | emit
          | encode | enforce | ensure | escape | exclude | forward | generate | guard | handle
          | honou?r | ignore | include | initiali[sz]e | inject | invalidate | invert | keep | make
          | match | normali[sz]e | omit | parse | pass | preserve | prevent | propagate | raise
          | read | reject | remove | render | replace | reset | resolve | respect | restore | retain
          | return | send | (?:de)?seriali[sz]e | set | show | skip | stop | strip | throw
          | tolerate | treat | update | use | validate | wait | wrap | hide | mark
          | assign | bind | call | clone | collect | consider | continue | count | defer | delete
          | determine | discard | drop | evaluate | expand | filter | flush | free | get | halt
          | inherit | load | look | merge | output | persist | prefer | recalculate | refer | register
          | release | report | resume | retry | reuse | run | save | sort | split | store | suppress
          | sync | track | trigger | trim | unescape | unwrap | write
          | cap | cast | clamp | coerce | delay | hoist | infer | postpone | print | provide | quote
          | recogni[sz]e | reconnect | recover | remember | rethrow | rewrite | unlock | warn
          | re-[a-z]+ | clean\ up | account\ for | deal\ with | default\ to | fall\ back )
        | (?: correctly | properly | conditionally ) \ [a-z]+ ) \  (?<object> .+ )",
    )
});
/// What follows "fix" in "Fix the parser to ignore comments".
static PURPOSE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<subject>\S+(?: \S+){0,2}) to (?<order>.+)"));
static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x-u) \b (?: [A-Z]\w+Error | (?i: crash\w* | panic\w* | segfault\w* | hang(?:s|ing)? | freez\w+
          | deadlock\w* | infinite | leak\w* | race | (?:over|under)flow | use[\ -]after[\ -]free
          | off[\ -]by[\ -]one
          | broke\w* | break(?:s|ing) | wrong\w* | incorrect\w* | corrupt\w* | mismatch\w*
          | missing | lost | los(?:es|ing) | ignored | stale | duplicat\w+ | inverted | flipped | swapped
          | fail\w* | (?: not | \w+n't ) \ (?: work\w* | being ) | unable | cannot | can't
          | unexpected\w* | accident\w+ ) ) \b",
    )
});

pub fn states_failure(text: &str) -> bool {
    FAILURE.is_match(text)
}

pub struct Title<'a> {
    /// What follows the preamble.
    pub subject: &'a str,
    /// What follows the verb "fix" is no order, even in "fix use after free".
    follows_verb: bool,
    is_clause: bool,
}

impl<'a> Title<'a> {
    pub fn parse(title: &'a str) -> Self {
        let preamble = PREAMBLE.captures(title);
        let has = |part| preamble.as_ref().is_some_and(|it| it.name(part).is_some());
        let start = preamble.as_ref().map_or(0, |it| it.get_match().end());
        let rest = &title[start..];
        let subject = &rest[..POSTSCRIPT.find(rest).map_or(rest.len(), |it| it.start())];
        Self { subject, follows_verb: has("verb"), is_clause: has("clause") }
    }

    /// Whether it orders what a fix does, as "Avoid …" and "Don't …" do.
    pub fn is_correction(&self) -> bool {
        PROHIBITION.is_match(self.subject) || CORRECTION.is_match(self.subject)
    }

    /// The fault in a line, said of `function` where the grammar allows it.
    pub fn fault(&self, function: Option<&str>) -> String {
        let subject = self.subject;
        let order = |text: &str| {
            let found = ORDER.captures(text)?;
            let verb = found["verb"].to_lowercase();
            // "Fails to avoid" would be a double negative.
            Some(match verb.as_str() {
                "avoid" | "prevent" => format!("does not guard against {}", &found["object"]),
                _ => format!("fails to {verb} {}", &found["object"]),
            })
        };
        let purpose = || {
            let found = PURPOSE.captures(subject).filter(|_| self.follows_verb)?;
            Some(format!("{} {}", &found["subject"], order(&found["order"])?))
        };
        let function = function.filter(|name| !subject.contains(name));
        let predicate = if let Some(found) = PROHIBITION.captures(subject) {
            format!("should not {}", &found["rest"])
        } else if let Some(predicate) = order(subject).filter(|_| !self.follows_verb) {
            predicate
        } else if !self.follows_verb && MENDED.is_match(subject) {
            return capitalised(&MENDED.replace(subject, "$subject can $verb"));
        } else if let Some(sentence) = purpose() {
            return capitalised(&sentence);
        } else if self.is_clause
            || MISHAP.is_match(subject)
            || states_failure(subject)
            || [" should ", " not "].iter().any(|word| subject.contains(word))
        {
            return capitalised(subject);
        } else if self.follows_verb {
            format!("mishandles {subject}")
        } else {
            return format!(
                "Fault{}: {subject}",
                function.map_or(String::new(), |it| format!(" in `{it}`"))
            );
        };
        function.map_or_else(|| capitalised(&predicate), |name| format!("`{name}` {predicate}"))
    }
}

/// A first word that may be an identifier keeps its case.
pub fn capitalised(text: &str) -> String {
    let is_plain =
        text.split(' ').next().is_some_and(|it| it.bytes().all(|c| c.is_ascii_lowercase()));
    match text.split_at_checked(1) {
        Some((first, rest)) if is_plain => first.to_uppercase() + rest,
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_put_as_a_fault() {
        for (title, fault) in [
            ("fix(cart): Correctly forward the rate", "Fails to correctly forward the rate"),
            ("fix: no longer round twice", "Should not round twice"),
            ("Fix use after free", "Use after free"),
            ("fix: get_total() panics on gifts", "get_total() panics on gifts"),
            ("Fix a bug where gifts are taxed", "Gifts are taxed"),
            ("Fix issue with totals of gifts", "Mishandles totals of gifts"),
            ("Fix the rounding bug", "Mishandles the rounding"),
            ("fix: correct totals of gifts", "Mishandles totals of gifts"),
            ("Fix regression in totals, introduced in", "Regression in totals"),
            ("fix: properly tax gifts", "Fails to properly tax gifts"),
            ("fix: totals of gifts", "Fault: totals of gifts"),
            ("Fix totals to ignore gifts", "Totals fails to ignore gifts"),
            ("Totals no longer crashes on gifts", "Totals can crash on gifts"),
            ("Fix cart regression around gifts", "Cart regression around gifts"),
            ("Avoid double tax", "Does not guard against double tax"),
        ] {
            assert_eq!(Title::parse(title).fault(None), fault);
        }
    }
}
