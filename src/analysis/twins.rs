//! Other places that have the same code, but for the names of local variables.

use super::{Context, Variable};
use crate::syntax::{Node, Role, SourceFile};

/// How many unchanged files are parsed in search of one piece of code.
const MAX_FILES: usize = 3;
/// Keeps the search in a huge file from growing with the square of its size.
const MAX_HITS: usize = 48;

impl Node<'_> {
    /// Whether two pieces of code differ in nothing but layout and local names.
    pub fn is_alike(self, other: Self) -> bool {
        let (mut own, mut others) = (significant(self), significant(other));
        loop {
            match (own.next(), others.next()) {
                (None, None) => return true,
                (Some(a), Some(b)) if a.text() == b.text() || is_local(a) && is_local(b) => {}
                _ => return false,
            }
        }
    }

    /// Whether the function around this node calls the one around the other.
    pub fn calls_into(self, other: Self) -> bool {
        let name = other.function_name();
        self.unit() != other.unit() && self.unit().find(Role::Call).any(|it| it.last_name() == name)
    }
}

impl<'a> Context<'a> {
    /// The twins of a node in its own file and in the PR's other sources.
    pub fn twins_nearby(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let sources = self.pr.into_iter().flat_map(|pr| &pr.change.sources).map(|it| &it.file);
        let family = self.file.language().family();
        let others =
            sources.filter(|it| it.path() != self.file.path() && it.language().family() == family);
        let words = self.search_words(node);
        [self.file].into_iter().chain(others).flat_map(|it| twins_in(it, node, &words)).collect()
    }

    /// Its twins in the nearest unchanged files that hold all the words of `node` and `context`.
    pub fn twins_afar(&self, node: Node<'a>, context: Node<'a>) -> Vec<Node<'a>> {
        let (words, more) = (self.search_words(node), self.search_words(context));
        let wanted = [&words, &more].into_iter().filter(|it| !it.are_local).flat_map(|it| &it.all);
        let holders = wanted.map(|word| self.project.paths_holding(self.file.language(), word));
        let shared = holders.reduce(|mut all, next| {
            all.retain(|path| next.contains(path));
            all
        });
        let mut paths = shared.unwrap_or_default();
        let own = self.file.path();
        paths.retain(|&it| it != own && self.pr.is_none_or(|pr| pr.change.source(it).is_none()));
        let nearness =
            |path: &str| path.bytes().zip(own.bytes()).take_while(|(a, b)| a == b).count();
        paths.sort_by_key(|path| std::cmp::Reverse(nearness(path)));
        let files = paths.into_iter().take(MAX_FILES).filter_map(|path| self.project.source(path));
        files.flat_map(|file| twins_in(file, node, &words)).collect()
    }

    fn search_words(&self, node: Node<'a>) -> SearchWords<'a> {
        let is_telling = |token: &Node<'a>| {
            let text = token.text();
            text.len() > 2
                && text.contains(char::is_alphabetic)
                && token.descendants().next().is_some()
                && !token.is(Role::Null)
                && !self.tables.vague_words.has(&text.to_lowercase())
        };
        let (locals, others): (Vec<_>, Vec<_>) =
            significant(node).filter(is_telling).partition(|&token| is_local(token));
        let are_local = others.is_empty();
        let mut all: Vec<_> =
            if are_local { locals } else { others }.into_iter().map(Node::text).collect();
        all.sort_by_key(|word| std::cmp::Reverse(word.len()));
        all.truncate(3);
        SearchWords { all, are_local }
    }
}

/// The words by which to find a node's twins, the longest first.
struct SearchWords<'a> {
    all: Vec<&'a str>,
    /// The node has no other names than local ones, so a twin must use those.
    are_local: bool,
}

fn twins_in<'a>(file: &'a SourceFile, node: Node<'a>, words: &SearchWords<'_>) -> Vec<Node<'a>> {
    let Some(word) = words.all.first() else { return Vec::new() };
    let twin_at = |start: usize| {
        let around = file.node_at(&(start..start + word.len())).and_ancestors();
        let mut near = around.take_while(|it| it.text().len() <= 2 * node.text().len() + 40);
        near.find(|&it| it != node && it.kind() == node.kind() && it.is_alike(node))
    };
    let starts = memchr::memmem::find_iter(file.source().as_bytes(), word);
    let mut twins: Vec<_> = starts.take(MAX_HITS).filter_map(twin_at).collect();
    twins.dedup();
    twins.retain(|twin| !twin.and_ancestors().any(|outer| outer.is(Role::Inert)));
    twins
}

fn significant(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.tokens().filter(|it| !it.is(Role::Comment) && ![",", ";"].contains(&it.text()))
}

fn is_local(token: Node<'_>) -> bool {
    Variable::of(token).is_some_and(Variable::is_local)
}
