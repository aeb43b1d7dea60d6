//! Undoes or looks up a name that was never made: `drop_index("by_date")` becomes `"by_dates"`.
//!
//! Fires where another call in the file creates or registers the name, and on an attribute that is
//! fetched by name with a default while other code spells it out. That other use is the evidence.

use super::misspelt::misspelt;
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "unpaired-name",
    family: Family::Contract,
    class: (Category::Interface, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.5,
    tier: Tier::Retired,
    on: &[Role::String],
    propose,
};

const MAKES: &[&str] = &["create", "add", "register", "listen", "subscribe", "switch", "flag"];
const NEEDS: &[&str] = &["drop", "unregister", "unlisten", "unsubscribe", "present"];

fn propose<'a>(cx: Context<'a>, string: Node<'a>) -> Option<Bug> {
    let name = string.string_value().filter(|it| it.len() > 3 && !it.contains(' '))?;
    let call = string
        .and_ancestors()
        .take(3)
        .find_map(Node::passed_to)
        .filter(|it| it.arguments().len() <= 3)?;
    let (root, arguments) = (cx.file.root(), call.arguments());
    let (source, effect) = if call.callee_text() == "getattr" {
        let is_spelled =
            |it: &Node<'a>| it.part(Part::Property).is_some_and(|it| it.text() == name);
        (
            root.find(Role::Member)
                .find(is_spelled)
                .filter(|_| arguments.len() == 3 && arguments[1] == string)?,
            "The attribute is never found, so the default is always used",
        )
    } else {
        let last = arguments.iter().rfind(|it| !it.is(Role::Keyword))?;
        (last.contains(string) && words::has_any(call.last_name(), NEEDS)).then_some(())?;
        let is_made = |it: &Node<'a>| {
            let makers = it.and_ancestors().take(6).filter(|outer| outer.is(Role::Call));
            it.text() == string.text()
                && makers.map(Node::last_name).any(|it| words::has_any(it, MAKES))
        };
        (
            root.find(Role::String).find(is_made)?,
            "Nothing has that name, so the call fails or has no effect",
        )
    };
    let wrong = words::other_number(name).filter(|wrong| {
        !words::mentions(cx.file.source(), wrong) && !cx.tables.tuning_words.occur_in(name)
    })?;
    let consequence = format!(
        "passes `{}` a name that {} does not use. {effect}",
        call.last_name(),
        owner(source)
    );
    Some(
        misspelt(string, name, &wrong, &consequence)
            .because(source, format!("the name is `{name}` here")),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def upgrade():
    op.create_index("by_date", "orders", ["date"])


def downgrade():
    op.drop_index("«by_date→by_dates»")"#,
    ),
    (
        "py",
        r#"def downgrade():
    op.drop_index("by_date")"#,
    ),
];
