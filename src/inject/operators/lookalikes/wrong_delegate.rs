//! Hands the work to a sibling's helper: `minimize()` calls `self.window.maximize()`.
//!
//! Fires where a function passes on a method, variant or string of its own name, and a sibling does
//! the same in the same way. For anything but a string, the two must have one signature. The
//! sibling is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-delegate",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Function],
    propose,
};

fn propose<'a>(cx: Context<'a>, function: Node<'a>) -> Option<Bug> {
    let own = namesake(cx, function)?;
    let item = function.and_ancestors().take(4).find(|it| {
        it.parent().is_some_and(|list| {
            list.is(Role::Block) || list.held_as(Role::Class, Part::Body).is_some()
        })
    })?;
    let mut siblings: Vec<_> = item
        .parent()?
        .children()
        .filter(|&it| it != item)
        .filter_map(|it| it.find(Role::Function).next())
        .collect();
    siblings.sort_by_key(|it| it.lines().start.abs_diff(function.lines().start));
    let is_text = own.enclosing(Role::String).is_some();
    let (twin, other) = siblings.into_iter().take(60).find_map(|twin| {
        let fits = is_text || (signature(twin) == signature(function) && !is_conditional(twin));
        let other = namesake(cx, Some(twin).filter(|_| fits)?)?;
        let is_parallel =
            surroundings(function, own, is_text) == surroundings(twin, other, is_text);
        // Such a pair, as of `read` and `read_sync`, may well do the same.
        let is_variant =
            words::echoes(own.text(), other.text()) || words::echoes(other.text(), own.text());
        (is_parallel && !is_variant && other.kind() == own.kind()).then_some((twin, other))
    })?;
    let title = format!("{} uses {} instead of {}", owner(own), code(other), code(own));
    let description = format!(
        "Whenever {} is called, it does the job of {} and never its own: it uses {} where it needs {}.",
        owner(own),
        owner(other),
        code(other),
        code(own)
    );
    Some(
        Bug::new(rewrite::replace(own, other.text()), title, description)
            .because(twin, "the sibling that this was copied from"),
    )
}

/// The one called method, variant or string in a short function that has the function's name.
fn namesake<'a>(cx: Context<'a>, function: Node<'a>) -> Option<Node<'a>> {
    let name = function.name()?;
    let body = function.part(Part::Body).filter(|body| body.lines().count() <= 20)?;
    let is_namesake = |token: &Node<'a>| {
        let (before, after) =
            (&cx.file.source()[..token.range().start], &cx.file.source()[token.range().end..]);
        let is_passed = match token.enclosing(Role::String) {
            Some(string) => {
                string.held_as(Role::Pair, Part::Value).is_some() || string.passed_to().is_some()
            }
            None => before.ends_with("::") || before.ends_with('.') && after.starts_with('('),
        };
        is_passed
            && words::same(token.text().rsplit(['|', ':', '/']).next().unwrap_or_default(), name)
            && !cx.is_quiet(*token)
    };
    let mut found = body.tokens().filter(is_namesake);
    // A second spelling of the name, as `SHA-256` beside `sha256`, may be the one that counts.
    let spellings =
        body.find(Role::String).filter(|it| words::letters(it.text()) == words::letters(name));
    found.next().filter(|_| found.next().is_none() && spellings.count() < 2)
}

/// All that a caller must know of a function but its name and its parameters' names.
fn signature(function: Node<'_>) -> Vec<&str> {
    let header = function
        .tokens()
        .take_while(|&it| function.part(Part::Body).is_none_or(|body| it.precedes(body)));
    header
        .filter(|it| !it.is(Role::Binding) && Some(*it) != function.part(Part::Name))
        .map(Node::text)
        .collect()
}

/// The code around the token, with parameters by number, so that two functions can be compared.
fn surroundings<'a>(function: Node<'a>, token: Node<'a>, is_text: bool) -> Vec<String> {
    let parameters: Vec<_> = function
        .part(Part::Parameters)
        .into_iter()
        .flat_map(|it| it.find(Role::Binding))
        .map(Node::text)
        .collect();
    let tokens: Vec<_> = token.statement().unwrap_or(function).tokens().collect();
    let at = tokens.iter().position(|&it| it == token).unwrap_or_default();
    let compared = if is_text { &tokens[at.saturating_sub(3)..at] } else { &tokens[..] };
    let spelled = |it: &Node<'a>| {
        parameters
            .iter()
            .position(|name| *name == it.text())
            .map_or_else(|| it.text().to_owned(), |n| format!("${n}"))
    };
    compared.iter().filter(|&&it| it != token && it.text() != ",").map(spelled).collect()
}

/// What such a function uses may not be compiled everywhere.
fn is_conditional(function: Node<'_>) -> bool {
    let earlier: Vec<_> = function
        .parent()
        .into_iter()
        .flat_map(Node::children)
        .take_while(|&it| it != function)
        .collect();
    let mut attributes = earlier.iter().rev().take_while(|it| it.is(Role::Decorator));
    function.mentions("cfg") || attributes.any(|it| it.mentions("cfg") || it.mentions("deprecated"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"impl Window {
    pub fn set_title(&self, title: &str) -> Result<()> {
        self.inner.‹set_title→set_tooltip›(title)
    }

    pub fn close(&self) {}

    pub fn set_tooltip(&self, tooltip: &str) -> Result<()> {
        self.inner.«set_tooltip→set_title»(tooltip)
    }
}",
    ),
    (
        "ts",
        r"function readFile(path: string) {
  return invoke('«fs|read_file→fs|remove_dir»', { path })
}

function removeDir(dir: string, deep: boolean) {
  return invoke('fs|‹remove_dir→read_file›', { dir, deep })
}",
    ),
    (
        "rs",
        r"impl Window {
    pub fn set_title(&self, title: &str) {
        self.inner.set_title(title)
    }

    pub fn set_size(&self, size: Size) {
        self.inner.set_size(size)
    }
}",
    ),
    (
        "rs",
        r"impl Walk {
    pub fn hidden(&mut self, yes: bool) {
        self.rules.hidden(yes);
    }

    pub fn parents(&mut self, yes: bool) {
        self.rules.parents(yes);
    }

    pub fn standard(&mut self) {
        self.hidden(true);
        self.parents(true);
    }
}
---
impl Rules {
    pub(crate) fn hidden(&mut self, yes: bool) {}

    pub(crate) fn parents(&mut self, yes: bool) {}
}
--- left to the gate",
    ),
];
