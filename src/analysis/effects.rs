//! What code does to data: changes it, copies it, or derives a value of the same type.

use super::{Context, Kind, Variable};
use crate::syntax::{Node, Part, Role};

impl<'a> Context<'a> {
    /// The place that an assignment, update or mutating call changes.
    pub fn changed_by(&self, node: Node<'a>) -> Option<Node<'a>> {
        if node.is(Role::Call) {
            return node.receiver().filter(|_| self.tables.mutates(node.last_name()));
        }
        let target =
            node.part(Part::Target).filter(|_| node.is_any(&[Role::Assign, Role::Update]))?;
        Some(target.as_a(Role::Index).and_then(|index| index.part(Part::Object)).unwrap_or(target))
    }

    /// The assignments, updates and calls in `region` that change `place`.
    pub fn changes_to(&self, place: &'a str, region: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let cx = *self;
        region
            .descendants()
            .filter(move |&node| cx.changed_by(node).is_some_and(|changed| changed.text() == place))
    }

    /// Whether the change leaves the same object in place, so that its other holders see it.
    pub fn is_in_place(&self, change: Node<'a>) -> bool {
        change.is(Role::Call)
            || change.part(Part::Target).is_some_and(|target| target.is(Role::Index))
    }

    /// Whether the place is a field of the object itself, or a variable of the file.
    pub fn is_shared_state(&self, place: Node<'a>) -> bool {
        match place.part(Part::Object) {
            Some(owner) => place.is(Role::Member) && self.tables.self_names.has(owner.text()),
            None => Variable::of(place)
                .is_some_and(|variable| !variable.is_local() && variable.origin().is_some()),
        }
    }

    /// A change in `body` to shared state that `body` also reads, and that state.
    pub fn compound_change(&self, body: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
        body.descendants().find_map(|change| {
            let state = self.changed_by(change).filter(|&state| self.is_shared_state(state))?;
            let uses = body.descendants().filter(|it| it.is_place() && it.text() == state.text());
            (change.is(Role::Update) || uses.count() > 1).then_some((change, state))
        })
    }

    /// The collection of which this expression makes a shallow copy, and whether that is sure to
    /// have the original's type.
    pub fn copied(&self, node: Node<'a>) -> Option<(Node<'a>, bool)> {
        let is_mutable = |source: Node<'a>| {
            !self.type_of(source).is_some_and(|declared| {
                super::words::has_any(&declared, &["readonly", "sequence", "mapping"])
            })
        };
        let is_like =
            |source: Node<'a>, kind| self.kind_of(source) == Some(kind) && is_mutable(source);
        if node.is_any(&[Role::List, Role::Record]) {
            let mut items = node.children();
            let source = items
                .next()?
                .as_a(Role::Spread)
                .filter(|_| items.next().is_none())?
                .children()
                .next()?;
            return Some((
                source,
                is_like(source, if node.is(Role::List) { Kind::List } else { Kind::Map }),
            ));
        }
        let name = node.as_a(Role::Call)?.last_name();
        if self.tables.copying_methods.has(name) && node.arguments().is_empty() {
            // `os.environ.copy()` gives a plain dictionary, which a declared variable may insist on.
            let is_declared = node.destination().and_then(Variable::of).is_some_and(|variable| {
                variable.bindings().count() > 1
                    || variable.origin().is_some_and(|origin| origin.part(Part::Type).is_some())
            });
            return node.receiver().map(|source| {
                (source, is_mutable(source) && (!is_declared || self.type_of(source).is_some()))
            });
        }
        let source = node.only_argument()?;
        if self.tables.converting_functions.has(node.callee_text()) {
            return Some((
                source,
                is_mutable(source)
                    && self.type_of(source).is_some_and(|declared| {
                        declared.to_lowercase().starts_with(name)
                            && !self.tables.is_optional(&declared)
                    }),
            ));
        }
        self.tables.copying_functions.has(name).then_some((source, true))
    }

    /// The place from which this expression derives a different value of the same type.
    pub fn refined(&self, node: Node<'a>) -> Option<Node<'a>> {
        let node = node.bare();
        let kind = |place| self.kind_of(place);
        let source = if node.is(Role::Comprehension) {
            let is_filter = node.part(Part::Value)?.is(Role::Name)
                && !self.narrows_items(node.part(Part::Condition)?);
            node.part(Part::Iterable).filter(|&items| {
                is_filter
                    && node.parts(Part::Iterable).count() == 1
                    && kind(items) == Some(Kind::List)
            })?
        } else if node.is(Role::Index) {
            node.part(Part::Index)?
                .as_a(Role::Range)
                .filter(|range| range.text() != ":" && !self.tables.has_ownership)?;
            node.part(Part::Object)?
        } else if let Some((left, operator, _)) = node.sides() {
            Some(left).filter(|_| {
                matches!(
                    (operator, kind(left)),
                    ("+" | "-", Some(Kind::Number)) | ("/", Some(Kind::Path))
                )
            })?
        } else if node.is(Role::Record) {
            let mut items = node.children();
            let source = items
                .next()?
                .as_a(Role::Spread)
                .filter(|_| items.next().is_some())?
                .children()
                .next()?;
            Some(source).filter(|_| self.tables.loose_keys && kind(source) == Some(Kind::Map))?
        } else {
            self.refined_by_call(node)?
        };
        if source.is_place() {
            Some(source).filter(|source| !source.is_constant())
        } else {
            self.refined(source)
        }
    }

    fn refined_by_call(&self, node: Node<'a>) -> Option<Node<'a>> {
        let call = node.core().as_a(Role::Call)?;
        let (name, arguments) = (call.last_name(), call.arguments());
        let is_module = |receiver: &Node<'a>| {
            Variable::of(*receiver).is_some_and(|variable| variable.bindings().next().is_none())
        };
        let receiver = call
            .receiver()
            .filter(|receiver| !is_module(receiver) && !receiver.text().contains("?."));
        if self.tables.refining_functions.matches(call.callee_text()) {
            return arguments.first().copied();
        }
        if self.tables.path_joins.has(call.callee_text()) {
            return arguments.first().copied().filter(|_| arguments.len() > 1);
        }
        if let Some(receiver) = receiver.filter(|_| {
            node == call && self.tables.refiners.has(name) && !call.callee_text().contains("?.")
        }) {
            let keeps_type = !self.tables.has_ownership
                || self.type_of(receiver).is_some_and(|declared| {
                    declared == self.tables.text_type || self.tables.kind(&declared) == Kind::Number
                });
            let is_copy = arguments.is_empty() && self.tables.copying_methods.has(name);
            return (keeps_type
                && !is_copy
                && !arguments.iter().any(|&test| self.narrows_items(test)))
            .then_some(receiver);
        }
        // A function of the project that takes and returns the same plain type.
        let callee = self.callee(call)?.item;
        let declared = callee.slots.first()?.declared.as_ref()?;
        let is_refiner = super::words::has_any(
            name,
            &[
                "normalize",
                "normalise",
                "sanitize",
                "escape",
                "filter",
                "clean",
                "strip",
                "resolve",
                "encode",
                "decode",
                "redact",
                "expand",
            ],
        );
        let same = self.type_of(node).as_ref() == Some(declared)
            && self.type_of(*arguments.first()?).as_ref() == Some(declared);
        (is_refiner && same && (!self.tables.has_ownership || declared.starts_with('&')))
            .then(|| arguments[0])
    }

    /// Whether a filter's test may also change the type of the items that pass.
    pub fn narrows_items(&self, test: Node<'a>) -> bool {
        let is_narrowing = |node: Node<'a>| {
            node.is_any(&[Role::Null, Role::Match])
                || self.tables.narrowing_calls.matches(node.callee_text())
        };
        test.descendants().any(is_narrowing)
            || test.part(Part::Returns).is_some()
            || (test.is(Role::Name)
                && Variable::of(test).is_some_and(|variable| !variable.is_local()))
    }

    /// Whether using this place takes it away from later code.
    pub fn consumes(&self, place: Node<'a>) -> bool {
        let is_copy = || {
            self.type_of(place).is_some_and(|declared| {
                (declared.starts_with('&') && !declared.starts_with("&mut"))
                    || matches!(self.tables.kind(&declared), Kind::Number | Kind::Bool)
            })
        };
        let is_lent = match place.method_called() {
            Some(call) => {
                !call.last_name().starts_with("into")
                    && !call.last_name().starts_with("unwrap")
                    && !["map", "and_then", "build"].contains(&call.last_name())
            }
            None => place
                .parent()
                .is_some_and(|parent| parent.is_any(&[Role::Borrow, Role::Member, Role::Index])),
        };
        self.tables.has_ownership && !is_lent && !is_copy()
    }
}
