//! Finds what only the withheld tests needed.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::remove::{Definition, definitions, import_removal, removal, uses};
use super::{PrTests, Target, find};
use crate::edit::{Edit, Splice};
use crate::syntax::{Role, SourceFile};

impl PrTests {
    /// A file and the splice that removes something that only withheld tests used. There is no
    /// splice if it is older than the PR, and so cannot go.
    pub(super) fn next_orphan(
        &self,
        now: &[Option<SourceFile>],
    ) -> Option<(usize, Option<Splice>)> {
        let then: Vec<_> =
            self.files.iter().map(|it| (&it.merged, definitions(&it.merged))).collect();
        let left: Vec<_> =
            now.iter().map(|it| it.as_ref().map(|it| (it, definitions(it)))).collect();
        let rarer = rarer_words(self.files.iter().map(|it| &it.merged), now.iter().flatten());
        for (number, own) in left.iter().enumerate() {
            for Definition { name, node, is_import } in own.iter().flat_map(|(_, all)| all) {
                if !rarer.contains(name) {
                    continue;
                }
                let before = self.files[number].before.as_ref();
                let is_old =
                    before.is_some_and(|it| definitions(it).iter().any(|it| it.name == *name));
                // Another file may use a helper, but each has its own imports and variables.
                let is_local = *is_import || node.enclosing(Role::Function).is_some();
                let in_reach = |other: &usize| *other == number || !is_local;
                let count =
                    |(file, all): &(&SourceFile, Vec<Definition<'_>>)| uses(file, all, name);
                let reach = || (0..left.len()).filter(in_reach);
                if reach().filter_map(|it| left[it].as_ref()).any(|it| count(it) > 0)
                    || reach().all(|it| count(&then[it]) == 0)
                    || (is_old && !is_local)
                {
                    continue;
                }
                let splice =
                    if *is_import { import_removal(*node, before) } else { removal(*node) };
                return Some((number, (!is_old).then_some(splice)));
            }
        }
        None
    }

    /// The added files, such as inputs and snapshots, that only withheld tests name.
    pub(super) fn orphaned_data(
        &self,
        targets: &BTreeSet<Target>,
        now: &[Option<SourceFile>],
    ) -> Option<Vec<Edit>> {
        let title = |it: &Target| {
            let test = &find::tests(&self.files[it.file].merged)[it.test];
            test.titles[0].trim_matches(['"', '\'', '`']).to_owned()
        };
        let titles: Vec<_> = targets.iter().map(title).collect();
        let mut edits = Vec::new();
        for (path, text, is_added) in &self.data {
            let name = path.rsplit('/').next().unwrap_or(path);
            let is_snapshot = name.ends_with(".snap") || name.ends_with(".ambr");
            let was_named = self.files.iter().any(|file| file.merged.source().contains(name));
            let is_named = now.iter().flatten().any(|file| file.source().contains(name));
            let is_its_own = titles.iter().any(|title| name.ends_with(&format!("__{title}.snap")));
            if *is_added && ((was_named && !is_named) || is_its_own) {
                edits.push(Edit::Withhold { path: path.clone() });
            } else if is_snapshot && titles.iter().any(|title| text.contains(title)) {
                return None;
            }
        }
        Some(edits)
    }
}

/// The tokens that these files hold less often than they did.
fn rarer_words<'a>(
    then: impl Iterator<Item = &'a SourceFile>,
    now: impl Iterator<Item = &'a SourceFile>,
) -> HashSet<&'a str> {
    let mut lost: HashMap<&str, isize> = HashMap::new();
    for (file, step) in then.map(|file| (file, 1)).chain(now.map(|file| (file, -1))) {
        file.root().tokens().for_each(|token| *lost.entry(token.text()).or_default() += step);
    }
    lost.into_iter().filter(|&(_, count)| count > 0).map(|(word, _)| word).collect()
}
