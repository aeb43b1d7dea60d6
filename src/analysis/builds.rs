//! Whether an edit would get past a strict compiler, as far as block scopes can tell.

use super::{Context, Tables};
use crate::edit::Splice;
use crate::syntax::{Node, Part, Role};

impl Context<'_> {
    /// Whether the splices, which edit the function around `node`, add none of the faults that the
    /// language's compiler or formatter rejects.
    pub fn still_builds(&self, node: Node<'_>, splices: &[Splice]) -> bool {
        let is_wordless = |splice: &Splice| {
            let old = &self.file.source()[splice.range()];
            !old.contains(char::is_alphabetic) && !splice.text.contains(char::is_alphabetic)
        };
        if self.tables.warns_of_dead_code
            && splices.iter().any(|it| {
                self.is_getters_field(it)
                    || self.calls_missing_method(it)
                    || splices.len() == 1 && self.is_last_use(self.file.node_at(&it.range()), it)
            })
        {
            return false;
        }
        if !self.tables.block_scoped || splices.iter().all(is_wordless) {
            return true;
        }
        let mut splices = splices.to_vec();
        splices.sort_by_key(|splice| splice.start);
        let Some(edited) = self.file.edited(&splices) else { return false };
        let old = node.unit();
        let start = crate::edit::moved(old.range().start, &splices);
        let is_whole = old == self.file.root();
        let new = if is_whole { edited.root() } else { edited.node_at(&(start..start + 1)).unit() };
        faults(new).iter().zip(faults(old)).all(|(now, before)| *now <= before)
            && !(self.tables.unused_imports_fail && loses_package(old, new))
            && !(self.tables.aligns_pairs && splices.iter().any(|it| self.drops_widest_key(it)))
    }

    /// A type of the project's own that has `is_none` need not have `is_some`.
    fn calls_missing_method(&self, splice: &Splice) -> bool {
        let method = self.file.node_at(&splice.range());
        let is_defined =
            |name: &str| !self.project.functions(self.file.language(), name).is_empty();
        self.tables.opposite_test(method.text()) == Some(&splice.text)
            && is_defined(method.text())
            && !is_defined(&splice.text)
    }

    /// clippy reports a getter that returns another field than the one it is named after.
    fn is_getters_field(&self, splice: &Splice) -> bool {
        let field = self.file.node_at(&splice.range());
        field.held_as(Role::Member, Part::Property).is_some_and(|member| {
            member.part(Part::Object).is_some_and(|it| self.tables.self_names.has(it.text()))
                && member.as_statement().is_some()
                && member.function_name().trim_end_matches("_mut") == field.text()
        })
    }

    fn drops_widest_key(&self, splice: &Splice) -> bool {
        let width = |pair: Node<'_>| pair.part(Part::Key).map_or(0, |key| key.text().len());
        let record = self.file.node_at(&splice.range()).as_a(Role::Record);
        let pairs = record.into_iter().flat_map(Node::children);
        let (gone, kept): (Vec<_>, Vec<_>) =
            pairs.partition(|pair| splice.range().contains(&pair.range().start));
        gone.into_iter().map(width).max() > kept.into_iter().map(width).max()
    }
}

/// How many variables are unused, undeclared or declared twice, and how many statements are
/// unreachable or declare nothing.
fn faults(unit: Node<'_>) -> [usize; 5] {
    let is_variable = |name: &Node<'_>| name.text() != "_";
    let bindings: Vec<_> = unit
        .find(Role::Binding)
        .filter(is_variable)
        .map(|name| (name, name.block_scope()))
        .collect();
    // The variable that a name means, as the first binding in the innermost scope.
    let meant = |name: Node<'_>| {
        let visible = bindings.iter().enumerate().filter(|(_, (binding, scope))| {
            binding.text() == name.text() && scope.contains(name) && !is_before(name, *binding)
        });
        visible.rev().max_by_key(|(_, (_, scope))| scope.range().start).map(|(at, _)| at)
    };
    let (mut is_read, mut undeclared) = (vec![false; bindings.len()], 0);
    for name in unit.find(Role::Name).filter(is_variable).filter(|name| !name.is(Role::Binding)) {
        let is_written = name.and_ancestors().take(2).any(|target| {
            !target.is_any(&[Role::Member, Role::Index])
                && target.held_as(Role::Assign, Part::Target).is_some()
        });
        match meant(name) {
            Some(at) => is_read[at] |= !is_written,
            None => {
                let is_bound = bindings.iter().any(|(binding, _)| binding.text() == name.text());
                undeclared += usize::from(is_bound || is_written)
            }
        }
    }
    let earlier = |at: usize| {
        let (name, scope) = bindings[at];
        bindings[..at]
            .iter()
            .filter(move |(other, outer)| other.text() == name.text() && outer.contains(scope))
    };
    let is_new = |&at: &usize| earlier(at).all(|(_, scope)| *scope != bindings[at].1);
    let unused = (0..bindings.len()).filter(is_new).filter(|&at| !is_read[at]).count();
    let doubled = (0..bindings.len()).filter(|&at| earlier(at).next().is_some()).count();
    let declares_nothing = |target: &Node<'_>| {
        !(0..bindings.len()).filter(is_new).any(|at| target.contains(bindings[at].0))
    };
    let targets = unit.find(Role::Declare).filter_map(|declared| declared.part(Part::Target));
    let exits = unit.having(&[Role::Return, Role::Throw, Role::Break, Role::Continue]);
    let unreachable =
        exits.filter(|exit| exit.as_statement().is_some() && exit.following().next().is_some());
    // Go lets a name be declared again, in an inner block or beside a new one.
    let doubled = if Tables::of(unit.file().language()).unused_imports_fail { 0 } else { doubled };
    [unused, undeclared, doubled, targets.filter(declares_nothing).count(), unreachable.count()]
}

/// Whether the name stands before the binding takes effect, as in that binding's own value.
fn is_before(name: Node<'_>, binding: Node<'_>) -> bool {
    let declaration = binding.and_ancestors().take(3).find(|outer| outer.is(Role::Declare));
    name.precedes(binding) || declaration.is_some_and(|declaration| declaration.contains(name))
}

/// Whether the edit takes away a use of a package that the file hardly uses otherwise. One use
/// is not enough, as another bug in the file might take that.
fn loses_package(old: Node<'_>, new: Node<'_>) -> bool {
    let uses = |region: Node<'_>, name: &str| {
        region.find(Role::Name).filter(|other| other.text() == name).count()
    };
    let owners = old
        .find(Role::Name)
        .filter(|name| old.file().source()[name.range().end..].starts_with('.'));
    owners.filter(|name| uses(new, name.text()) < uses(old, name.text())).any(|name| {
        let quoted = format!("{}\"", name.text());
        let root = new.file().root();
        let is_imported = root
            .find(Role::Import)
            .any(|import| import.mentions(name.text()) || import.text().contains(&quoted));
        is_imported && uses(root, name.text()) < 2
    })
}

impl Node<'_> {
    /// The code in which this binding can be seen.
    fn block_scope(self) -> Self {
        let scopes =
            [Role::Block, Role::Function, Role::Loop, Role::Arm, Role::Catch, Role::Switch];
        let holds = |outer: &Self| {
            outer.is_any(&scopes)
                || outer.part(Part::Setup).is_some_and(|setup| setup.contains(self))
                || (outer.is(Role::With) && outer.part(Part::Body).is_some())
        };
        self.and_ancestors().find(holds).unwrap_or(self)
    }
}
