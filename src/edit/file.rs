//! One file with the edits of several issues in it.

use super::{CONTEXT, Edit, LineMap, Patch, Region, Text, apply, whole_file_patch};

pub struct EditedFile {
    pub merged: Text,
    /// Empty if the file is gone.
    pub text: Text,
    /// Whether the PR added the file and an edit withholds it.
    pub is_gone: bool,
    regions: Vec<Region>,
}

impl EditedFile {
    /// `before` is the file before the PR. `None` if the edits overlap or do not fit.
    pub fn new(merged: Text, before: Option<&str>, edits: &[&Edit]) -> Option<Self> {
        if edits.iter().any(|edit| edit.is_withholding()) {
            let text = Text::new(before.unwrap_or_default().to_owned());
            let regions = Region::between(merged.as_str(), text.as_str());
            return (edits.len() == 1).then_some(Self {
                merged,
                text,
                is_gone: before.is_none(),
                regions,
            });
        }
        let text = Text::new(apply(merged.as_str(), edits.iter().flat_map(|it| it.splices()))?);
        if !edits.iter().all(|edit| edit.splices().is_sorted_by_key(|splice| splice.start)) {
            return None;
        }
        let regions = edits.iter().flat_map(|edit| Region::of(&merged, edit.splices())).collect();
        Some(Self { merged, text, is_gone: false, regions })
    }

    /// Leads from the merged file's lines to this one's.
    pub fn map(&self) -> LineMap<'_> {
        LineMap::new(&self.regions)
    }

    /// The lines that one of the edits changes.
    pub fn regions_of(&self, edit: &Edit) -> Vec<Region> {
        match edit {
            Edit::Rewrite { splices, .. } => Region::of(&self.merged, splices),
            Edit::Withhold { .. } => self.regions.clone(),
        }
    }

    /// Whether the patch that undoes one of the edits fits however the others have moved it.
    pub fn stands_alone(&self, edit: &Edit) -> bool {
        let own = self.regions_of(edit);
        let is_near = |other: &Region| {
            own.iter().any(|it| it.old_lines().widened(CONTEXT).overlaps(other.old_lines()))
        };
        !self.regions.iter().filter(|region| !own.contains(region)).any(is_near)
            && Patch::undoing(&self.merged, &self.text, &own, &self.map()).is_unambiguous()
    }

    /// The patch that takes one of the edits out again.
    pub fn undoing(&self, edit: &Edit) -> String {
        if edit.is_withholding() {
            let before = (!self.is_gone).then(|| self.text.as_str());
            return whole_file_patch(edit.path(), before, self.merged.as_str());
        }
        Patch::undoing(&self.merged, &self.text, &self.regions_of(edit), &self.map())
            .render(edit.path())
    }
}
