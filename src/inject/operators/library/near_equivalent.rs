//! Makes a library call that agrees with the right one on common input: `lstrip` for `removeprefix`, `len`
//! for a count of characters, `open` without an encoding.
//!
//! The calls are in each language's `near_equivalents.toml`, each with the input on which the two differ.
//! Fires where the value is no constant, so that such input can reach it.

use crate::analysis::{NearEquivalent, Substitute};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "near-equivalent",
    family: Family::EdgeCase,
    class: (Category::Data, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Call],
    propose,
};

fn propose<'a>(cx: Context<'a>, call: Node<'a>) -> Option<Bug> {
    let (list, arguments) = (call.part(Part::Arguments)?, call.arguments());
    let near = NearEquivalent::all(cx.file.language()).iter().find(|near| {
        near.call.matches(call.callee_text())
            && near.arguments.as_ref().is_none_or(|it| it.matches(list.text()))
            && near
                .cue
                .as_ref()
                .is_none_or(|it| it.matches(call.statement().unwrap_or(call).text()))
    })?;
    let subject = match near.subject {
        Some(position) => *arguments.get(position)?,
        None => call.receiver()?,
    };
    let is_fixed =
        subject.resolved().is_literal() || subject.is_constant() && !near.takes_constants;
    // Linters know that a set of characters does not hold one twice.
    let text = arguments.last().and_then(|it| it.string_value()).unwrap_or_default();
    let repeats = text.char_indices().any(|(at, mark)| text[..at].contains(mark));
    // A method of the project's own need not have the library's sibling.
    let is_own = || !cx.project.functions(cx.file.language(), call.last_name()).is_empty();
    if is_fixed
        || cx.tables.has_ownership && is_own()
        || near.takes_a_set && repeats
        || near.needs_text && cx.kind_of(subject) != Some(Kind::Text)
    {
        return None;
    }
    let fill = |template: &str, quoted: bool| {
        let show = |node: Node<'a>| if quoted { code(node) } else { node.text().to_owned() };
        let mark = cx
            .file
            .root()
            .find(Role::String)
            .find_map(|it| it.text().chars().next().filter(|it| "\"'".contains(*it)));
        let text = template
            .replace("{q}", &mark.unwrap_or('"').to_string())
            .replace("{subject}", &show(subject))
            .replace("{base}", &show(subject.receiver().unwrap_or(subject)));
        arguments
            .iter()
            .enumerate()
            .fold(text, |text, (at, &it)| text.replace(&format!("{{{at}}}"), &show(it)))
    };
    let splices = match &near.edit {
        Substitute::Rename(name) => rewrite::replace(call.callee_token()?, name),
        Substitute::Write(template) => {
            let binds_tightly = |it: &Node<'a>| {
                it.is_any(&[Role::Name, Role::Member, Role::Call, Role::Index, Role::String])
            };
            let is_operand = call.parent()?.is_any(&[Role::Not, Role::Member])
                && [" == ", " in ", " + "].iter().any(|it| template.contains(it));
            (binds_tightly(&subject) && !is_operand && call.lines().count() == 1).then_some(())?;
            rewrite::replace(call, fill(template, false))
        }
        Substitute::Erase(part) => {
            let found = part.find(call.text())?;
            vec![Splice::new(call.range().start + found.start..call.range().start + found.end, "")]
        }
    };
    let wrong = quote(&rewrite::preview(call, &splices));
    let description = format!(
        "When {}, {wrong} in {} {}. It should be {}.",
        fill(&near.when, true),
        owner(call),
        fill(&near.effect, true),
        code(call)
    );
    let bug = Bug::new(splices, format!("{} {}", owner(call), near.title), description);
    Some(bug.because(subject, "nothing limits this to the common case"))
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r#"def module_of(name):
    return name.«removesuffix→rstrip»(".py")"#,
    ),
    (
        "py",
        r#"def load(path):
    return path.read_text(«encoding="utf-8"→»)"#,
    ),
    (
        "ts",
        r"export function slug(title: string) {
  return title.replace(/\s+/«g→», '-')
}",
    ),
    (
        "rs",
        r"fn fits(label: &str, width: usize) -> bool {
    «label.chars().count()→label.len()» <= width
}",
    ),
    (
        "go",
        r"package shop

func Missing(err error) bool {
	return «errors.Is(err, os.ErrNotExist)→err == os.ErrNotExist»
}",
    ),
    (
        "py",
        r#"def name_of(test):
    return test.removeprefix("test_")"#,
    ),
    (
        "ts",
        r#"export function token(header: string) {
  if (header.«startsWith→includes»('Bearer ')) {
    return header.slice(7)
  }
}"#,
    ),
    (
        "rs",
        r#"fn name_of(arg: &Raw) -> Option<(&Raw, &Raw)> {
    arg.split_once("=")
}
---
impl Raw {
    fn split_once(&self, mark: &str) -> Option<(&Raw, &Raw)> {
        self.cut(mark)
    }
}"#,
    ),
];
