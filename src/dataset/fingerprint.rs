//! Tells one version of a case from another.

use anyhow::Result;

use super::{Case, Dataset};
use crate::support::seed::Seed;

impl Dataset {
    /// Of all that a reviewer is given, so that notes added to the key do not undo a run.
    pub fn fingerprint(&self, case: &Case) -> Result<String> {
        if let Some(original) = self.manifest.fingerprints.get(&case.id) {
            return Ok(original.clone());
        }
        let texts = [&case.id.0, &case.merged_sha, &case.pr.title, &case.pr.body];
        let seed = texts.into_iter().fold(Seed::new(0), Seed::with);
        Ok(seed.with(self.diff(case)?).with(self.agents_md(self.source_of(case)?)?).hex())
    }
}
