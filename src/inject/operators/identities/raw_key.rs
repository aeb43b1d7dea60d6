//! Uses the raw value as the key of a collection whose keys are normalised: `codes[code.lower()]`
//! becomes `codes[code]`.
//!
//! Fires where another function normalises its key for the same collection, and one of the two stores.
//! That function is the evidence.

use crate::inject::operators::omission::cleaner::{Cleaning, keyed_in};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "raw-key",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::Normalisation],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let own = Cleaning::of(cx, call).filter(|it| !it.cleaner.escapes)?;
    let keyed = |it: Cleaning<'a>| it.uses().into_iter().find_map(|key| keyed_in(cx, key));
    let (table, stores) = keyed(own).filter(|(table, _)| {
        table.is_place() && !words::has_any(table.last_name(), &["headers"])
    })?;
    let is_local = Variable::of(table).is_some_and(Variable::is_local);
    let twin = cx.twins_nearby(call.callee_token()?).into_iter().find_map(|token| {
        let other = token.and_ancestors().take(3).find(|it| it.callee_token() == Some(token))?;
        let (its_table, it_stores) = keyed(Cleaning::of(cx.at(other), other)?)?;
        let is_same = its_table.last_name() == table.last_name()
            && (!is_local || call.unit() == other.unit());
        (is_same && it_stores != stores).then_some(other)
    })?;
    let (name, function, place) = (call.last_name(), owner(call), elsewhere(twin, call));
    let consequence = match stores {
        true => format!(
            "{function} stores it in {} as it is, and the entry is never found: {place} looks keys up after `{name}`",
            code(table)
        ),
        false => format!(
            "{function} misses its entry in {}: it looks for the raw value, but {place} stores keys after `{name}`",
            code(table)
        ),
    };
    let title = format!("{function} uses {} as a key without `{name}`", code(own.raw));
    let description = format!("When {}, {consequence}. Use {} here too.", own.case(), code(call));
    Some(
        Bug::new(own.undone(cx)?, title, description)
            .because(twin, format!("the key goes through `{name}` here")),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"class Coupons:
    def add(self, coupon):
        self.by_code[coupon.code‹.lower()→›] = coupon

    def find(self, code):
        return self.by_code.get(code«.lower()→»)",
    ),
    (
        "rs",
        r"impl Holds {
    pub fn place(&mut self, order: &str, hold: Hold) {
        self.by_order.insert(order.‹to_uppercase→to_string›(), hold);
    }

    pub fn release(&mut self, order: &str) -> Option<Hold> {
        self.by_order.remove(«&order.to_uppercase()→order»)
    }
}",
    ),
    (
        "py",
        r"class Coupons:
    def add(self, coupon):
        self.names[coupon.name.lower()] = coupon

    def find(self, code):
        return self.by_code.get(code.lower())",
    ),
];
