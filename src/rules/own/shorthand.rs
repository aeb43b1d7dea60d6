//! Names that stand for code which could be written in their place: a constant for its value, a
//! type alias for its type, and a thin helper for its body.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{decorators, tokens};
use crate::analysis::{Tables, Variable, Wrapper, rewrite, words};
use crate::edit::Splice;
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role, SourceFile};

/// Nobody writes out anything longer by mistake.
const MAX_CHARS: usize = 80;
const MIN_HELPER_CHARS: usize = 15;
const MAX_HELPER_LINES: u32 = 7;
/// Each is sought in the whole file, which must stay cheap in a file of thousands.
const MAX_DEFINITIONS: usize = 80;
/// How far above one of its words the whole of such code may be.
const MAX_DEPTH: usize = 12;
/// So many types have these methods that a call says nothing of which is meant.
const LIBRARY_NAMES: [&str; 36] = [
    "add",
    "append",
    "as_ref",
    "as_str",
    "clone",
    "contains",
    "contains_key",
    "from",
    "get",
    "get_mut",
    "has",
    "insert",
    "is_empty",
    "is_err",
    "is_none",
    "is_ok",
    "is_some",
    "items",
    "iter",
    "keys",
    "len",
    "map",
    "new",
    "next",
    "push",
    "read",
    "remove",
    "set",
    "starts_with",
    "to_string",
    "toString",
    "values",
    "write",
    "Error",
    "Len",
    "String",
];
/// Stands in [`Shorthand::spelled`] for an argument.
const HOLE: &str = "$$";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sort {
    Helper,
    Constant,
    Alias,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shorthand {
    pub name: String,
    pub sort: Sort,
    /// The file that defines it.
    pub home: String,
    /// What it stands for, with `$$` for each use of a parameter.
    pub spelled: String,
    /// A helper's statements before that, written the same way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
}

/// A shorthand in the file that defines it.
pub struct Definition<'a> {
    pub shorthand: Shorthand,
    pub node: Node<'a>,
    pub value: Node<'a>,
    pub wrapper: Option<Wrapper<'a>>,
}

impl<'a> Definition<'a> {
    pub fn all_in(file: &'a SourceFile) -> Vec<Self> {
        let nodes = file.root().having(&[Role::Declare, Role::Alias, Role::Function]);
        let outer = nodes.filter(|node| node.enclosing(Role::Function).is_none());
        let live =
            outer.filter(|node| node.enclosing(Role::Inert).is_none() && !node.is(Role::Inert));
        let all: Vec<Self> = live.filter_map(Self::of).take(MAX_DEFINITIONS).collect();
        let names: Vec<String> = all.iter().map(|it| it.shorthand.name.clone()).collect();
        let is_alone =
            |it: &Self| names.iter().filter(|name| **name == it.shorthand.name).count() == 1;
        all.into_iter().filter(is_alone).collect()
    }

    pub fn is_method(&self) -> bool {
        self.node.enclosing(Role::Class).or(self.node.part(Part::Owner)).is_some()
    }

    /// Whether it is a method that a subclass outside the project could replace, as a hook is.
    pub fn may_be_overridden(&self) -> bool {
        let (file, tables) = (self.node.file(), Tables::of(self.node.file().language()));
        let line = |it: Node<'_>| file.text().line(it.part(Part::Name).unwrap_or(it).lines().start);
        let is_open = |it: Node<'_>| {
            let says = |word: &str| line(it).split_whitespace().any(|own| own == word);
            (tables.exported.matches(line(it)) || says("protected")) && !says("final")
        };
        self.wrapper.is_some()
            && self.node.enclosing(Role::Class).is_some_and(is_open)
            && (is_open(self.node) || tables.has_ownership)
    }

    /// Whether other files may use it.
    pub fn is_offered(&self) -> bool {
        let (file, tables) = (self.node.file(), Tables::of(self.node.file().language()));
        let line = file.text().line(self.node.lines().start);
        // Python hides nothing, and a package's files see all of each other.
        tables.types_are_opt_in
            || tables.global_functions
            || tables.exported.matches(line)
            || line.trim_start().starts_with("pub(")
            || ["module.exports", "export {"].iter().any(|list| file.source().contains(list))
    }

    fn of(node: Node<'a>) -> Option<Self> {
        let (name, sort, value, wrapper) = if node.is(Role::Function) {
            let wrapper = Some(node)
                .filter(|it| it.lines().count() < 40)
                .and_then(Wrapper::with_steps)
                .filter(is_telling)?;
            (node.part(Part::Name)?, Sort::Helper, wrapper.body, Some(wrapper))
        } else if node.is(Role::Alias) {
            let (name, value) = (node.part(Part::Name)?, node.part(Part::Type)?);
            let is_plain =
                between(name, value).trim() == "=" && node.enclosing(Role::Class).is_none();
            (name, Sort::Alias, Some(value).filter(|it| is_plain && is_composite(*it))?, None)
        } else {
            let (name, value) =
                (node.part(Part::Target)?.as_a(Role::Name)?, node.part(Part::Value)?);
            // A borrowed table is searched as the table itself is.
            let value = Some(value.core()).filter(|it| is_table(*it)).unwrap_or(value);
            (name, sort_of_declared(node, name, value)?, value, None)
        };
        let inputs = wrapper.as_ref().map(Wrapper::input_uses).unwrap_or_default();
        let with_holes = |part: Node<'_>| {
            let holes = inputs.iter().filter(|name| part.contains(**name));
            let holes: Vec<Splice> = holes.map(|name| Splice::new(name.range(), HOLE)).collect();
            rewrite::preview(part, &holes).split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let shorthand = Shorthand {
            name: name.text().to_owned(),
            sort,
            home: node.file().path().to_owned(),
            spelled: with_holes(value),
            steps: wrapper.iter().flat_map(|it| &it.steps).map(|step| with_holes(*step)).collect(),
        };
        let is_short =
            wrapper.is_some() || value.lines().count() == 1 && value.text().len() <= MAX_CHARS;
        let is_own = !(wrapper.is_some() && LIBRARY_NAMES.contains(&name.text()));
        (is_short && is_own && !shorthand.anchor().is_empty() && !node.text().contains(HOLE))
            .then_some(Self { shorthand, node, value, wrapper })
    }
}

pub fn between<'a>(first: Node<'a>, second: Node<'a>) -> &'a str {
    first.file().source().get(first.range().end..second.range().start).unwrap_or_default()
}

fn is_composite(written_type: Node<'_>) -> bool {
    written_type.text().contains(['<', '[', '|', '(']) && !written_type.text().contains('{')
}

/// Whether a function says something that its callers would otherwise have to know. A getter or a
/// mere forwarder does not, and a decorator may make it do anything.
fn is_telling(wrapper: &Wrapper<'_>) -> bool {
    let Wrapper { function, steps, body, .. } = wrapper;
    let inside = |roles: &'static [Role]| wrapper.code().flat_map(move |part| part.having(roles));
    let mut decorators = decorators(*function)
        .into_iter()
        .chain(function.children().filter(|it| it.is(Role::Decorator)));
    let is_decorated =
        decorators.any(|it| !words::has_any(it.text(), &["inline", "must", "staticmethod"]));
    let is_free = function.within(Role::Class).or(function.part(Part::Owner)).is_none();
    let adds_something = !steps.is_empty()
        || inside(&[Role::Call]).count() > 1
        || inside(&[Role::Binary, Role::String, Role::Number, Role::Regex, Role::If])
            .next()
            .is_some()
        || inside(&[Role::Name]).any(Node::is_constant)
        || is_free;
    // Without an input it must be long enough not to be written by chance.
    let is_distinct = !wrapper.input_uses().is_empty()
        || is_free && (!steps.is_empty() || body.text().len() >= MIN_HELPER_CHARS);
    let first = steps.first().unwrap_or(body).lines().start;
    let is_remarked = function
        .find(Role::Comment)
        .any(|it| (first..=body.lines().end).contains(&it.lines().start));
    let name = function.name().unwrap_or_default();
    let shapes = [
        Role::Call,
        Role::Macro,
        Role::Binary,
        Role::Not,
        Role::Ternary,
        Role::String,
        Role::If,
        Role::Loop,
    ];
    (body.is_any(&shapes) || !steps.is_empty())
        && body.lines().end - first < MAX_HELPER_LINES
        && adds_something
        && !is_decorated
        && !is_remarked
        && !function.is_in_constructor()
        && inside(&[Role::String]).all(|it| it.lines().count() == 1)
        && is_distinct
        && !name.ends_with("__")
        && !["get ", "set "].iter().any(|accessor| function.text().starts_with(accessor))
        && inside(&[Role::Call]).all(|call| call.last_name() != name)
}

/// A literal, or what arithmetic, a tuple or one of a few pure calls makes of literals.
fn is_fixed(value: Node<'_>) -> bool {
    let is_pure = |callee: &str| {
        callee.starts_with("Duration::from_")
            || ["re.compile", "timedelta", "frozenset"].contains(&callee)
    };
    if let Some((left, _, right)) = value.sides() {
        [left, right]
            .iter()
            .all(|side| is_fixed(*side) || side.text().starts_with("time.") && side.is_place())
    } else if value.is(Role::Call) {
        is_pure(value.callee_text())
            && (value.arguments().into_iter().map(|it| it.part(Part::Value).unwrap_or(it)))
                .all(|it| is_fixed(it) || it.text().starts_with("re.") && it.is_place())
    } else if value.is(Role::Regex) {
        // These flags give it a position to remember.
        !value.text().rsplit('/').next().unwrap_or_default().contains(['g', 'y'])
    } else if value.is_any(&[Role::Paren, Role::List]) {
        value.text().starts_with('(') && value.text().len() > 2 && value.children().all(is_fixed)
    } else {
        value.is(Role::Number) || value.string_value().is_some()
    }
}

/// A list or set of literals. It could be changed, so it is written out only where it is searched.
pub fn is_table(value: Node<'_>) -> bool {
    let is_set = value.is(Role::Call) && ["Set", "set", "frozenset"].contains(&value.callee_text());
    let list = if is_set { value.only_argument() } else { Some(value) };
    !is_fixed(value)
        && list.is_some_and(|list| {
            list.is(Role::List) && list.children().count() > 1 && list.children().all(is_fixed)
        })
}

fn sort_of_declared(declaration: Node<'_>, name: Node<'_>, value: Node<'_>) -> Option<Sort> {
    let file = declaration.file();
    let head = file.text().line(declaration.lines().start).split(name.text()).next()?;
    let is_shouted = !name.text().contains(char::is_lowercase);
    let is_marked =
        words::has_any(head, &["const", "final"]) || declaration.kind().contains("const");
    // Where nothing marks a constant, its capitals and a single binding do.
    let is_bound_once =
        || head.is_empty() && Variable::of(name).and_then(Variable::value).is_some();
    // A pattern that is compiled once is a constant by any name.
    let is_built = value.is(Role::Call) && is_fixed(value);
    if !is_marked && !((name.is_constant() || is_built) && is_bound_once()) {
        return None;
    }
    let is_value = is_fixed(value)
        && value.string_value().is_none_or(|text| text.len() > 1)
        && !["0", "1", "2"].contains(&value.text());
    if declaration.enclosing(Role::Class).is_some() && !Tables::of(file.language()).implicit_self {
        None
    } else if is_value {
        (is_marked || is_shouted || is_built).then_some(Sort::Constant)
    } else if is_table(value) {
        let changers =
            ["add", "append", "clear", "delete", "extend", "pop", "push", "remove", "update"];
        let is_changed = |token: &Node<'_>| {
            token.method_called().is_some_and(|call| changers.contains(&call.last_name()))
        };
        let may_be_fixed = is_shouted || is_marked;
        (may_be_fixed && !tokens(file, name.text()).iter().any(is_changed))
            .then_some(Sort::Constant)
    } else if is_marked {
        let object =
            value.as_a(Role::Member).filter(|it| !it.is(Role::Path))?.part(Part::Object)?;
        // `const isArray = Array.isArray`
        (object.is(Role::Name) && object.is_constant() && !value.is_constant())
            .then_some(Sort::Helper)
    } else {
        let is_type = value.is_any(&[Role::Index, Role::Binary]) && !is_shouted;
        (is_type && is_composite(value)).then_some(Sort::Alias)
    }
}

impl Shorthand {
    /// The longest word of what it stands for: a file without it cannot spell it out.
    pub fn anchor(&self) -> &str {
        let words = self.spelled.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.max_by_key(|word| word.len()).unwrap_or_default()
    }

    /// Whether the same code could well be written without meaning this.
    pub fn is_commonplace(&self) -> bool {
        let digits = self.spelled.trim_end_matches(['0', '_', '.']).len();
        let is_number = self.spelled.chars().all(|c| c.is_ascii_digit() || "_.".contains(c));
        let is_word = self.anchor().len() + 2 == self.spelled.len()
            && self.anchor().chars().all(char::is_lowercase);
        match self.sort {
            Sort::Constant => is_number && digits < 3 || is_word || self.spelled.len() < 5,
            Sort::Helper => self.steps.is_empty() && self.spelled.len() < MIN_HELPER_CHARS,
            Sort::Alias => false,
        }
    }

    /// A place that writes it out, with the captures that word the violation.
    pub fn site(&self, bytes: Range<usize>, code: &str) -> Match {
        let is_brief = self.steps.is_empty() && code.len() <= 60 && !code.contains('\n');
        let subject = if is_brief { format!("`{code}`") } else { "This code".to_owned() };
        Match::at(bytes).with("CODE", &subject).with("NAME", &self.name)
    }

    /// The places that use it by name.
    pub fn uses<'a>(&self, file: &'a SourceFile) -> Vec<Node<'a>> {
        let is_use = |token: &Node<'_>| {
            let mut holders = token.and_ancestors().skip(1).take(1);
            !token.is(Role::Binding)
                && !holders.any(|it| it.part(Part::Name) == Some(*token))
                && !token.and_ancestors().any(|it| {
                    it.is_any(&[Role::Import, Role::Comment, Role::String])
                        || it.kind() == "export_clause"
                })
                && !Variable::of(*token).is_some_and(Variable::is_local)
        };
        tokens(file, &self.name).into_iter().filter(is_use).collect()
    }

    /// The places that write out what it stands for, other than definitions.
    pub fn spellings<'a>(&self, file: &'a SourceFile) -> Vec<Node<'a>> {
        let (anchor, mut found) = (self.anchor(), Vec::new());
        if anchor.is_empty() {
            return found;
        }
        for bytes in file.places_of(anchor) {
            let around = file.node_at(&bytes).and_ancestors();
            let mut near = around.take(MAX_DEPTH).take_while(|it| !it.is(Role::Comment));
            found.extend(near.find(|it| {
                is_spelled(*it, it.range(), &self.spelled) && self.follows_its_steps(*it)
            }));
        }
        found.dedup();
        found.retain(|node| !self.is_definition(*node) || self.is_copy(*node));
        found
    }

    fn follows_its_steps(&self, last: Node<'_>) -> bool {
        let mut statement = last.statement();
        self.steps.iter().rev().all(|step| {
            statement = statement.and_then(Node::previous_sibling);
            statement.is_some_and(|it| is_spelled(it, it.range(), step))
        })
    }

    /// Whether the code is that of a definition by the same name, in another file.
    pub fn is_copy(&self, node: Node<'_>) -> bool {
        let holder = node.function().or_else(|| node.wrapped().parent());
        let name = holder.and_then(|it| it.part(Part::Name).or(it.part(Part::Target)));
        node.file().path() != self.home && name.is_some_and(|it| it.text() == self.name)
    }

    fn is_definition(&self, node: Node<'_>) -> bool {
        let is_own_body = node.function().is_some_and(|it| it.name() == Some(&self.name));
        let names_it = node.enclosing(Role::Function).is_none()
            && node
                .wrapped()
                .held_as(Role::Declare, Part::Value)
                .or(node.held_as(Role::Alias, Part::Type))
                .is_some();
        // A literal in a type, an import or a key of a table is no use of a value.
        let is_no_value = self.sort == Sort::Constant
            && node
                .and_ancestors()
                .any(|it| it.is_any(&[Role::Type, Role::Import, Role::Decorator]));
        is_own_body || names_it || is_no_value || node.is_docstring()
    }
}

/// Whether these bytes of a node read as the pattern does, but for spaces and the style of quotes.
fn is_spelled(node: Node<'_>, bytes: Range<usize>, pattern: &str) -> bool {
    let (piece, after_hole) =
        pattern.split_once(HOLE).map_or((pattern, None), |(a, b)| (a, Some(b)));
    let file = node.file();
    let mut rest = file.source()[bytes.clone()].trim_start();
    let plain = |c: char| if c == '\'' { '"' } else { c };
    for wanted in piece.chars().filter(|c| !c.is_whitespace()) {
        match rest.strip_prefix(|c| plain(c) == plain(wanted)) {
            Some(shorter) => rest = shorter.trim_start(),
            None => return false,
        }
    }
    let Some(pattern) = after_hole else { return rest.is_empty() };
    let start = bytes.end - rest.len();
    let first = rest.chars().next().map(|c| file.node_at(&(start..start + c.len_utf8())));
    let arguments = first.into_iter().flat_map(Node::and_ancestors);
    arguments
        .take_while(|it| it.range().start == start && node.contains(*it))
        .any(|argument| is_spelled(node, argument.range().end..bytes.end, pattern))
}
