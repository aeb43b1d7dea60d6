//! Every place in a commit where a bug could go.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::Injector;
use super::gate::{Candidate, Gate};
use super::operators::{ALL, Tier};
use crate::analysis::{Change, ChangedSource, Project, load_source};
use crate::dataset::{Evidence, Label};
use crate::edit::{LineSet, LineSpan, Patch, Region, Text};
use crate::git::{ObjectId, TreeFile};

/// Files whose sites are held in memory at once.
const BATCH: usize = 256;
/// Source that stays parsed between the two passes. It takes some fifteen times its size.
const KEPT_BYTES: usize = 16 << 20;

#[derive(Serialize)]
pub struct Site {
    pub file_path: String,
    /// The lines that the patch replaces.
    pub start_line: u32,
    pub end_line: u32,
    #[serde(flatten)]
    pub label: Label,
    pub evidence: Vec<Evidence>,
    /// `git apply` on the commit plants the bug.
    pub patch: String,
    /// Whether `generate` plants it only if `--operators` names its operator.
    pub retired: bool,
}

impl Injector<'_> {
    /// Hands the sites of each of these files of `commit` to `take`, in order. Returns the bytes of
    /// source searched.
    pub fn sites(
        &self,
        commit: ObjectId,
        files: &[TreeFile],
        mut take: impl FnMut(Vec<Site>) -> Result<()>,
    ) -> Result<usize> {
        // Guards need every file's summary first. Keeping the parsed files saves a second parse.
        let searched = AtomicUsize::new(0);
        let summarised = files.par_iter().map(|entry| {
            let file = load_source(self.repo, &entry.path, entry.blob)?;
            let kept = file.filter(|file| {
                self.summaries.offer(entry.blob, file);
                searched.fetch_add(file.source().len(), Ordering::Relaxed) < KEPT_BYTES
            });
            Ok((entry, kept))
        });
        let mut files: Vec<_> = summarised.collect::<Result<_>>()?;
        let project = Arc::new(self.project(commit));
        for batch in files.chunks_mut(BATCH) {
            let by_file = batch.par_iter_mut().map(|(entry, kept)| {
                let again = || load_source(self.repo, &entry.path, entry.blob);
                let Some(file) = kept.take().map_or_else(again, |file| Ok(Some(file)))? else {
                    return Ok(Vec::new());
                };
                let source = ChangedSource { file, added: LineSet::everything(), before: None };
                Ok(self.sites_in(commit, source, &project))
            });
            by_file.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(&mut take)?;
        }
        Ok(searched.into_inner())
    }

    /// Treats the whole file as a PR's added lines, so that each site passes the same gate.
    fn sites_in(
        &self,
        commit: ObjectId,
        source: ChangedSource,
        project: &Arc<Project<'_>>,
    ) -> Vec<Site> {
        let proposals = self.bugs_in(&source, project, None);
        let change = Change { merged: commit, files: Vec::new(), sources: vec![source] };
        let gate = Gate::new(&change, self.rules, Arc::clone(project), None);
        let admitted = proposals.into_iter().filter_map(|proposal| gate.admit(proposal).ok());
        let mut sites: Vec<_> = admitted
            .filter_map(|candidate| Site::new(candidate, change.sources[0].file.text()))
            .collect();
        sites.sort_by_key(|site| site.start_line);
        sites
    }
}

impl Site {
    fn new(candidate: Candidate, text: &Text) -> Option<Self> {
        let lines = candidate
            .regions
            .iter()
            .map(Region::old_lines)
            .reduce(|first, last| LineSpan::new(first.start, last.end))?;
        let operator = candidate.proposal.label.operator.as_deref();
        Some(Self {
            retired: ALL.iter().any(|it| Some(it.name) == operator && it.tier == Tier::Retired),
            file_path: candidate.path().to_owned(),
            start_line: lines.start,
            end_line: lines.end,
            patch: Patch::making(text, &candidate.regions).render(candidate.path()),
            label: candidate.proposal.label,
            evidence: candidate.proposal.evidence,
        })
    }
}
