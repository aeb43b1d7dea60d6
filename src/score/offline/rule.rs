//! Points for saying which rule is broken.

use std::collections::BTreeMap;

use super::{ENOUGH, FAIR, Pair, SLIGHT, STRONG, listed};
use crate::score::key::BrokenRule;
use crate::score::lexicon::{LEXICON, Sense, Topic};
use crate::score::words::{self, Token};

impl<'p> Pair<'p> {
    pub(super) fn cites_rule(&mut self, rule: &BrokenRule) {
        let own: Vec<&Token<'_>> = self.comment.own().filter(|token| token.text != "#").collect();
        let number = rule.number.map(|number| number.to_string());
        if own.windows(2).any(|it| it[0].stem == "rul" && Some(it[1].text) == number.as_deref()) {
            self.add(STRONG, "cites the rule's number");
        }
        let said = self.rule_words(&words::tokens(&rule.title), &own);
        if said.is_empty() {
            return;
        }
        let points = said.values().map(|it| it.1).sum::<f64>().min(ENOUGH);
        self.add(
            points,
            format!("uses the rule's words ({})", listed(said.values().map(|it| it.0))),
        );
        self.used.extend(said.keys());
        let is_more_than_code = said.values().any(|it| !self.expected.code.contains(it.0));
        let is_advice = is_more_than_code && self.is_a_proposal();
        if (self.says(Sense::Cites) || is_advice) && points >= FAIR {
            self.add(SLIGHT, "is about how the code is written");
        }
    }

    /// By their stems, the comment's words that the rule or the title has, with their points.
    ///
    /// A word that both have says what is wrong. One that only one has, such as "logging", may say
    /// no more than what the line is.
    fn rule_words(
        &self,
        rule: &[Token<'_>],
        own: &[&'p Token<'p>],
    ) -> BTreeMap<&'p str, (&'p str, f64)> {
        let breach = Vec::from_iter(self.expected.title.iter().filter(|it| !it.in_backticks));
        let topics = |tokens: Vec<&Token<'_>>| -> Vec<Topic> {
            LEXICON.phrases(tokens).iter().flat_map(|it| it.topics()).collect()
        };
        let sides = [topics(rule.iter().collect()), topics(self.expected.title.iter().collect())];
        let worth = |is_in: [bool; 2]| match is_in {
            [true, true] => Some(FAIR),
            [false, false] => None,
            // A key in Qodo's format may have no title.
            _ => Some(if breach.is_empty() { FAIR } else { SLIGHT }),
        };
        let mut said = BTreeMap::new();
        let mut topics_said = Vec::new();
        for phrase in &self.phrases {
            let is_in = sides.each_ref().map(|side| phrase.topics().any(|it| side.contains(&it)));
            let is_new = !phrase.topics().any(|it| topics_said.contains(&it));
            if let Some(points) = worth(is_in) {
                let points = if is_new { points } else { 0.0 };
                said.entry(phrase.stems[0].as_str()).or_insert((phrase.text.as_str(), points));
                topics_said.extend(phrase.topics());
            }
        }
        // As in "Do not use `any`", which a comment may repeat without the backticks.
        let is_about_one_word = rule.iter().filter(|it| it.in_backticks).count() == 1;
        let quotations = rule.chunk_by(|a, b| a.in_backticks == b.in_backticks);
        let quotations = quotations.filter(|run| run[0].in_backticks).count();
        for token in own {
            // The slash of a folder in the rule is in any path, and in much prose.
            let is_clear = token.text != "/"
                && (token.in_backticks || !LEXICON.is_stop(token.text) || is_about_one_word);
            let is_code = |it: &Token<'_>| it.in_backticks && it.text == token.text;
            let is_word = |it: &Token<'_>| !it.in_backticks && it.stem == token.stem;
            let points = if words::is_told(token.text) && is_clear && rule.iter().any(is_code) {
                let is_shown = self.expected.code.contains(token.text) && quotations > 1;
                Some(if is_shown { SLIGHT } else { FAIR })
            } else if LEXICON.is_telling(token) && !token.in_backticks {
                worth([rule.iter().any(is_word), breach.iter().copied().any(is_word)])
            } else {
                None
            };
            let name = if token.is_word() { &token.stem } else { token.text };
            points.into_iter().for_each(|it| _ = said.entry(name).or_insert((token.text, it)));
        }
        // Ordinary words, such as "return type", are telling side by side.
        let is_plain = |it: &Token<'_>| it.is_word() && !LEXICON.is_stop(it.text);
        for pair in rule.windows(2).filter(|pair| pair.iter().all(is_plain)) {
            let is_same =
                |it: &&[&Token<'_>]| it[0].stem == pair[0].stem && it[1].stem == pair[1].stem;
            if let Some([first, last]) = own.windows(2).find(is_same)
                && !said.contains_key(&*first.stem)
            {
                said.entry(&last.stem).or_insert((last.text, FAIR));
            }
        }
        said
    }
}
