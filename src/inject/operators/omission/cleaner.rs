//! A call that brings a value into its usual form before it is compared, looked up or embedded.

use super::Omission;
use crate::analysis::Cleaner;
use crate::inject::operators::prelude::*;

/// `name.lower()` or `normalize(name)`, where the raw value would fit in its place.
#[derive(Clone, Copy)]
pub struct Cleaning<'a> {
    pub call: Node<'a>,
    pub raw: Node<'a>,
    pub cleaner: &'static Cleaner,
}

impl<'a> Cleaning<'a> {
    pub fn of(cx: Context<'a>, call: Node<'a>) -> Option<Self> {
        let callee = call.as_a(Role::Call)?.callee_text();
        let raw = match call.arguments()[..] {
            [] => call.receiver().filter(|_| !callee.contains("?."))?,
            [only] if !only.is(Role::String) => only,
            _ => return None,
        };
        let cleaner = cx.tables.cleaners.iter().find(|it| it.call.matches(callee))?;
        let is_simple = raw.core().is_any(&[Role::Name, Role::Member, Role::Call, Role::Index]);
        let is_of_project = cleaner.input.is_none();
        let takes_it = call.only_argument().is_some();
        let is_method_of_value = takes_it
            && call.receiver().is_some_and(|it| {
                !cx.tables.self_names.has(it.text())
                    && Variable::of(it).is_some_and(Variable::is_local)
            });
        (is_simple && !raw.is_constant() && !is_method_of_value && (takes_it || !is_of_project))
            .then_some(Self { call, raw, cleaner })
    }

    /// The raw value in place of the call, if it has the same type.
    pub fn undone(self, cx: Context<'a>) -> Option<Vec<Splice>> {
        let Self { call, raw, .. } = self;
        if call.only_argument().is_some() {
            let keeps_type = match cx.callee(call) {
                Some(callee) => {
                    let taken = callee.item.slots.first().and_then(|it| it.declared.as_ref());
                    taken == callee.item.returns.as_ref() && !callee.item.is_async
                }
                None => self.cleaner.input.is_some() && !cx.tables.has_ownership,
            };
            keeps_type.then_some(())?;
        } else if cx.tables.has_ownership && call.method_called().is_none() {
            // A borrowed string fits only where the new one was borrowed, or was no new one.
            cx.type_of(raw).filter(|declared| *declared == cx.tables.text_type)?;
            return Some(match call.held_as(Role::Borrow, Part::Value) {
                Some(borrow) => rewrite::replace(borrow, raw.text()),
                None if call.last_name() == "trim" => rewrite::replace(call, raw.text()),
                None => rewrite::replace(call.callee_token()?, "to_string"),
            });
        } else if cx.tables.has_ownership {
            call.method_called().filter(|it| cx.tables.text_queries.has(it.last_name()))?;
        }
        let target =
            call.held_as(Role::Assign, Part::Value).or(call.held_as(Role::Declare, Part::Value));
        match target.and_then(|it| Some((it, it.part(Part::Target)?))) {
            Some((step, name)) if name.text() == raw.text() => {
                rewrite::delete_with_comment(step.as_statement()?)
            }
            // `key = name` would be left as a needless alias.
            Some((_, name)) if name.is(Role::Name) && raw.is(Role::Name) => None,
            _ => Some(rewrite::replace(call, raw.text())),
        }
    }

    /// The input for which the call makes a difference.
    pub fn case(self) -> String {
        match &self.cleaner.input {
            Some(input) => format!("{} {input}", code(self.raw)),
            None => {
                format!("{} is one that `{}` would change", code(self.raw), self.call.last_name())
            }
        }
    }

    /// The places that take the cleaned value: the call itself, or the reads of its variable.
    pub fn uses(self) -> Vec<Node<'a>> {
        let roles = [Role::Declare, Role::Assign];
        let holder = roles.iter().find_map(|&role| self.call.held_as(role, Part::Value));
        match holder.and_then(|it| Variable::of(it.part(Part::Target)?)) {
            Some(variable) => variable.reads().filter(|read| self.call.precedes(*read)).collect(),
            None => vec![self.call.wrapped()],
        }
    }
}

/// The collection in which a value is a key, and whether it is stored there.
pub fn keyed_in<'a>(cx: Context<'a>, key: Node<'a>) -> Option<(Node<'a>, bool)> {
    const READERS: &[&str] = &["get", "get_mut", "pop", "remove", "delete", "discard"];
    let key = key.wrapped();
    if let Some(entry) = key.held_as(Role::Index, Part::Index) {
        return Some((
            entry.part(Part::Object)?,
            entry.held_as(Role::Assign, Part::Target).is_some(),
        ));
    }
    if let Some((_, "in" | "not in", table)) =
        key.held_as(Role::Binary, Part::Left).and_then(Node::sides)
    {
        return Some((table, false));
    }
    let call = key.passed_to().filter(|call| call.arguments()[0] == key)?;
    let (name, table) = (call.last_name(), call.receiver()?);
    let stores = ["set", "add", "insert", "setdefault", "put"].contains(&name);
    (stores || READERS.contains(&name) || cx.tables.membership_tests.has(name))
        .then_some((table, stores))
}

pub fn at<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Omission<'a>> {
    let cleaning = Cleaning::of(cx, call)?;
    let Cleaning { raw, cleaner, .. } = cleaning;
    let mut uses = cleaning.uses().into_iter().filter(|&it| !cx.is_quiet(it));
    let consequence = uses.find_map(|used| match cleaner.escapes {
        true => embedded(used),
        false => mismatched(cx, used),
    })?;
    let name = call.last_name();
    Some(Omission {
        part: call.callee_token()?,
        context: raw,
        splices: cleaning.undone(cx)?,
        title: format!("{} uses {} without `{name}`", owner(call), code(raw)),
        effect: format!("When {}, {} {consequence}.", cleaning.case(), owner(call)),
        missing: format!("the call of `{name}`"),
        severity: if cleaner.escapes { Severity::High } else { Severity::Medium },
        is_obvious: false,
        is_safeguard: cleaner.escapes,
        serves_alike: Box::new(move |twin| {
            let other = twin.and_ancestors().take(3).find(|it| it.callee_token() == Some(twin));
            other.and_then(|it| Cleaning::of(cx.at(it), it)).is_some_and(|other| {
                other.call.statement() != call.statement()
                    && (cleaner.escapes || words::same(other.raw.last_name(), raw.last_name()))
            })
        }),
    })
}

fn embedded(used: Node<'_>) -> Option<String> {
    let holder = used.parent()?;
    let is_formatted =
        used.passed_to().filter(|it| words::has_any(it.last_name(), &["format", "sprintf"]));
    let whole = match holder.sides() {
        Some((_, "+", _)) => holder,
        _ if holder.is(Role::Interpolation) => holder.enclosing(Role::String)?,
        _ => is_formatted?,
    };
    let text = whole.find(Role::String).next().filter(|it| !it.text().contains("[/"))?;
    let literal = text.text().split(['{', '$']).next().unwrap_or_default();
    let place = match literal.trim_start_matches('f').trim_matches(['"', '\'', '`']) {
        start if start.len() > 3 && start.len() < 40 => {
            format!("the text that starts with {}", quote(start))
        }
        _ => "the text that it builds".to_owned(),
    };
    Some(format!(
        "puts it into {place} as it is, where it is read as syntax and can break or inject into the result"
    ))
}

fn mismatched<'a>(cx: Context<'a>, used: Node<'a>) -> Option<String> {
    if let Some((table, stores)) =
        keyed_in(cx, used).filter(|it| it.0.is_place() || it.0.is(Role::List))
    {
        // A table of headers ignores case by itself.
        (!words::has_any(table.last_name(), &["headers"])).then_some(())?;
        return Some(match stores {
            true => {
                format!("stores it in {} under that spelling, where lookups miss it", code(table))
            }
            false => format!("fails to find it in {}, and treats it as unknown", code(table)),
        });
    }
    let equality = used.parent().and_then(Node::sides).filter(|it| it.1.starts_with(['=', '!']));
    let query = used.method_called().filter(|it| cx.tables.text_queries.has(it.last_name()));
    let other = match equality {
        Some((left, _, right)) => {
            if left == used {
                right
            } else {
                left
            }
        }
        None => {
            query.filter(|it| !["split", "parse"].contains(&it.last_name()))?.only_argument()?
        }
    };
    if other.string_value() == Some("") {
        return Some("takes text that is only white space for content".to_owned());
    }
    Some(format!("finds no match with {}, and takes the path for a different value", code(other)))
}
