//! Points for saying which rule is broken.

use std::collections::BTreeSet;

use super::{FAIR, Pair, SLIGHT, STRONG, listed};
use crate::score::key::BrokenRule;
use crate::score::lexicon::{LEXICON, Sense, Topic};
use crate::score::words::{self, Token};

impl Pair<'_> {
    pub(super) fn cites_rule(&mut self, rule: &BrokenRule) {
        let (expected, comment, phrases) = (self.expected, self.comment, self.phrases.clone());
        let own: Vec<&Token<'_>> = comment.own().filter(|token| token.text != "#").collect();
        let number = rule.number.map(|number| number.to_string());
        if own.windows(2).any(|it| it[0].stem == "rul" && Some(it[1].text) == number.as_deref()) {
            self.add(STRONG, "cites the rule's number");
        }
        let title = words::tokens(&rule.title);
        let told = || title.iter().chain(expected.title.iter().filter(|it| !it.in_backticks));
        let topics: Vec<Topic> =
            LEXICON.phrases(told()).iter().flat_map(|it| it.topics()).collect();
        let topic = phrases.iter().find(|phrase| phrase.topics().any(|it| topics.contains(&it)));
        let mut said: BTreeSet<&str> = topic.iter().map(|phrase| phrase.text.as_str()).collect();
        // As in "Do not use `any`", which a comment may repeat without the backticks.
        let is_about_one_word = title.iter().filter(|it| it.in_backticks).count() == 1;
        let is_plain = |it: &Token<'_>| it.is_word() && !LEXICON.is_stop(it.text);
        let mut has_phrase = topic.is_some();
        for pair in title.windows(2).filter(|pair| pair.iter().all(is_plain)) {
            let is_same =
                |it: &[&Token<'_>]| it[0].stem == pair[0].stem && it[1].stem == pair[1].stem;
            if own.windows(2).any(is_same) {
                has_phrase = true;
                said.insert(pair[1].text);
            }
        }
        for word in told().filter(|it| !topic.is_some_and(|topic| topic.stems.contains(&it.stem))) {
            let is_said = if word.in_backticks {
                let is_token = word.is_word() || words::is_operator(word.text);
                let is_clear = |it: &Token<'_>| {
                    it.in_backticks || !LEXICON.is_stop(it.text) || is_about_one_word
                };
                is_token && own.iter().any(|it| it.text == word.text && is_clear(it))
            } else {
                LEXICON.is_telling(word)
                    && own.iter().any(|it| it.stem == word.stem && !it.in_backticks)
            };
            if is_said && !said.iter().any(|known| words::stem(known) == words::stem(word.text)) {
                said.insert(word.text);
            }
        }
        if said.is_empty() {
            return;
        }
        // One ordinary word, such as "public" or "path", comes up by chance.
        let is_code = |word: &&str| told().any(|it| it.in_backticks && it.text == *word);
        let is_weak = said.len() == 1 && !has_phrase && !said.iter().any(is_code);
        let points = if is_weak { SLIGHT } else { FAIR + SLIGHT * (said.len().min(3) - 1) as f64 };
        let is_more_than_code = said.iter().any(|word| !expected.code.contains(word));
        self.add(points, format!("uses the rule's words ({})", listed(said)));
        let is_advice = is_more_than_code && self.is_a_proposal() && !self.is_aside();
        if self.says(Sense::Cites) || is_advice {
            self.add(SLIGHT, "is about how the code is written");
        }
    }
}
