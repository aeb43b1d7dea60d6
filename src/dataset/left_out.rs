//! `left-out.jsonl`: the cases that `verify --green` took out, whole, so that it can try them again.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::read::read_lines;
use super::{Case, Dataset, Draft, Outcome, json_lines, vocabulary};

const LEFT_OUT: &str = "left-out.jsonl";

vocabulary! {
    /// Why a case cannot be made green: the first reason in this order that applies.
    Loss { NoOwnTests, SetupFails, RedAsMerged, NoProvenBug, NoQuietViolation }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOutCase {
    pub loss: Loss,
    pub detail: String,
    /// A digest of the commands and options. Null if the same call may well do better next time.
    pub verified_with: Option<String>,
    pub case: Case,
}

impl Dataset {
    pub fn left_out(&self) -> Result<Vec<LeftOutCase>> {
        if !self.root().join(LEFT_OUT).exists() {
            return Ok(Vec::new());
        }
        let lines: Vec<LeftOutCase> = read_lines(self.root(), LEFT_OUT)?;
        self.check_cases(lines.iter().map(|line| &line.case))?;
        Ok(lines)
    }
}

impl Draft {
    /// Takes a case of `from` out of the cases, or changes the reason why it is out.
    pub fn leave_out(&mut self, from: &Dataset, line: LeftOutCase) -> Result<()> {
        let detail = format!("verify --green: {}: {}", line.loss, line.detail);
        self.set_outcome(&line.case, Outcome::NoSite, detail);
        self.cases.retain(|case| case.id != line.case.id);
        let mut lines = from.left_out()?;
        lines.retain(|other| other.case.id != line.case.id);
        lines.push(line);
        lines.sort_by(|a, b| a.case.id.cmp(&b.case.id));
        self.staging.write(LEFT_OUT, json_lines(&lines)?)
    }

    /// Puts a case that was left out of `from` back in its place.
    pub fn take_back(&mut self, from: &Dataset, case: Case, diff: &[u8]) -> Result<()> {
        let mut lines = from.left_out()?;
        let position = lines.iter().position(|line| line.case.id == case.id);
        lines.remove(position.context("it was removed from the dataset meanwhile")?);
        self.set_outcome(&case, Outcome::Kept, case.id.0.clone());
        self.add_case(case, diff)?;
        let funnel = &self.funnel;
        self.cases.sort_by_cached_key(|case| funnel.iter().position(|line| line.is_of(case)));
        self.staging.write(LEFT_OUT, json_lines(&lines)?)
    }

    fn set_outcome(&mut self, case: &Case, outcome: Outcome, detail: String) {
        if let Some(line) = self.funnel.iter_mut().find(|line| line.is_of(case)) {
            (line.outcome, line.detail) = (outcome, detail);
        }
    }
}

impl super::FunnelLine {
    fn is_of(&self, case: &Case) -> bool {
        (&self.repo, self.number, &self.merged_sha)
            == (&case.repo, case.pr.number, &case.merged_sha)
    }
}
