//! Reads or sets a look-alike field: the setter `title` assigns `self.label`.
//!
//! Fires where a short accessor, a setter, a key or a new variable is named after the field, and
//! the same class declares another field in just the same way. That name is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "wrong-field",
    family: Family::Logic,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[Mechanism::WrongName],
    weight: 1.5,
    tier: Tier::Obvious,
    on: &[Role::Member],
    propose,
};

const ACCESSOR_VERBS: &[&str] = &["get", "set", "with"];

fn propose<'a>(cx: Context<'a>, member: Node<'a>) -> Option<Bug> {
    let property =
        member.part(Part::Property).filter(|_| member.is_place() && !member.is(Role::Path))?;
    let (name, function) = (property.text(), member.function()?);
    let (namer, is_accessor) = match filled_name(member) {
        Some(key) if words::same(key.last_name(), name) => (key, false),
        _ => (accessor_name(function, member)?, true),
    };
    // Another use may be a test that the type checker, or the reader, takes to cover this one.
    let uses = function
        .find(Role::Member)
        .filter(|other| other.last_name() == name && !namer.contains(*other));
    let is_called = member.held_as(Role::Call, Part::Callee).is_some();
    if uses.count() > 1
        || is_called
        || cx.tables.tuning_words.occur_in(name)
        || member.within(Role::Macro).is_some()
    {
        return None;
    }
    // The compiler would report a field that nothing reads.
    let is_written = |it: Node<'a>| it.held_as(Role::Assign, Part::Target).is_some();
    let is_other_read = |other: Node<'a>| {
        other != member
            && other.last_name() == name
            && !is_written(other)
            && other.held_as(Role::Call, Part::Callee).is_none()
            && !cx.is_quiet(other)
    };
    if cx.tables.warns_of_dead_code
        && !is_written(member)
        && !cx.file.root().find(Role::Member).any(is_other_read)
    {
        return None;
    }
    let is_unrelated = |other: &str| {
        !function.tokens().any(|token| token.text() == other)
            && !words::echoes(other, name)
            && !words::echoes(name, other)
    };
    let twin = cx.fields_like(member).into_iter().find(|twin| is_unrelated(&twin.item.name))?;
    let other = &twin.item.name;
    let splices = rewrite::replace(property, other);
    let wrong = quote(&rewrite::preview(member, &splices));
    let (verb, effect) = match member.held_as(Role::Assign, Part::Target) {
        Some(_) => {
            ("assigns", format!("`{name}` keeps its old value, and `{other}` is overwritten"))
        }
        None => {
            ("uses", format!("Whenever the two differ, it works on `{other}` in place of `{name}`"))
        }
    };
    let subject = if is_accessor {
        owner(member)
    } else {
        format!("In {}, the line for {}", owner(member), code(namer))
    };
    let title = format!("{} {verb} `{other}` instead of `{name}`", owner(member));
    let description =
        format!("{subject} {verb} {wrong} where it needs {}. {effect}.", code(member));
    let bug = Bug::new(splices, title, description);
    Some(if is_accessor {
        bug.because(function, format!("the function is named after `{name}`"))
    } else {
        bug.because_at(
            twin.path,
            twin.item.lines,
            format!("`{other}` is another field than `{name}`"),
        )
    })
}

/// The key or variable that gets this member's value, perhaps copied or borrowed.
fn filled_name(member: Node<'_>) -> Option<Node<'_>> {
    let mut value = member.wrapped();
    while let Some(call) = value.method_called().filter(|call| call.arguments().is_empty()) {
        value = call.wrapped();
    }
    if let Some(setter) =
        value.passed_to().filter(|it| it.receiver().is_some() && it.only_argument().is_some())
    {
        return setter.callee_token();
    }
    let holder = value.parent().filter(|holder| holder.part(Part::Value) == Some(value))?;
    if holder.is(Role::Match) {
        return holder.find(Role::Binding).next_back();
    }
    holder.part(Part::Key).or(holder.part(Part::Target)).filter(|_| !holder.is(Role::Update))
}

/// The name of a function of at most three statements that is named after the member.
fn accessor_name<'a>(function: Node<'a>, member: Node<'a>) -> Option<Node<'a>> {
    let name = function.part(Part::Name).filter(|_| function.body(Part::Body).len() <= 3)?;
    let mut own = words::split(name.text());
    own.retain(|word| !ACCESSOR_VERBS.contains(&word.as_str()));
    let is_plain = function.having(&[Role::If, Role::Ternary, Role::Switch]).next().is_none();
    (is_plain && own == words::split(member.last_name())).then_some(name)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "rs",
        r"pub struct Window {
    pub label: Option<String>,
    pub title: Option<String>,
}
impl Window {
    pub fn with_title(mut self, text: &str) -> Self {
        self.«title→label» = Some(text.into());
        self
    }
}",
    ),
    (
        "ts",
        r"interface User {
  email: string
  phone: string
}
function row(user: User) {
  return { phone: user.«phone→email» }
}",
    ),
    (
        "rs",
        r"pub struct Window {
    #[cfg(windows)]
    pub label: String,
    pub size: u32,
    owner: String,
    pub title: String,
}
impl Window {
    pub fn title(&self) -> &str {
        &self.title
    }
}",
    ),
    (
        "rs",
        r#"pub struct Link {
    path: PathBuf,
    target: PathBuf,
}
impl Link {
    pub fn path(&self) -> &Path {
        &self.path
    }
    fn is_root(&self) -> bool {
        self.path.parent().is_none()
    }
}
--- left to the gate"#,
    ),
];
