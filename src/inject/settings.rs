//! What to plant, and how much of it.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::operators::{self, Operator, Tier};
use super::{CustomOperator, ManualBug};
use crate::dataset::{Family, Folders};
use crate::support::error::usage;

/// How many issues of one kind a case takes, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CountRange {
    pub min: usize,
    pub max: usize,
}

impl Default for CountRange {
    fn default() -> Self {
        Self { min: 1, max: 3 }
    }
}

impl FromStr for CountRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (min, max) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
        match (min.trim().parse(), max.trim_start_matches('=').trim().parse()) {
            (Ok(min), Ok(max)) if min <= max => Ok(Self { min, max }),
            _ => {
                Err("write a count such as 2, or a range from low to high such as 1..3".to_owned())
            }
        }
    }
}

impl fmt::Display for CountRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.min, self.max)
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Share(pub f64);

impl Share {
    /// How freely linter-grade violations are used, unless the user says otherwise.
    pub const LINTABLE: Self = Self(0.05);
    /// How freely obvious bugs are used, unless the user says otherwise.
    pub const OBVIOUS: Self = Self(0.05);
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let share = text.trim().parse().ok().filter(|share| (0.0..=1.0).contains(share));
        share.map(Self).ok_or("write a share from 0 to 1, such as 0.25")
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How much likelier than usual a family's bugs are to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FamilyWeight {
    pub family: Family,
    pub weight: f64,
}

impl FromStr for FamilyWeight {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, weight) = text.split_once('=').ok_or("write FAMILY=WEIGHT, such as race=3")?;
        let family = name.trim().parse().ok().filter(|&family| family != Family::Compliance);
        let family =
            family.ok_or_else(|| format!("`{name}` is none of the families of --families"))?;
        let weight = weight.trim().parse().ok().filter(|it: &f64| it.is_normal() && *it > 0.0);
        let weight =
            weight.ok_or("a weight is a number above 0; for none, use --exclude-families")?;
        Ok(Self { family, weight })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "InjectSettings")]
pub struct Settings {
    pub bugs: CountRange,
    pub violations: CountRange,
    /// In how many cases a violation that a stock linter has competes with the project's own rules.
    /// Null for the usual share.
    pub lintable: Option<Share>,
    /// Keep a PR that already breaks a rule, and list that as an issue.
    pub keep_noncompliant: bool,
    /// Empty for all.
    pub families: Vec<Family>,
    pub exclude_families: Vec<Family>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub family_weights: Vec<FamilyWeight>,
    /// The share of a case's places for a bug that may take an obvious one. Absent for no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obvious: Option<Share>,
    /// Names, in which `*` stands for any text. Empty for all but the retired operators.
    pub operators: Vec<String>,
    pub exclude_operators: Vec<String>,
    /// Issues are planted only here.
    #[serde(skip_serializing_if = "Folders::is_whole")]
    pub paths: Folders,
    pub custom_operators: Vec<CustomOperator>,
    pub manual_bugs: Vec<ManualBug>,
}

impl Settings {
    /// Refuses an operator that does not exist, and filters that leave none.
    pub fn validate(&self) -> Result<()> {
        let known: Vec<&str> = self.known_operators().map(|(name, _)| name).collect();
        if let Some((_, twice)) =
            known.iter().enumerate().find(|&(at, name)| known[..at].contains(name))
        {
            return Err(usage(
                format!("two operators are named `{twice}`"),
                "give yours a name of its own",
            ));
        }
        if let Some(unknown) = self
            .operators
            .iter()
            .chain(&self.exclude_operators)
            .find(|pattern| !known.iter().any(|name| fits(pattern, name)))
        {
            let nearest = known
                .iter()
                .min_by_key(|name| strsim::levenshtein(name, unknown))
                .copied()
                .unwrap_or_default();
            return Err(usage(
                format!("there is no operator `{unknown}`"),
                format!("did you mean `{nearest}`? docs/operators.md lists them all"),
            ));
        }
        if self.chosen_operators().next().is_none() {
            return Err(usage(
                "the chosen families and operators leave no operator",
                "an operator must pass --families and --operators, and neither exclusion",
            ));
        }
        Ok(())
    }

    pub fn chosen_operators(&self) -> impl Iterator<Item = (&str, Family)> {
        let is_idle =
            |name: &str| operators::ALL.iter().any(|it| it.name == name && !self.uses(it));
        self.known_operators()
            .filter(move |&(name, family)| self.allows(name, family) && !is_idle(name))
    }

    fn known_operators(&self) -> impl Iterator<Item = (&str, Family)> {
        let custom =
            self.custom_operators.iter().map(|operator| (operator.name.as_str(), operator.family));
        operators::ALL.iter().map(|operator| (operator.name, operator.family)).chain(custom)
    }

    pub(super) fn allows(&self, operator: &str, family: Family) -> bool {
        let names = |list: &[String]| list.iter().any(|pattern| fits(pattern, operator));
        (self.families.is_empty() || self.families.contains(&family))
            && (self.operators.is_empty() || names(&self.operators))
            && !self.exclude_families.contains(&family)
            && !names(&self.exclude_operators)
    }

    pub(super) fn uses(&self, operator: &Operator) -> bool {
        self.allows(operator.name, operator.family)
            && (operator.tier != Tier::Retired || self.names(operator.name))
    }

    /// Whether the user asked for this very operator, or wrote it.
    pub(super) fn names(&self, operator: &str) -> bool {
        self.operators.iter().any(|pattern| fits(pattern, operator))
            || self.custom_operators.iter().any(|custom| custom.name == operator)
    }

    /// Naming operators lifts the limit.
    pub fn obvious_share(&self) -> f64 {
        self.obvious.filter(|_| self.operators.is_empty()).map_or(1.0, |share| share.0)
    }

    pub(super) fn weight_of(&self, family: Family) -> f64 {
        self.family_weights.iter().rfind(|it| it.family == family).map_or(1.0, |it| it.weight)
    }
}

/// Whether a name fits a pattern in which `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(head).is_some_and(|name| {
        (0..=name.len())
            .filter_map(|at| name.get(at..))
            .any(|tail| fits(rest.trim_start_matches('*'), tail))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        for pattern in ["invert-*", "*-guard", "*", "in*-**d", "invert-guard"] {
            assert!(fits(pattern, "invert-guard"), "{pattern}");
        }
        assert!(["invert", "drop-*", "*-gua"].iter().all(|pattern| !fits(pattern, "invert-guard")));
    }

    #[test]
    fn a_count_is_a_number_or_a_rising_range() {
        for (text, min, max) in [("2", 2, 2), ("0..3", 0, 3), ("1..=2", 1, 2), ("1-3", 1, 3)] {
            assert_eq!(text.parse(), Ok(CountRange { min, max }));
        }
        for text in ["3..1", "", "a..b", "-1", "1.."] {
            assert!(text.parse::<CountRange>().is_err(), "{text}");
        }
    }
}
