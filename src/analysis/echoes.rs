//! Code that speaks of the same thing as a name, which is how a reader knows what was meant.

use super::{Context, Tables, words};
use crate::syntax::{Node, Role};

impl Tables {
    /// The stems of the words that say what a name is about.
    pub fn topics(&self, name: &str) -> Vec<String> {
        let telling = |word: &String| word.len() > 2 && !self.vague_words.has(word);
        words::split(name)
            .into_iter()
            .filter(telling)
            .map(|it| words::stem(&it).to_owned())
            .collect()
    }

    /// Whether the text has one of these topics.
    pub fn speaks_of(&self, text: &str, topics: &[String]) -> bool {
        // "fail" and "failure" are one topic, but "out" and "outer" are two.
        let is_form_of =
            |a: &String, b: &String| a == b || b.len() > 3 && a.starts_with(b.as_str());
        let own = self.topics(text);
        // `webSocket` and "reschedule" hold "websocket" and "schedule".
        topics.iter().any(|topic| topic.len() > 6 && words::letters(text).contains(topic))
            || own.iter().any(|a| topics.iter().any(|b| is_form_of(a, b) || is_form_of(b, a)))
    }
}

impl<'a> Context<'a> {
    /// The names, strings and comments in `region` that have one of these topics.
    pub fn echoes(&self, region: Node<'a>, topics: &[String]) -> impl Iterator<Item = Node<'a>> {
        let tables = self.tables;
        region.descendants().filter(move |node| {
            let is_word = node.tokens().next() == Some(*node) && !node.is(Role::Type);
            (is_word || node.is(Role::Comment)) && tables.speaks_of(node.text(), topics)
        })
    }
}
