//! What `verify` found out about an issue.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Check, Checks, vocabulary};

vocabulary! {
    /// What it takes to catch an issue.
    Tier { CaughtByLinter, CaughtByTests, SurvivesBoth }
}

vocabulary! {
    /// A check that one of the user's commands makes.
    Step { Build, Lint, Tests }
}

vocabulary! {
    /// How to tell from the code alone that an issue is gone.
    StructuralOracle {
        RuleChecker,
        WithheldFile,
        /// It knows only the fix that restores the original code.
        WeakSyntaxTree,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Proof {
    /// Absent unless the checks prove one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    /// Why a check failed, was inconclusive or was skipped.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub check_notes: BTreeMap<Step, String>,
    /// The checks with all of the case's issues planted, if it has several.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub checks_together: BTreeMap<Step, Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structural_oracle: Option<StructuralOracle>,
    /// The repository's own tests that fail with the issue and pass without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behavioural_oracle: Option<FailingTests>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attached_test: Option<AttachedTest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_test: Option<HiddenTest>,
    /// A digest of the commands and options that gave these results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified_with: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FailingTests {
    /// Empty if the runner names no tests, so that only its exit status tells.
    pub tests: BTreeSet<String>,
    /// Another issue of the case fails them too, so a failure does not single out this one.
    pub shared: bool,
}

/// The tests among the case's `withheld_tests` that fail with the issue and pass without it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HiddenTest {
    /// As the runner names them.
    pub tests: BTreeSet<String>,
    /// Their source.
    pub code: String,
    /// What the runner said of the failure.
    pub failure: String,
}

/// A file to add to the repository.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestFile {
    pub path: String,
    pub content: String,
}

/// A test from outside the repository that fails with the issue and passes without it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttachedTest {
    #[serde(flatten)]
    pub file: TestFile,
    #[serde(flatten)]
    pub failing: FailingTests,
    /// The model that wrote it, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// What the runner said of the failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

impl Checks {
    pub fn set(&mut self, step: Step, check: Check) {
        match step {
            Step::Build => self.build = check,
            Step::Lint => self.lint = check,
            Step::Tests => self.tests = check,
        }
    }

    pub fn get(&self, step: Step) -> Check {
        match step {
            Step::Build => self.build,
            Step::Lint => self.lint,
            Step::Tests => self.tests,
        }
    }
}

impl Tier {
    /// The first tier that the checks prove. An issue that breaks the build has none.
    pub fn of(checks: &Checks) -> Option<Self> {
        let tiers = [Self::CaughtByLinter, Self::CaughtByTests, Self::SurvivesBoth];
        tiers.into_iter().find(|tier| checks.build != Check::Failed && tier.fits(checks))
    }

    /// Whether the name is true of these checks. Linter and tests may both catch one issue.
    pub fn fits(self, checks: &Checks) -> bool {
        match self {
            Self::CaughtByLinter => checks.lint == Check::Failed,
            Self::CaughtByTests => checks.tests == Check::Failed,
            Self::SurvivesBoth => checks.lint == Check::Passed && checks.tests == Check::Passed,
        }
    }
}
