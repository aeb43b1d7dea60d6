//! Opens a resource without `using` or try-with-resources, so that nothing closes it.
//!
//! Fires on the files, sockets and connections listed in `tables.toml`, unless another object takes the
//! resource over and might close it.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "lose-using",
    family: Family::ResourceLeak,
    class: (Category::Memory, Impact::Reliability, Severity::Low),
    mechanisms: &[Mechanism::Leak],
    weight: 4.0,
    tier: Tier::Subtle,
    on: &[Role::With],
    propose,
};

fn propose<'a>(cx: Context<'a>, scope: Node<'a>) -> Option<Bug> {
    let (resource, name) = (scope.part(Part::Subject)?, scope.part(Part::Target)?);
    resource
        .find(Role::Call)
        .find(|call| cx.tables.scoped_resources.matches(call.callee_text()))?;
    let may_close = |read: Node<'a>| {
        read.passed_to()
            .is_some_and(|call| call.text().starts_with("new ") || call.last_name() == "Create")
            || read.within(Role::With).is_some_and(|other| {
                other.parts(Part::Subject).any(|subject| subject.contains(read))
            })
            || read.method_called().is_some_and(|call| {
                words::has_any(call.last_name(), &["close", "dispose", "configure"])
            })
    };
    if scope.parts(Part::Subject).count() > 1
        || scope.is(Role::Try)
        || Variable::of(name)?.reads().any(may_close)
    {
        return None;
    }
    let splices = match scope.part(Part::Lock) {
        Some(keyword) => vec![Splice::new(
            scope.range().start..keyword.later_siblings().next()?.range().start,
            "",
        )],
        None => unscoped(scope, name)?,
    };
    let title = format!("{} is never closed in {}", code(name), owner(scope));
    let description = format!(
        "{} is held in a plain variable, and nothing closes or disposes {}. What it holds is not released when {} ends, whether normally or with an error.",
        code(resource),
        code(name),
        owner(scope),
    );
    Some(Bug::new(splices, title, description).because(resource, "this must be released"))
}

/// A plain declaration, followed by the statements of the block.
fn unscoped(scope: Node<'_>, name: Node<'_>) -> Option<Vec<Splice>> {
    let declaration = name
        .parent()
        .filter(|declaration| declaration.lines() == LineSpan::line(scope.lines().start))?;
    scope
        .as_statement()
        .and(scope.part(Part::Body))
        .filter(|body| body.is(Role::Block) && body.lines().count() <= 12)?;
    let opening = scope.range().start + scope.text().find('(')? + 1;
    let mut splices = rewrite::unwrap(scope, &[scope.body(Part::Body)])?;
    let (file, line) = (scope.file(), scope.lines().start);
    splices[0].text = format!(
        "{}{};\n",
        file.text().indent(line),
        file.source().get(opening..declaration.range().end)?
    );
    Some(splices)
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "cs",
        r"class Store {
    void Save(string path, byte[] bytes) {
        «using →»var file = File.Create(path);
        file.Write(bytes);
    }
}",
    ),
    (
        "java",
        r"class Store {
  void save(Path path, byte[] bytes) throws IOException {
«    try (OutputStream out = Files.newOutputStream(path)) {
      out.write(bytes);
    }→    OutputStream out = Files.newOutputStream(path);
    out.write(bytes);»
  }
}",
    ),
    (
        "cs",
        r"class Store {
    string Load(string path) {
        using var file = File.OpenRead(path);
        using var reader = new StreamReader(file);
        return reader.ReadToEnd();
    }
}",
    ),
];
