//! What to plant, and how much of it.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CustomOperator, ManualBug, operators};
use crate::dataset::Family;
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "InjectSettings")]
pub struct Settings {
    pub bugs: CountRange,
    pub violations: CountRange,
    /// Keep a PR that already breaks a rule, and list that as an issue.
    pub keep_noncompliant: bool,
    /// Empty for all.
    pub families: Vec<Family>,
    pub exclude_families: Vec<Family>,
    /// Empty for all.
    pub operators: Vec<String>,
    pub exclude_operators: Vec<String>,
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
            .find(|name| !known.contains(&name.as_str()))
        {
            let nearest = known
                .iter()
                .min_by_key(|name| strsim::levenshtein(name, unknown))
                .copied()
                .unwrap_or_default();
            return Err(usage(
                format!("there is no operator `{unknown}`"),
                format!("did you mean `{nearest}`? `prsmith sites SOURCE` lists them all"),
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
        self.known_operators().filter(|&(name, family)| self.allows(name, family))
    }

    fn known_operators(&self) -> impl Iterator<Item = (&str, Family)> {
        let custom =
            self.custom_operators.iter().map(|operator| (operator.name.as_str(), operator.family));
        operators::ALL.iter().map(|operator| (operator.name, operator.family)).chain(custom)
    }

    pub(super) fn allows(&self, operator: &str, family: Family) -> bool {
        let names = |list: &[String]| list.iter().any(|name| name == operator);
        (self.families.is_empty() || self.families.contains(&family))
            && (self.operators.is_empty() || names(&self.operators))
            && !self.exclude_families.contains(&family)
            && !names(&self.exclude_operators)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
