//! Thin functions: those whose body is one expression, which could be written in place of a call.

use super::{Tables, Variable, rewrite};
use crate::edit::Splice;
use crate::syntax::{Node, Part, Role};

pub struct Wrapper<'a> {
    pub function: Node<'a>,
    pub body: Node<'a>,
    /// Without the receiver.
    pub parameters: Vec<Node<'a>>,
}

impl<'a> Wrapper<'a> {
    pub fn of(function: Node<'a>) -> Option<Self> {
        let mut statements = function.as_a(Role::Function)?.body(Part::Body);
        statements.retain(|statement| !statement.effect().is_docstring());
        let [only] = statements[..] else { return None };
        let body = only.effect();
        let body = if body.is(Role::Return) { body.part(Part::Value)? } else { body }.bare();
        let unlike_an_expression = [
            Role::Block,
            Role::Function,
            Role::Yield,
            Role::Throw,
            Role::Assign,
            Role::Update,
            Role::Declare,
            Role::Propagate,
            Role::Await,
            Role::Comment,
            Role::Binding,
        ];
        let list = function.part(Part::Parameters)?;
        let parameters = list.children().filter(|it| !it.is(Role::Receiver)).collect();
        (!function.is(Role::Async) && body.having(&unlike_an_expression).next().is_none())
            .then_some(Self { function, body, parameters })
    }

    /// The names that the body takes from its file, rather than from its parameters.
    pub fn free_names(&self) -> Vec<Node<'a>> {
        let own = self.receiver_uses();
        let is_free = |name: &Node<'a>| {
            Variable::of(*name).is_some_and(|it| it.scope != self.function) && !own.contains(name)
        };
        self.body.find(Role::Name).filter(is_free).collect()
    }

    /// Where the body names the object of which it is a method.
    pub fn receiver_uses(&self) -> Vec<Node<'a>> {
        let declared = self.function.find(Role::Receiver).next().map(Node::text);
        let self_names = &Tables::of(self.body.file().language()).self_names;
        let is_receiver = |name: &Node<'_>| {
            Some(name.text()) == declared || self_names.has(name.text()) && !name.is_constant()
        };
        self.body.find(Role::Name).filter(is_receiver).collect()
    }

    /// The body with a call's arguments in place of the parameters. `None` if an argument would
    /// then be evaluated more or less often, or is not given by position.
    pub fn inlined(&self, call: Node<'_>) -> Option<String> {
        let arguments = call.arguments();
        let is_odd = |it: &Node<'_>| it.is_any(&[Role::Keyword, Role::Spread, Role::Variadic]);
        if arguments.len() != self.parameters.len()
            || arguments.iter().any(is_odd)
            || self.parameters.iter().any(is_odd)
        {
            return None;
        }
        let mut splices = Vec::new();
        for used in self.receiver_uses() {
            let receiver = call.receiver().filter(|it| it.is_place())?;
            splices.push(Splice::new(used.range(), receiver.text()));
        }
        let may_skip_or_reorder = arguments.len() > 1
            || self.body.is(Role::Ternary)
            || self.body.is_and()
            || self.body.is_or();
        for (parameter, argument) in self.parameters.iter().zip(arguments) {
            let name = parameter.part(Part::Name)?.as_a(Role::Name)?.text();
            let uses: Vec<_> = self.body.find(Role::Name).filter(|it| it.text() == name).collect();
            let is_stable = argument.is_place() || argument.is_literal();
            let is_in_key = |it: &Node<'_>| it.is(Role::Pair) || it.within(Role::String).is_some();
            if uses.is_empty()
                || !is_stable
                    && (uses.len() > 1
                        || may_skip_or_reorder && argument.find(Role::Call).next().is_some())
                || uses.iter().any(is_in_key)
            {
                return None;
            }
            let binds_tightly = is_stable || argument.is_any(&[Role::Call, Role::Index]);
            for used in uses {
                (binds_tightly || used.passed_to().is_some()).then_some(())?;
                splices.push(Splice::new(used.range(), argument.text()));
            }
        }
        Some(rewrite::preview(self.body, &splices))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{Language, SourceFile};

    fn inlined(call: &str) -> Option<String> {
        let text = format!("def span(a, b):\n    \"Doc.\"\n    return max(a, 0) + b * b\n{call}\n");
        let file = SourceFile::parse(Language::of_path("a.py")?, "a.py", text)?;
        let wrapper = Wrapper::of(file.root().find(Role::Function).next()?).unwrap();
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
