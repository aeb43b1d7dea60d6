//! Thin functions: those whose body could be written in place of a call.

use super::{Tables, Variable, rewrite};
use crate::edit::Splice;
use crate::syntax::{Node, Part, Role};

pub struct Wrapper<'a> {
    pub function: Node<'a>,
    /// The statements before the last.
    pub steps: Vec<Node<'a>>,
    /// The last statement, or what it returns.
    pub body: Node<'a>,
    /// Without the receiver.
    pub parameters: Vec<Node<'a>>,
}

impl<'a> Wrapper<'a> {
    /// A function that returns only at its end.
    pub fn with_steps(function: Node<'a>) -> Option<Self> {
        let mut steps = function.as_a(Role::Function)?.body(Part::Body);
        steps.retain(|statement| !statement.effect().is_docstring());
        let last = steps.pop()?.effect();
        let body = if last.is(Role::Return) { last.part(Part::Value)? } else { last }.bare();
        let list = function.part(Part::Parameters)?;
        let parameters = list.children().filter(|it| !it.is(Role::Receiver)).collect();
        let wrapper = Self { function, steps, body, parameters };
        let leaves = [Role::Yield, Role::Propagate, Role::Await, Role::Defer, Role::Jump];
        let is_straight = wrapper.code().all(|part| {
            part.having(&leaves).next().is_none() && part.own(Role::Return).next().is_none()
        });
        (is_straight && !function.is(Role::Async)).then_some(wrapper)
    }

    pub fn code(&self) -> impl Iterator<Item = Node<'a>> + use<'a, '_> {
        self.steps.iter().copied().chain([self.body])
    }

    /// The names that the code takes from its file.
    pub fn free_names(&self) -> Vec<Node<'a>> {
        let is_free = |name: &Node<'a>| {
            Variable::of(*name).is_some_and(|it| !self.function.contains(it.scope))
        };
        self.names().filter(|name| is_free(name) && !self.is_receiver(*name)).collect()
    }

    /// Where the code names a parameter, or the object of which it is a method.
    pub fn input_uses(&self) -> Vec<Node<'a>> {
        let is_parameter =
            |name: Node<'_>| self.parameters.iter().any(|it| it.name() == Some(name.text()));
        self.names().filter(|name| self.is_receiver(*name) || is_parameter(*name)).collect()
    }

    /// The last statement with a call's arguments in place of the parameters.
    pub fn inlined(&self, call: Node<'_>) -> Option<String> {
        let mut splices = self.substitutions(call)?;
        splices.retain(|splice| splice.start >= self.body.range().start);
        Some(rewrite::preview(self.body, &splices))
    }

    /// What puts a call's arguments in place of the parameters. `None` if one would then be
    /// evaluated at another time, or is not given by position.
    pub fn substitutions(&self, call: Node<'_>) -> Option<Vec<Splice>> {
        let arguments = call.arguments();
        let is_odd = |it: &Node<'_>| it.is_any(&[Role::Keyword, Role::Spread, Role::Variadic]);
        let mut bound = self.code().flat_map(|part| part.find(Role::Binding));
        if arguments.len() != self.parameters.len()
            || arguments.iter().any(is_odd)
            || self.parameters.iter().any(is_odd)
            || bound.any(|name| call.mentions(name.text()))
        {
            return None;
        }
        let mut splices = Vec::new();
        for used in self.names().filter(|name| self.is_receiver(*name)) {
            let receiver = call.receiver().filter(|it| it.is_place())?;
            splices.push(Splice::new(used.range(), receiver.text()));
        }
        for (parameter, argument) in self.parameters.iter().zip(arguments) {
            let name = parameter.part(Part::Name)?.as_a(Role::Name)?;
            // One that the body sets again is a variable of its own.
            Variable::of(name)?.declaration().filter(|it| !it.text().starts_with("mut "))?;
            let uses: Vec<_> = self.names().filter(|it| it.text() == name.text()).collect();
            (!uses.is_empty() && self.keeps_its_value(argument, uses.len())).then_some(())?;
            for used in uses {
                splices.push(Splice::new(used.range(), in_place_of(used, argument)?));
            }
        }
        Some(splices)
    }

    fn keeps_its_value(&self, argument: Node<'_>, uses: usize) -> bool {
        let has = |roles: &[Role]| self.code().any(|part| part.having(roles).next().is_some());
        let value =
            argument.as_a(Role::Borrow).and_then(|it| it.part(Part::Value)).unwrap_or(argument);
        if value.is(Role::Name) || value.is_literal() {
            return true;
        }
        let runs_once_and_first = uses == 1
            && self.steps.is_empty()
            && !has(&[Role::Function, Role::Ternary, Role::Block, Role::Comprehension])
            && (argument.find(Role::Call).next().is_none()
                || self.parameters.len() == 1 && !self.body.is_and() && !self.body.is_or());
        runs_once_and_first || value.is_place() && !has(&[Role::Assign, Role::Update])
    }

    fn names(&self) -> impl Iterator<Item = Node<'a>> + use<'a, '_> {
        self.code().flat_map(|part| part.find(Role::Name))
    }

    fn is_receiver(&self, name: Node<'_>) -> bool {
        let declared = self.function.find(Role::Receiver).next().map(Node::text);
        let self_names = &Tables::of(name.file().language()).self_names;
        Some(name.text()) == declared || self_names.has(name.text()) && !name.is_constant()
    }
}

/// The argument as it is to be written at one use of its parameter.
fn in_place_of<'t>(used: Node<'_>, argument: Node<'t>) -> Option<&'t str> {
    let is_in_text = used.is(Role::Pair) || used.within(Role::String).is_some();
    let is_object = used.held_as(Role::Member, Part::Object).is_some();
    if is_in_text {
        (used.text() == argument.text()).then(|| argument.text())
    } else if argument.is(Role::Borrow) && is_object {
        argument.part(Part::Value).filter(|it| it.is_place()).map(Node::text)
    } else {
        let binds_tightly = argument.is_place()
            || argument.is_any(&[Role::Call, Role::Index, Role::String])
            || argument.is_literal() && !is_object;
        (binds_tightly || used.passed_to().is_some()).then(|| argument.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{Language, SourceFile};

    fn inlined(call: &str) -> Option<String> {
        let text = format!("def span(a, b):\n    \"Doc.\"\n    return max(a, 0) + b * b\n{call}\n");
        let file = SourceFile::parse(Language::of_path("a.py")?, "a.py", text)?;
        let wrapper = Wrapper::with_steps(file.root().find(Role::Function).next()?).unwrap();
        assert_eq!(wrapper.free_names().iter().map(|it| it.text()).collect::<Vec<_>>(), ["max"]);
        wrapper.inlined(file.root().children().last()?.effect())
    }

    #[test]
    fn a_call_is_inlined_only_where_its_arguments_keep_their_meaning() {
        assert_eq!(inlined("span(x - 1, y.z)").unwrap(), "max(x - 1, 0) + y.z * y.z");
        for call in ["span(x, f())", "span(x, y + 1)", "span(x)", "span(x, b=y)"] {
            assert_eq!(inlined(call), None, "{call}");
        }
    }
}
