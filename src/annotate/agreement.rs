//! How far annotators agree, on their first votes: those were cast before they saw each other's.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantArray;

use super::entry::{Annotator, Verdict};
use super::item_id::Queue;
use super::tally::Tally;

/// One pair of people on one queue.
#[derive(Debug, PartialEq, Serialize)]
pub struct Agreement {
    pub queue: Queue,
    pub annotators: [Annotator; 2],
    /// How many items both voted on.
    pub shared: usize,
    /// The share of those on which they voted alike.
    pub raw: f64,
    /// Cohen's kappa. `None` where both always gave the same one verdict, which chance explains.
    pub kappa: Option<f64>,
}

pub fn agreements(tally: &Tally<'_>) -> Vec<Agreement> {
    let mut pairs: BTreeMap<_, Vec<[Verdict; 2]>> = BTreeMap::new();
    for (subject, ballots) in &tally.ballots {
        let Some(queue) = subject.queue() else { continue };
        let first: BTreeMap<_, _> =
            ballots.votes.iter().rev().map(|cast| (&cast.annotator, cast)).collect();
        let first: Vec<_> = first.into_values().filter(|cast| !cast.is_authors).collect();
        for (index, a) in first.iter().enumerate() {
            for b in &first[index + 1..] {
                let verdicts = pairs.entry((queue, [&a.annotator, &b.annotator])).or_default();
                verdicts.push([a.vote.verdict, b.vote.verdict]);
            }
        }
    }
    let agreement = |((queue, pair), verdicts): ((_, [&Annotator; 2]), Vec<[Verdict; 2]>)| {
        let share = |count: usize| count as f64 / verdicts.len() as f64;
        let rate = |who: usize, it| share(verdicts.iter().filter(|both| both[who] == it).count());
        let raw = share(verdicts.iter().filter(|[a, b]| a == b).count());
        let chance: f64 = Verdict::VARIANTS.iter().map(|&it| rate(0, it) * rate(1, it)).sum();
        let kappa = (chance < 1.0).then(|| (raw - chance) / (1.0 - chance));
        Agreement { queue, annotators: pair.map(Clone::clone), shared: verdicts.len(), raw, kappa }
    };
    pairs.into_iter().map(agreement).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::annotate::tally::tests::entries;

    fn agreement(pairs: &[[&str; 2]]) -> Agreement {
        let vote = |item, verdict| json!({"subject": format!("issue:{item}"), "verdict": verdict});
        let mut rows = Vec::new();
        for (item, &[a, b]) in pairs.iter().enumerate() {
            rows.extend([("a", vote(item, a)), ("b", vote(item, b)), ("b", vote(item, a))]);
        }
        agreements(&Tally::new(&entries(&rows))).remove(0)
    }

    #[test]
    fn kappa_is_of_first_votes_even_if_people_come_round() {
        let (yes, no) = ("accept", "reject");
        let table = [([yes, yes], 20), ([yes, no], 5), ([no, yes], 10), ([no, no], 15)];
        let pairs: Vec<_> = table.into_iter().flat_map(|(pair, n)| vec![pair; n]).collect();
        let found = agreement(&pairs);
        assert_eq!((found.shared, found.raw), (50, 0.7));
        assert!((found.kappa.unwrap() - 0.4).abs() < 1e-9);
    }

    #[test]
    fn kappa_is_undefined_if_nobody_ever_varies() {
        let found = agreement(&[["accept"; 2]; 3]);
        assert_eq!((found.raw, found.kappa), (1.0, None));
    }
}
