//! Code that is only safe because of something else: a lookup after a test, a release after an
//! acquisition.

use super::{Context, Test};
use crate::syntax::{Node, Part, Role};

impl<'a> Context<'a> {
    /// Something in `code`, which runs when `condition` is `known`, that fails otherwise, and how.
    pub fn protected_by(
        &self,
        condition: Node<'a>,
        known: bool,
        code: impl IntoIterator<Item = Node<'a>>,
    ) -> Option<(Node<'a>, String)> {
        let test = self.test(condition);
        let mut candidates = code
            .into_iter()
            .flat_map(|region| region.having(&[Role::Index, Role::Call, Role::Binary]));
        let is = |node: Option<Node<'a>>, place: Node<'a>| {
            node.is_some_and(|node| node.core().text() == place.text())
        };
        // Where a missing item is merely `undefined`, only a use of it fails.
        let fails = |lookup: Node<'a>| {
            lookup.held_as(Role::Assign, Part::Target).is_none()
                && (!self.tables.eager_async
                    || lookup
                        .held_as(Role::Member, Part::Object)
                        .is_some_and(|member| !member.text().contains("?.")))
        };
        let found = candidates.find_map(|node| {
            let divisor = node
                .sides()
                .filter(|(_, operator, _)| ["/", "//", "%"].contains(operator))
                .filter(|_| !self.tables.divides_by_zero)
                .map(|(_, _, divisor)| divisor.bare());
            let danger = match test {
                Some(
                    Test::HasItems { collection, holds } | Test::IsSet { value: collection, holds },
                ) if holds == known => {
                    let is_end = node
                        .part(Part::Index)
                        .is_some_and(|index| ["0", "-1"].contains(&index.text()));
                    let needs_item = self.tables.needs_an_item.has(node.last_name())
                        && (is(node.only_argument(), collection)
                            || is(node.receiver(), collection) && node.arguments().is_empty());
                    let divides =
                        is(divisor.and_then(|divisor| self.tables.length_of(divisor)), collection);
                    (is_end && is(node.part(Part::Object), collection) && fails(node)
                        || needs_item
                        || divides)
                        .then(|| "fails, as there is no item".to_owned())
                }
                Some(Test::Contains { collection, key, holds }) if holds == known => {
                    let is_lookup = node.is(Role::Index)
                        && is(node.part(Part::Object), collection)
                        && is(node.part(Part::Index), key)
                        && fails(node);
                    is_lookup.then(|| "fails on the missing key".to_owned())
                }
                _ => condition.bare().sides().and_then(|(value, operator, zero)| {
                    let excludes_zero = ["!=", "!==", ">"].contains(&operator) == known
                        && operator != ">="
                        && operator != "<";
                    (zero.text() == "0" && excludes_zero && is(divisor, value))
                        .then(|| "divides by zero and fails".to_owned())
                }),
            };
            let overstep = || {
                self.oversteps(condition, known, node)
                    .filter(|_| node.is(Role::Call) || fails(node))
            };
            Some((node, danger.or_else(overstep)?))
        });
        // A handler, or a nearer test of the same thing, would still cover it.
        let is_covered = |node: Node<'a>| {
            let tests = node.and_ancestors().take_while(|outer| !outer.contains(condition));
            node.within(Role::Try).is_some()
                || self.is_quiet(node)
                || tests.into_iter().any(|outer| {
                    outer.is_any(&[Role::If, Role::Ternary, Role::Loop, Role::Function])
                })
        };
        found.filter(|&(node, _)| !is_covered(node))
    }

    /// For a call that releases a resource: the call that acquired it, what follows if it is never
    /// released, and the variable that holds it.
    pub fn acquisition(&self, release: Node<'a>) -> Option<(Node<'a>, &'static str, Node<'a>)> {
        // Where plain functions take and release things, a shared argument alone shows no pairing.
        if self.tables.global_functions {
            let held = self.held(release, release).filter(|held| held.other_releases.is_empty())?;
            let ends_program = release.function_name() == "main"
                || release
                    .following()
                    .any(|later| self.tables.is_failure(later.effect()) && !later.is(Role::Return));
            return (!ends_program).then_some((held.acquisition, held.effect, held.place));
        }
        let arguments = release.arguments();
        let held = arguments
            .iter()
            .rev()
            .copied()
            .find(|argument| argument.is_place())
            .or(release.receiver())?;
        let scope = release
            .enclosing(Role::Class)
            .filter(|_| held.is(Role::Member))
            .unwrap_or(release.unit());
        self.tables
            .resources
            .iter()
            .filter(|resource| resource.is_released_by(release.last_name()))
            .find_map(|resource| {
                let acquires = |call: &Node<'a>| {
                    let is_stored =
                        call.destination().is_some_and(|target| target.text() == held.text());
                    let is_mirrored = call.receiver().map(Node::text)
                        == release.receiver().map(Node::text)
                        && call.mentions(held.text());
                    resource.acquire.matches(call.callee_text())
                        && (is_stored || is_mirrored)
                        && call.within(Role::With).is_none_or(|with| {
                            !with.parts(Part::Subject).any(|subject| subject.contains(*call))
                        })
                };
                Some((scope.find(Role::Call).find(acquires)?, resource.effect.as_str(), held))
            })
    }
}
