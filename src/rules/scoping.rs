//! Decides where, if anywhere, the code keeps a rule.

use std::collections::BTreeSet;

use super::rule::{Scope, Tally, any_covers};

/// What the code must show.
#[derive(Clone, Copy)]
pub struct Bar {
    pub complying: u32,
    pub percent: u32,
}

/// For a rule that the repository configures or writes down.
pub const CITED: Bar = Bar { complying: 5, percent: 95 };
/// A habit that nobody wrote down must be plainer.
pub const UNCITED: Bar = Bar { complying: 20, percent: 97 };
/// That ten places share a name of the project's own is no accident, as ten `const`s would be.
pub const LEARNED: Bar = Bar { complying: 10, percent: 95 };

/// More folders than this make a list of accidents rather than a convention.
const MAX_FOLDERS: usize = 3;

impl Bar {
    pub fn is_met(self, tally: Tally) -> bool {
        tally.complying >= self.complying && tally.reaches(self.percent)
    }
}

/// Whether a lint is broken so often that the project must mean to allow it, as a tool would soon
/// have mended the rest.
pub fn is_tolerated(tally: Tally) -> bool {
    tally.violating >= 10 && !tally.reaches(98)
}

/// One rule's counts, and what the repository says of it.
pub struct Measure<'a> {
    /// By file.
    pub tallies: Vec<(&'a str, Tally)>,
    /// Folders whose configuration or prose asks for the rule.
    pub cited: Vec<String>,
    /// Folders whose configuration turns it off.
    pub waived: Vec<String>,
    /// The bar where nothing asks for the rule; `None` if habit alone is never enough.
    pub habit: Option<Bar>,
}

impl Measure<'_> {
    pub fn within(&self, scope: &Scope) -> Tally {
        self.tallies.iter().filter(|(path, _)| scope.contains(path)).map(|&(_, tally)| tally).sum()
    }

    pub fn under(&self, folder: &str) -> Tally {
        self.within(&Scope { paths: vec![folder.to_owned()], except: Vec::new() })
    }

    /// The largest of these folders in which the rule holds.
    pub fn scope(&self, parts: &BTreeSet<String>) -> Option<Scope> {
        let mut held: Vec<Scope> = Vec::new();
        for folder in parts.iter().chain(&self.cited).collect::<BTreeSet<_>>() {
            let cited = any_covers(&self.cited, folder).then_some(CITED);
            let Some(bar) = cited.or(self.habit) else { continue };
            if held.iter().any(|scope| any_covers(&scope.paths, folder))
                || any_covers(&self.waived, folder)
            {
                continue;
            }
            let scope =
                Scope { paths: vec![folder.clone()], except: self.dissenters(folder, parts) };
            let tally = self.within(&scope);
            // A folder that nothing singles out must hold most of the code, or it complies by chance.
            let singled_out =
                self.cited.contains(folder) || tally.sites() * 2 >= self.under("").sites();
            if bar.is_met(tally)
                && singled_out
                && scope.except.len() <= MAX_FOLDERS
                && tally.sites() * 4 >= self.under(folder).sites() * 3
            {
                held.push(scope);
            }
        }
        if held.is_empty() {
            return None;
        }
        let paths = held.iter().flat_map(|scope| &scope.paths).filter(|path| !path.is_empty());
        let except = held.iter().flat_map(|scope| &scope.except);
        Some(Scope { paths: paths.cloned().collect(), except: except.cloned().collect() })
    }

    /// The parts inside a folder that turn the rule off, or plainly go another way.
    fn dissenters(&self, folder: &str, parts: &BTreeSet<String>) -> Vec<String> {
        let mut dissenters = Vec::new();
        for part in parts.iter().chain(&self.waived).collect::<BTreeSet<_>>() {
            if part.len() > folder.len()
                && part.starts_with(folder)
                && !any_covers(&dissenters, part)
            {
                let tally = self.under(part);
                let is_waived = self.waived.contains(part) && tally.sites() > 0;
                if is_waived || tally.violating >= 10 && !tally.reaches(60) {
                    dissenters.push(part.clone());
                }
            }
        }
        dissenters
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope(counts: &[(&str, u32, u32)], cited: &[&str], waived: &[&str]) -> Option<String> {
        let owned = |folders: &[&str]| folders.iter().map(|&folder| folder.to_owned()).collect();
        let tallies = counts
            .iter()
            .map(|&(path, complying, violating)| (path, Tally { complying, violating }));
        let (cited, waived) = (owned(cited), owned(waived));
        let measure = Measure { tallies: tallies.collect(), cited, waived, habit: Some(UNCITED) };
        let scope = measure.scope(&["", "a/", "b/"].map(str::to_owned).into())?;
        Some(format!("{} but {}", scope.paths.join(" "), scope.except.join(" ")).trim().to_owned())
    }

    #[test]
    fn a_rule_holds_where_the_code_keeps_it() {
        assert_eq!(scope(&[("a/x", 50, 0), ("b/x", 50, 1)], &[], &[]).unwrap(), "but");
        assert_eq!(scope(&[("a/x", 50, 0), ("b/x", 20, 30)], &[], &[]).unwrap(), "a/ but");
        assert_eq!(scope(&[("a/x", 900, 0), ("b/x", 0, 20)], &[], &[]).unwrap(), "but b/");
        assert_eq!(scope(&[("a/x", 90, 0), ("b/x", 9, 0)], &[], &["b/"]).unwrap(), "but b/");
    }

    #[test]
    fn a_small_folder_needs_a_citation() {
        let counts = [("a/x", 25, 0), ("b/x", 300, 200)];
        assert_eq!(scope(&counts, &[], &[]), None);
        assert_eq!(scope(&counts, &[""], &[]), None);
        assert_eq!(scope(&counts, &["a/"], &[]).unwrap(), "a/ but");
    }
}
