//! Loses one behaviour of the code that the PR moves or rewrites: a guard, a test, a case, a filter, an
//! argument, a normalising call or a clean-up.
//!
//! Fires where the lines that the PR removes had that part beside the same code. They are the evidence.

use crate::inject::operators::omission::{self, Omission};
use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "lossy-move",
    family: Family::Logic,
    class: (Category::Structural, Impact::FunctionalSuitability, Severity::Medium),
    mechanisms: &[],
    weight: 2.0,
    tier: Tier::Subtle,
    on: omission::ROLES,
    propose,
};

fn propose<'a>(cx: Context<'a>, node: Node<'a>) -> Option<Bug> {
    let pr = cx.pr?;
    // Nothing gets lost from a function that is moved as it is.
    let function = node.function()?;
    let is_verbatim = || function.part(Part::Body).is_some_and(|body| pr.removes(&[body.text()]));
    Omission::all_at(cx, node).into_iter().filter(|it| !it.is_safeguard).find_map(|omission| {
        let beside = omission.context.effect().text().lines().next()?;
        (pr.removes(&[omission.part.text(), beside]) && !is_verbatim()).then_some(())?;
        // The old code may have been split in two, of which the other half still does it.
        let twins = cx.twins_nearby(omission.part);
        let is_done_elsewhere = twins.iter().any(|&twin| (omission.serves_alike)(twin))
            && omission.precedent(twins).is_none();
        let old = format!("code that this replaces had {}", omission.missing);
        let bug = omission.into_bug(cx, &format!("The {old}, so this is a regression."));
        (!is_done_elsewhere)
            .then(|| bug.because_at(cx.file.path(), function.header(), format!("the {old}")))
    })
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "py",
        r"def publish(pages):
    for page in pages:
«        if page.is_draft:
            continue
→»        upload(page)
--- before
def build(site):
    for page in site.pages:
      if page.is_draft:
          continue
      upload(page)",
    ),
    (
        "py",
        r"def publish(pages):
    for page in pages:
        if page.is_draft:
            continue
        upload(page)
--- before
def build(site):
    upload(site.index)",
    ),
];
