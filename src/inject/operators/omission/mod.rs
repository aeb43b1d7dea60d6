//! The small parts that working code can lack: a guard, a clause, a case, a filter, an argument, a step.
//!
//! Leaving one out is the same edit whatever shows that it belongs there. Each operator that makes
//! it brings its own evidence: a parallel place, a custom, the removed lines or a test.

mod alternative;
mod argument;
mod branch;
mod clause;
pub mod cleaner;
mod filter;
pub mod guard;
mod step;

use super::prelude::*;
pub use clause::specific_word;

/// The nodes at which something may be left out.
pub const ROLES: &[Role] =
    &[Role::If, Role::Binary, Role::List, Role::Arm, Role::Call, Role::Record, Role::Comprehension];

pub struct Omission<'a> {
    /// The code that is left out, or the piece of it by which a twin is known.
    pub part: Node<'a>,
    /// The code beside it, which a twin has too.
    pub context: Node<'a>,
    pub splices: Vec<Splice>,
    pub title: String,
    /// The input that triggers the fault, and what follows.
    pub effect: String,
    /// What is missing, to follow "has" or "add": "the check for `x < 0`".
    pub missing: String,
    pub severity: Severity,
    /// The case is likely one that the feature is for, so that its first run would show the fault.
    pub is_obvious: bool,
    /// It keeps an attacker out, and is left to the operators for security.
    pub is_safeguard: bool,
    /// Whether code like `part` does the same job where it stands.
    pub serves_alike: Box<dyn Fn(Node<'a>) -> bool + 'a>,
}

impl<'a> Omission<'a> {
    pub fn all_at(cx: Context<'a>, node: Node<'a>) -> Vec<Self> {
        let mut all = Vec::new();
        if node.enclosing(Role::Function).is_some() {
            all.extend(guard::at(cx, node));
            all.extend(branch::at(cx, node));
            all.extend(clause::at(cx, node));
            all.extend(alternative::at(cx, node));
            all.extend(filter::at(cx, node));
            all.extend(argument::at(cx, node));
            all.extend(cleaner::at(cx, node));
            all.extend(step::at(cx, node));
        }
        all
    }

    /// The first of these twins that is in the same situation, and does not cover this place.
    pub fn precedent(&self, twins: impl IntoIterator<Item = Node<'a>>) -> Option<Node<'a>> {
        let fitting: Vec<_> = twins.into_iter().filter(|&it| (self.serves_alike)(it)).collect();
        let covers = |twin: &Node<'a>| twin.calls_into(self.part) || self.part.calls_into(*twin);
        // On the same path, it has been done already or will be done again.
        let is_on_path = |twin: &Node<'a>| {
            let reaches = |a: Node<'a>, b: Node<'a>| {
                a.file().path() == b.file().path()
                    && a.statement().and_then(Node::parent).is_some_and(|block| block.contains(b))
            };
            self.is_statement() && (reaches(*twin, self.part) || reaches(self.part, *twin))
        };
        fitting.first().copied().filter(|_| !fitting.iter().any(|it| covers(it) || is_on_path(it)))
    }

    fn is_statement(&self) -> bool {
        self.part.as_statement().is_some()
            || self.part.tested_by().is_some_and(|guard| guard.part(Part::Else).is_none())
    }

    /// `reason` is a sentence that says how one can tell.
    pub fn into_bug(self, cx: Context<'a>, reason: &str) -> Bug {
        let why = self
            .part
            .tested_by()
            .and_then(purpose)
            .map(|it| format!(" The case matters for this reason: \"{it}\"."));
        let description = format!("{}{} {reason}", self.effect, why.unwrap_or_default());
        Bug {
            is_obvious: self.is_obvious || is_tried(cx, self.part),
            ..Bug::new(self.splices, self.title, description).rated(self.severity)
        }
    }

    /// The bug, shown by a twin that has what this place lacks.
    pub fn unlike(self, cx: Context<'a>, twin: Node<'a>, lead: &str) -> Bug {
        let (place, missing) = (elsewhere(twin, self.part), self.missing.clone());
        self.into_bug(cx, &format!("{lead} {place} has {missing}, and this place needs it too."))
            .because(twin, format!("this place has {missing}"))
    }
}

/// Whether the PR's tests are likely to meet this code: they name it, or the PR does little else.
pub fn is_tried<'a>(cx: Context<'a>, part: Node<'a>) -> bool {
    const ONE_CASE: usize = 30;
    cx.pr.is_some_and(|pr| {
        let word = specific_word(cx, part).filter(|word| words::split(word).len() > 1);
        word.is_some_and(|word| pr.test_using(word).is_some())
            || pr.tests().iter().any(|test| test.added.count() > 0)
                && pr.change.source_lines() <= ONE_CASE
    })
}

/// Whether a test comes out as `holds` for a thing that is out of use, and its function does not make it so.
fn tests_for_state<'a>(cx: Context<'a>, test: Node<'a>, holds: bool) -> bool {
    let (state, positive) = test.unnegated();
    positive == holds
        && (state.is_place() || state.is(Role::Call) && state.arguments().is_empty())
        && cx.tables.state_words.occur_in(state.last_name())
        && cx.changes_to(state.text(), test.unit()).next().is_none()
}

/// Whether the twin of a test decides a branch in another function.
fn is_tested_apart(twin: Node<'_>, test: Node<'_>) -> bool {
    twin.unit() != test.unit() && twin.and_ancestors().take(3).any(|it| it.tested_by().is_some())
}

/// The first sentence of the author's comment on a branch, which says in their words what it is for.
fn purpose(branch: Node<'_>) -> Option<String> {
    let inside = || {
        branch
            .body(Part::Then)
            .first()?
            .comment_above()
            .filter(|it| it.start > branch.lines().start)
    };
    let comment = branch.file().text().snippet(inside().or(branch.statement()?.comment_above())?);
    let prose = comment
        .lines()
        .flat_map(|line| line.trim().trim_matches(['#', '/', '*']).split_whitespace());
    let prose = prose.collect::<Vec<_>>().join(" ");
    let sentence = prose.split(". ").next()?.trim_end_matches(['.', ':']);
    let is_note = words::has_any(
        sentence,
        &["todo", "fixme", "http", "https", "eslint", "noqa", "pragma", "ts"],
    );
    (!is_note && (20..200).contains(&sentence.len())).then(|| sentence.to_owned())
}

/// Whether the code is about who may do what, or about hostile input.
fn is_about_security(node: Node<'_>) -> bool {
    const WORDS: &[&str] = &[
        "permission",
        "permissions",
        "authorize",
        "authorized",
        "unauthorized",
        "authenticated",
        "unauthenticated",
        "forbidden",
        "csrf",
        "traversal",
        "superuser",
        "untrusted",
        "trusted",
        "insecure",
    ];
    words::has_any(node.text(), WORDS) || names_an_attack(node)
}

/// Whether the code looks for a string that only an attack holds.
pub fn names_an_attack(node: Node<'_>) -> bool {
    let mut strings = node.find(Role::String).filter_map(Node::string_value);
    strings.any(|text| ["__proto__", "..", "../"].contains(&text))
}
