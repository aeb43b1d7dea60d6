//! Gathers the findings that say the same thing, whoever made them.

use std::collections::BTreeSet;

use crate::dataset::{Issue, Location, PooledFinding};
use crate::mined::overlap;
use crate::review::Finding;
use crate::score::likeness;
use crate::score::queue::FindingKey;

/// Reviewers put one comment a few lines apart.
const NEAR_LINES: u32 = 5;
/// Each member counts as a hit, so two claims about one line must not pass for one.
const SAME_CLAIM: f64 = 0.55;

pub struct Group<'a> {
    /// Where the first member stands, on lines that the reviewed diff shows.
    pub at: Location,
    /// The first speaks for the group.
    pub findings: Vec<PooledFinding>,
    pub reviewers: BTreeSet<&'a str>,
    /// The candidate that an earlier run made of it.
    pub earlier: Option<&'a Issue>,
}

impl<'a> Group<'a> {
    /// `None` for a candidate that no reviewer brought up.
    pub fn resume(candidate: &'a Issue) -> Option<Self> {
        let grounds = &candidate.grounds;
        Some(Self {
            at: Location::new(&candidate.file_path, candidate.lines()?),
            findings: Some(grounds.findings.clone()).filter(|it| !it.is_empty())?,
            reviewers: grounds.found_by.iter().map(String::as_str).collect(),
            earlier: Some(candidate),
        })
    }

    pub fn message(&self) -> &str {
        &self.findings[0].message
    }

    /// Only the first member is compared, so that a chain of likenesses cannot drift.
    fn fit(&self, finding: &PooledFinding, at: &Location) -> Option<f64> {
        if self.findings.iter().any(|it| it.key == finding.key) {
            return Some(f64::INFINITY);
        }
        let near = Location::new(&at.file_path, at.lines().widened(NEAR_LINES));
        overlap(&self.at, &near)
            .then(|| likeness(self.message(), &finding.message))
            .filter(|&likeness| likeness >= SAME_CLAIM)
    }
}

/// Adds each finding to the group that it fits best, or to a new one.
pub fn gather<'a>(groups: &mut Vec<Group<'a>>, mut findings: Vec<(&'a Finding, Location)>) {
    // The fullest comment speaks for its group. No order depends on a reviewer's name.
    findings
        .sort_by_cached_key(|(it, _)| (std::cmp::Reverse(it.message.len()), FindingKey::of(it)));
    for (finding, at) in findings {
        let pooled =
            PooledFinding { key: FindingKey::of(finding).0, message: finding.message.clone() };
        let fits = groups
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it.fit(&pooled, &at)?)));
        let best = fits.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index);
        let index = best.unwrap_or_else(|| {
            groups.push(Group {
                at,
                findings: Vec::new(),
                reviewers: BTreeSet::new(),
                earlier: None,
            });
            groups.len() - 1
        });
        let group = &mut groups[index];
        group.reviewers.insert(&finding.reviewer);
        if group.findings.iter().all(|it| it.key != pooled.key) {
            group.findings.push(pooled);
        }
    }
    groups.sort_by_key(|group| (group.at.file_path.clone(), group.at.lines()));
}
