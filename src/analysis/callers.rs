//! Uses across files: who calls a function, where a field is written, and whether code is reached.
//!
//! A name is resolved by imports, by its receiver's type, or by being unique. `None` means unknown.

use super::{Context, Variable, words};
use crate::syntax::{Node, Part, Role, SourceFile};

/// A word that more files hold is too common to resolve, and too dear to parse them all for.
const MAX_FILES: usize = 24;
/// How many callers deep to look for a way into a function.
const MAX_DEPTH: u8 = 3;

pub struct Callers<'a> {
    /// The calls that are sure to mean the function.
    pub calls: Vec<Node<'a>>,
    /// Whether nothing else in the project's runtime code may mean it.
    pub is_complete: bool,
}

impl<'a> Context<'a> {
    /// The context of the file that holds a node.
    pub fn at(&self, node: Node<'a>) -> Self {
        Self { pr: self.pr, ..Self::new(node.file(), self.project) }
    }

    /// Every token of runtime code that spells a name.
    pub fn mentions(&self, name: &str) -> Option<Vec<Node<'a>>> {
        let paths = self.project.paths_holding(self.file.language(), name);
        if paths.len() > MAX_FILES || name.is_empty() {
            return None;
        }
        let files = paths.into_iter().filter_map(|path| self.source(path));
        Some(files.flat_map(|file| tokens_spelling(file, name)).collect())
    }

    /// The function that a call means.
    pub fn definition(&self, call: Node<'a>) -> Option<Node<'a>> {
        let found = self.at(call).callee(call)?;
        self.function_at(found.path, &found.item.name, found.item.header.start)
    }

    pub fn callers(&self, function: Node<'a>) -> Option<Callers<'a>> {
        let name = function.name()?;
        let is_unique = self.project.functions(self.file.language(), name).len() == 1;
        let mut callers = Callers { calls: Vec::new(), is_complete: true };
        for mention in self.mentions(name)?.into_iter().filter(|&it| is_use(it)) {
            let call = call_through(mention);
            match call.and_then(|call| self.means(call, function, is_unique)) {
                Some(true) => callers.calls.extend(call),
                Some(false) => {}
                None => callers.is_complete = false,
            }
        }
        Some(callers)
    }

    /// The assignments, updates and mutating calls of every field with this name.
    pub fn writes(&self, field: &str) -> Option<Vec<Node<'a>>> {
        let write = |mention: Node<'a>| {
            let member = mention.held_as(Role::Member, Part::Property).or_else(|| {
                let variable = Variable::of(mention).filter(|_| self.tables.implicit_self)?;
                (!variable.is_local()).then_some(mention)
            })?;
            let target = member.held_as(Role::Index, Part::Object).unwrap_or(member);
            (target.held_as(Role::Assign, Part::Target))
                .or(target.held_as(Role::Update, Part::Target))
                .or(member.method_called().filter(|call| self.tables.mutates(call.last_name())))
        };
        Some(self.mentions(field)?.into_iter().filter_map(write).collect())
    }

    /// Whether the project's runtime code leads to a function. Unknown for one that it never calls
    /// but that a user, a framework or the language may.
    pub fn is_reached(&self, function: Node<'a>) -> Option<bool> {
        self.reaches(function, MAX_DEPTH)
    }

    fn reaches(&self, function: Node<'a>, depth: u8) -> Option<bool> {
        let Callers { calls, is_complete } = self.callers(function)?;
        let outer = |call: &Node<'a>| call.function().filter(|it| it.name().is_some());
        let is_live = |caller: Option<Node<'a>>| {
            caller.is_none_or(|caller| {
                caller != function
                    && (depth == 0
                        || self.is_open(caller)
                        || self.reaches(caller, depth - 1) != Some(false))
            })
        };
        if calls.iter().map(outer).any(is_live) {
            return Some(true);
        }
        (is_complete && !self.is_open(function)).then_some(false)
    }

    /// Whether something that no search can see may call the function.
    fn is_open(&self, function: Node<'a>) -> bool {
        let Some(name) = function.part(Part::Name) else { return true };
        let line = |node: Node<'a>| node.file().text().line(node.lines().start);
        let is_decorated = function.previous_sibling().is_some_and(|it| it.is(Role::Decorator))
            || function.children().any(|it| it.is(Role::Decorator));
        // A method may stand in for one of a base class or a trait.
        let may_override = function.within(Role::Class).is_some_and(|class| {
            let header = line(class).trim_end().trim_end_matches([':', '{']);
            header.contains(['(', ':'])
                || words::has_any(header, &["for", "trait", "extends", "implements"])
        });
        is_decorated
            || may_override
            || ["main", "init"].contains(&name.text())
            || name.text().ends_with("__")
            || function.is_in_constructor()
            || self.tables.exported.matches(line(name))
    }

    /// Whether a call that spells the function's name means it.
    fn means(&self, call: Node<'a>, function: Node<'a>, is_unique: bool) -> Option<bool> {
        if let Some(found) = self.at(call).callee(call) {
            return Some(
                found.path == function.file().path()
                    && found.item.header.start == function.lines().start,
            );
        }
        let is_method = function.within(Role::Class).or(function.part(Part::Owner)).is_some();
        let name = function.name()?;
        if let Some(object) = call.part(Part::Callee)?.part(Part::Object) {
            // A name of one word may well be some library's too.
            let is_telling =
                words::split(name).len() > 1 || self.tables.self_names.has(object.text());
            return (is_unique && is_method && is_telling).then_some(true);
        }
        let stem = function.file().path().rsplit('/').next()?.split('.').next()?;
        let mut imports = call.file().root().find(Role::Import);
        let names_its_file = |import: Node<'_>| words::echoes(import.text(), stem);
        (!is_method && imports.any(|it| it.mentions(name) && names_its_file(it))).then_some(true)
    }

    fn source(&self, path: &str) -> Option<&'a SourceFile> {
        if path == self.file.path() { Some(self.file) } else { self.project.source(path) }
    }

    fn function_at(&self, path: &str, name: &str, line: u32) -> Option<Node<'a>> {
        let mut functions = self.source(path)?.root().find(Role::Function);
        functions.find(|function| function.name() == Some(name) && function.lines().start == line)
    }
}

fn tokens_spelling<'a>(file: &'a SourceFile, name: &str) -> Vec<Node<'a>> {
    let is_live = |token: &Node<'_>| {
        !token.and_ancestors().any(|outer| outer.is_any(&[Role::Comment, Role::Inert]))
    };
    file.spelling(name).into_iter().filter(is_live).collect()
}

/// The call of which this token names the callee.
fn call_through(token: Node<'_>) -> Option<Node<'_>> {
    let mut outer = token.and_ancestors().skip(1).take(2);
    outer.find(|call| call.is(Role::Call) && call.callee_token() == Some(token))
}

/// Whether a token may refer to a function, rather than define, import or merely resemble one.
fn is_use(token: Node<'_>) -> bool {
    let defines = token.is(Role::Binding)
        || token.and_ancestors().skip(1).take(2).any(|outer| outer.part(Part::Name) == Some(token));
    // An import under another name hides the calls.
    let is_plain_import = token.enclosing(Role::Import).is_some_and(|import| {
        !import.text().starts_with("pub") && !import.mentions(&format!("{} as", token.text()))
    });
    let is_parameter = || Variable::of(token).and_then(Variable::parameter).is_some();
    !defines && !is_plain_import && !is_parameter()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Project;
    use crate::syntax::Language;

    const CART: &str = "def _total(items):\n    return sum(items)\n\ndef _unused():\n    return _only_by_unused()\n\n\
        def _only_by_unused():\n    return 1\n\ndef offered():\n    return 2\n\ndef _passed():\n    return 3\n\n\
        class Cart:\n    def add_item(self, item):\n        self.items.append(item)\n        return _total(self.items)\n";
    const SHOP: &str = "from cart import _total, _passed\n\ndef buy(cart, _unused):\n    cart.items = []\n    \
        cart.add_item(_passed)\n    _unused()\n    return _total(cart.items)  # _total\n";

    fn with_cart(check: impl for<'a> Fn(Context<'a>, &dyn Fn(&str) -> Node<'a>)) {
        let parse = |(path, text): (&str, &str)| {
            SourceFile::parse(Language::of_path(path).unwrap(), path, text.to_owned()).unwrap()
        };
        let files = [("cart.py", CART), ("shop.py", SHOP)].map(parse);
        let project = Project::of_files(&files);
        let cx = Context::new(&files[0], &project);
        let functions = || files[0].root().find(Role::Function);
        check(cx, &|name| functions().find(|it| it.name() == Some(name)).unwrap());
    }

    fn places(nodes: &[Node<'_>]) -> Vec<String> {
        nodes.iter().map(|it| format!("{}:{}", it.file().path(), it.lines().start)).collect()
    }

    #[test]
    fn callers_are_found_by_import_and_by_a_unique_name() {
        with_cart(|cx, function| {
            let total = cx.callers(function("_total")).unwrap();
            assert_eq!(places(&total.calls), ["cart.py:19", "shop.py:7"]);
            assert!(total.is_complete);
            assert_eq!(cx.definition(total.calls[1]), Some(function("_total")));
            assert_eq!(places(&cx.callers(function("add_item")).unwrap().calls), ["shop.py:5"]);
            assert!(!cx.callers(function("_passed")).unwrap().is_complete);
        });
    }

    #[test]
    fn only_what_nothing_can_call_is_unreached() {
        with_cart(|cx, function| {
            let names = ["_total", "_unused", "_only_by_unused", "offered", "_passed"];
            let reached = names.map(|name| cx.is_reached(function(name)));
            assert_eq!(reached, [Some(true), Some(false), Some(false), None, None]);
        });
    }

    #[test]
    fn a_field_is_written_by_assignment_and_by_mutation() {
        with_cart(|cx, _| {
            assert_eq!(places(&cx.writes("items").unwrap()), ["cart.py:18", "shop.py:4"]);
        });
    }
}
