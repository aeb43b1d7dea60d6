//! Finds a file's tests and rows, and tells which of them a runner's name means.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::style::{Style, attributes, is_of, is_statement, statement};
use crate::syntax::{Node, Part, Role, SourceFile};

#[derive(Clone)]
pub struct Test<'a> {
    /// Its statement.
    pub node: Node<'a>,
    /// Its name or title, and then those of the suites around it.
    pub titles: Vec<&'a str>,
    is_call: bool,
}

pub fn tests(file: &SourceFile) -> Vec<Test<'_>> {
    let style = Style::of(file.root());
    let title = |node| title_of_call(node, |callee| style.test_call.matches(callee));
    let name = |node| {
        let is_marked = |node| attributes(node).any(|it| style.test_attribute.matches(it.text()));
        let name = style.test.name_in(Node::as_a(node, Role::Function)?.text())?;
        let is_inner = node.enclosing(Role::Function).is_some();
        (!is_inner && (!style.test_attribute.is_given() || is_marked(node))).then_some(name)
    };
    let suite = |node| {
        let title = title_of_call(node, |callee| style.suite_call.matches(callee));
        title.or_else(|| style.suite.name_in(node.parent().map(|_| node.text())?))
    };
    let found = file.root().having(&[Role::Function, Role::Call]).filter_map(|node| {
        let suites =
            node.and_ancestors().skip(1).filter(|it| !it.is(Role::Block)).filter_map(suite);
        let titles = [title(node).or_else(|| name(node))?].into_iter().chain(suites).collect();
        Some(Test { node: statement(node), titles, is_call: node.is(Role::Call) })
    });
    let mut found: Vec<_> = found.collect();
    // `it.each(rows)(title, body)` is two calls, the outer one first.
    found.dedup_by_key(|test| test.node);
    found
}

fn title_of_call<'a>(node: Node<'a>, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
    node.as_a(Role::Call)?.part(Part::Callee).filter(|callee| is_wanted(callee.text()))?;
    let mut arguments = node.part(Part::Arguments)?.children();
    let title = arguments.next()?;
    arguments.next().map(|_| title.text())
}

impl<'a> Test<'a> {
    /// With its attributes.
    pub fn bytes(&self) -> Range<usize> {
        attributes(self.node).last().unwrap_or(self.node).range().start..self.node.range().end
    }

    pub fn text(&self) -> &'a str {
        &self.node.file().source()[self.bytes()]
    }

    /// How well it fits a runner's name for a test; `None` if it cannot be that test.
    pub fn likeness(&self, reported: &str) -> Option<(usize, usize)> {
        let own = self.titles[0];
        // Most tests are ruled out here, which spares a pattern for each.
        let pieces = if self.is_call { fixed_pieces(own) } else { vec![own] };
        pieces.iter().all(|piece| reported.contains(piece)).then_some(())?;
        let fits = |title: &str| match self.is_call {
            true => title_pattern(title),
            false => format!(r"(^|::|[. ]){}($|::|[\[/ ])", regex::escape(title)),
        };
        let end = if self.is_call { "$" } else { "" };
        Regex::new(&(fits(own) + end)).ok().filter(|it| it.is_match(reported))?;
        let is_named = |title: &&&str| match self.is_call {
            true => Regex::new(&title_pattern(title)).is_ok_and(|it| it.is_match(reported)),
            false => reported.contains(**title),
        };
        let name = self.node.file().path().rsplit('/').next().unwrap_or_default();
        let in_file = reported.contains(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        let suites = &self.titles[1..];
        if self.is_call && !suites.iter().all(|title| is_named(&title)) {
            return None;
        }
        let exactness = fits(own).replace(".*", "").len();
        Some((usize::from(in_file) + suites.iter().filter(is_named).count(), exactness))
    }
}

fn title_pattern(title: &str) -> String {
    let pieces: Vec<_> = fixed_pieces(title).into_iter().map(regex::escape).collect();
    format!("(?s:{})", pieces.join(".*"))
}

/// The parts of a title between those that are filled in when it runs.
fn fixed_pieces(title: &str) -> Vec<&str> {
    static FILLED_IN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\$\{[^}]*\}+|\$[\w.]+|%[a-zA-Z#$%]|\\.|['"] *\+.*"#)
            .expect("the pattern is valid")
    });
    let Some(text) = title.strip_prefix(['"', '\'', '`']) else { return vec!["", ""] };
    let pieces = FILLED_IN.split(text.strip_suffix(['"', '\'', '`']).unwrap_or(text));
    pieces.map(str::trim).collect()
}

/// The parametrised cases that a test may run: its own, and those of tables outside any test.
pub fn rows<'a>(test: &Test<'a>, all: &[Test<'a>]) -> Vec<Node<'a>> {
    let (file, style, own) = (test.node.file(), Style::of(test.node), test.bytes());
    let is_inside = |node: Node<'_>| own.contains(&node.range().start);
    // The loop or suite around the test may be what runs through the table.
    let users = test.node.and_ancestors().filter(|it| it.is(Role::Loop) || *it == test.node);
    let users: Vec<_> = users.collect();
    let is_table = |list: &Node<'a>| {
        let holder = statement(*list);
        let mut outer = list.and_ancestors().skip(1).take_while(|it| *it != holder);
        if outer.any(|it| is_of(it, &style.lists)) {
            return false;
        }
        if style.before_rows.matches(&file.source()[holder.range().start..list.range().start]) {
            return is_inside(*list) || holder.contains(test.node);
        }
        let is_free = is_inside(*list) || all.iter().all(|it| !it.node.contains(*list));
        let name =
            style.declaration.name_in(holder.text()).filter(|_| is_free && holder != test.node);
        let runs_through = name.and_then(|name| {
            let name = regex::escape(name);
            Regex::new(&format!(r#"(\b(range|of|in) &?|\.(each|for)\(|["')\]],\s*){name}\b"#)).ok()
        });
        runs_through.is_some_and(|it| users.iter().any(|user| it.is_match(user.text())))
    };
    let lists = file.root().descendants().filter(|it| is_of(*it, &style.lists));
    let written =
        attributes(test.node).chain(test.node.descendants().filter(|it| is_statement(*it)));
    let written = written.filter(|it| style.row.matches(it.text()));
    lists.filter(is_table).flat_map(Node::children).chain(written).collect()
}

/// The row whose values best account for a failure's name and message, if one does.
pub fn row_of<'a>(rows: &[Node<'a>], name: &str, message: &str) -> Option<Node<'a>> {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\]|\\.)+"|'(?:[^'\\]|\\.)+'|`[^`]+`|::\w+|\b\d[\d.]*\b"#)
            .expect("the pattern is valid")
    });
    static NUMBERED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"::case_0*(\d+)").expect("the pattern is valid"));
    if let Some(number) = NUMBERED.captures(name).and_then(|it| it[1].parse::<usize>().ok()) {
        let mut cases: Vec<_> = rows.iter().filter(|it| it.text().starts_with("#[")).collect();
        cases.sort_by_key(|row| row.range().start);
        return cases.get(number.checked_sub(1)?).copied().copied();
    }
    // Go writes a space in a name as an underscore.
    let name = name.replace('_', " ");
    let score = |row: &Node<'_>| -> usize {
        let values =
            VALUE.find_iter(row.text()).map(|it| it.as_str().trim_matches(['"', '\'', '`', ':']));
        let weight = |value: &str| {
            3 * usize::from(name.contains(&value.replace('_', " ")))
                + usize::from(message.contains(value))
        };
        values.map(|value| value.len() * weight(value)).sum()
    };
    let best = rows.iter().map(score).max().filter(|&best| best > 0)?;
    let mut fitting = rows.iter().filter(|row| score(row) == best);
    fitting.next().filter(|_| fitting.next().is_none()).copied()
}
