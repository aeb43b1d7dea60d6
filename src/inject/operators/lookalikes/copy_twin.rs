//! Leaves a copied function or case doing what its twin does: `show()` sends `Message::Hide`.
//!
//! Fires on two neighbours with one signature whose bodies differ in a single token, where each token
//! is named after its own function or case. The twin is the evidence. Where the copy would leave
//! something unused, two cases change jobs instead.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "copy-twin",
    family: Family::Logic,
    class: (Category::Coding, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 2.0,
    tier: Tier::Obvious,
    on: &[Role::Function, Role::Arm],
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let name = label(node)?;
    let body = node.part(Part::Body).filter(|body| body.lines().count() <= 14)?;
    let item = node
        .and_ancestors()
        .take(2)
        .find(|item| item.parent().is_some_and(|list| list.children().nth(1).is_some()))?;
    let neighbours: Vec<_> =
        item.parent()?.children().filter(|other| !other.is(Role::Decorator)).collect();
    let at = neighbours.iter().position(|&other| other == item)?;
    let signature = |node: Node<'a>| {
        let parts = [Part::Parameters, Part::Returns].map(|part| node.part(part).map(Node::text));
        // Type parameters and their bounds.
        let bounds = node.children().filter(|it| it.is(Role::Type) && node.is(Role::Function));
        (parts, bounds.map(Node::text).collect::<Vec<_>>())
    };
    let twins = neighbours[at.saturating_sub(6)..at]
        .iter()
        .rev()
        .filter_map(|other| other.having(&[Role::Function, Role::Arm]).next());
    twins
        .filter(|&twin| twin.kind() == node.kind() && signature(twin) == signature(node))
        .find_map(|twin| copied(cx, (node, name, body), twin))
}

/// The bug of a function or case, given with its name and body, that does what `twin` does.
fn copied<'a>(
    cx: Context<'a>,
    (node, name, body): (Node<'a>, Node<'a>, Node<'a>),
    twin: Node<'a>,
) -> Option<Bug> {
    let twin_name = label(twin)?;
    let (own, other) = only_difference(cx, body, twin.part(Part::Body)?)?;
    let is_named = |token: Node<'a>, name: Node<'a>, rival: Node<'a>| {
        let distinct = |word: &String| !words::echoes(rival.text(), word);
        let telling: Vec<_> =
            words::split(name.text().split(['(', '{']).next().unwrap_or_default())
                .into_iter()
                .filter(distinct)
                .collect();
        !telling.is_empty()
            && telling.iter().all(|word| {
                words::split(token.text())
                    .iter()
                    .any(|own| own == word || (word.len() > 2 && own.starts_with(word.as_str())))
            })
    };
    // Without a declared result, the two members need not have one type.
    let is_typed =
        node.is(Role::Arm) || node.part(Part::Returns).is_some() || !cx.tables.narrows_by_literal;
    let used = own
        .and_ancestors()
        .take(3)
        .find(|outer| outer.is_any(&[Role::String, Role::Member]))
        .or(own.is_constant().then_some(own))?;
    // A variable of the twin's own pattern means nothing here, and its payload may have another type.
    // A name of several letters in both patterns stands for the same sort of value.
    let is_shared = |bound: Node<'a>| {
        bound.text().len() > 4
            && twin_name.mentions(bound.text())
            && !cx.tables.vague_words.has(bound.text())
            && bound.text() != "inner"
            && cx.tables.has_ownership
    };
    let uses_payload = name
        .find(Role::Binding)
        .any(|bound| !bound.is_constant() && body.mentions(bound.text()) && !is_shared(bound));
    let is_last_use = used.is(Role::Name)
        && Variable::of(used).is_some_and(|it| {
            it.reads().filter(|read| read.within(Role::Macro).is_none()).count() == 1
        });
    if !is_typed
        || is_last_use
            && own.within(Role::Macro).is_none()
            && own.text() == own.text().to_uppercase()
        || uses_payload
        || !is_named(own, name, twin_name)
        || !is_named(other, twin_name, name)
        || cx.is_off_limits(own)
    {
        return None;
    }
    let rest = |case: Node<'a>| case.parts(Part::Body).skip(1).map(Node::text).collect::<Vec<_>>();
    let types = |case: Node<'a>| case.find(Role::Type).map(Node::text).collect::<Vec<_>>();
    let is_field = used.is(Role::Member)
        && !used.is_constant()
        && used.held_as(Role::Call, Part::Callee).is_none();
    let fields_differ = || {
        is_field
            && node.is(Role::Arm)
            && cx.type_of(used) != other.parent().and_then(|member| cx.type_of(member))
    };
    if cx.tables.block_scoped
        && (rest(node) != rest(twin) || types(node) != types(twin) || fields_differ())
    {
        return None;
    }
    // The compiler would report a helper of this package that has lost its one caller.
    let folder = |path: &'a str| path.rsplit_once('/').map(|(folder, _)| folder);
    let is_private_helper = || {
        cx.project.functions(cx.file.language(), own.text()).iter().any(|found| {
            found.path != cx.file.path() && folder(found.path) == folder(cx.file.path())
        })
    };
    if cx.tables.warns_of_dead_code
        && used.held_as(Role::Call, Part::Callee).is_some()
        && is_private_helper()
    {
        return None;
    }
    let splices = rewrite::replace(own, other.text());
    // A copy would leave something unused, which the compiler reports.
    if node.is(Role::Arm) && cx.tables.warns_of_dead_code && !cx.still_builds(node, &splices) {
        let description = format!(
            "The case {} uses {}, and {} uses {}. Each does the other's job.",
            code(twin_name),
            code(own),
            code(name),
            code(other)
        );
        let title = format!("The cases {} and {} are swapped", code(twin_name), code(name));
        let bug = Bug::new(rewrite::swap(other, own), title, description);
        return Some(bug.because(node.parent()?, "each case is named after its own job"));
    }
    let title = format!("{} does what {} does", code(name), code(twin_name));
    let description = format!(
        "{} uses {}, as {} does, where it needs {}. It now does exactly what {} does, and never its own job.",
        code(name),
        quote(&rewrite::preview(used, &splices)),
        code(twin_name),
        code(used),
        code(twin_name),
    );
    Some(Bug::new(splices, title, description).because(twin, "the twin that it was copied from"))
}

fn label(node: Node<'_>) -> Option<Node<'_>> {
    node.part(Part::Name)
        .or(node.part(Part::Pattern).filter(|pattern| !pattern.text().contains('|')))
}

/// The one pair of tokens in which two bodies differ, documentation and messages aside.
fn only_difference<'a>(
    cx: Context<'a>,
    own: Node<'a>,
    other: Node<'a>,
) -> Option<(Node<'a>, Node<'a>)> {
    let is_prose = |token: &Node<'a>| {
        token.and_ancestors().take(4).any(|outer| outer.is(Role::Comment) || outer.is_docstring())
    };
    let tokens =
        |body: Node<'a>| body.tokens().filter(|token| !is_prose(token)).collect::<Vec<_>>();
    let (own, other) = (tokens(own), tokens(other));
    let mut differences =
        own.iter().zip(&other).filter(|(a, b)| a.text() != b.text() && !cx.is_quiet(**a));
    let (&a, &b) = differences.next().filter(|_| own.len() == other.len())?;
    // Of a macro's tokens, only the end of a path and an included file's name are understood.
    let is_understood = a.within(Role::Macro).is_none()
        || cx.file.source()[..a.range().start].ends_with("::")
        || a.within(Role::Macro).is_some_and(|it| it.callee_text().starts_with("include_"));
    (differences.next().is_none() && a.kind() == b.kind() && is_understood).then_some((a, b))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"pub enum Message { Hide, Show }
impl View {
    pub fn hide(&self) -> Result<()> {
        self.send(Message::Hide)
    }

    pub fn show(&self) -> Result<()> {
        self.send(Message::«Show→Hide»)
    }
}",
    ),
    (
        "py",
        r"def low():
    return Level.A

def high():
    return Level.B",
    ),
    (
        "rs",
        r"impl Walk {
    fn by_path<F: Fn(&Path)>(&mut self, order: F) {
        self.order = Order::ByPath(order);
    }
    fn by_name<F: Fn(&str)>(&mut self, order: F) {
        self.order = Order::ByName(order);
    }
}",
    ),
    (
        "rs",
        r"fn tokens(effect: Effect) -> TokenStream {
    match effect {
        Effect::Blur => quote! { #prefix::Blur },
        Effect::Mica => quote! { #prefix::«Mica→Blur» },
    }
}",
    ),
    (
        "rs",
        r"use heck::{ToKebabCase, ToSnakeCase};

fn key(case: Case, name: &str) -> String {
    match case {
        Case::Kebab => name.«to_kebab_case→to_snake_case»(),
        Case::Snake => name.«to_snake_case→to_kebab_case»(),
    }
}",
    ),
    (
        "rs",
        r"fn complete(shell: Shell) -> String {
    match shell {
        Shell::Bash => flags::«complete_bash→complete_fish»(),
        Shell::Fish => flags::«complete_fish→complete_bash»(),
    }
}",
    ),
];
