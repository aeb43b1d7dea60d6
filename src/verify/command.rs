//! Runs one of the user's shell lines on a tree, and reads what it reports.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::Regex;

use super::test_report::TestReport;
use crate::support::error::{MAKE_ROOM, problem};
use crate::support::process::{Ending, Environment, Job, Limits};
use crate::support::text_file;

/// The system limits the length of a variable, so a longer list is left empty.
const LONGEST_VARIABLE: usize = 100_000;

/// A shell line that the user gave in this call. None is ever read from a dataset.
#[derive(Clone, Debug)]
pub struct ShellCommand {
    pub line: String,
    pub limits: Limits,
    pub environment: Environment,
}

/// One finished command.
#[derive(Clone, Debug)]
pub struct Run {
    pub ending: Ending,
    /// Both streams, without colours.
    pub output: String,
    /// Whether the middle of the output was too long to keep.
    pub is_cut: bool,
    pub tests: TestReport,
    pub elapsed: Duration,
}

impl ShellCommand {
    /// `variables` tell the command about the case. Each of `lists` is a variable that names a file
    /// of paths, each ended by a zero byte.
    pub(super) fn run(
        &self,
        folder: &Path,
        variables: &[(&str, String)],
        lists: &[(&str, &[String])],
    ) -> Result<Run> {
        static COLOURS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]|\r").expect("the pattern is valid")
        });
        let reports = tempfile::tempdir()?;
        let junit = reports.path().join("junit.xml");
        let job = Job::shell(&self.line)
            .environment(self.environment.clone())
            .limits(self.limits)
            .join_streams()
            .env("NO_COLOR", "1")
            .env("PRSMITH_JUNIT", &junit);
        let mut job = variables.iter().fold(job, |job, (name, value)| {
            job.env(name, if value.len() < LONGEST_VARIABLE { value } else { "" })
        });
        for (name, paths) in lists {
            // With `./` before it, no name can be taken for a flag.
            let present = paths.iter().filter(|path| folder.join(path).exists());
            let list = reports.path().join(name);
            fs::write(&list, present.map(|path| format!("./{path}\0")).collect::<String>())?;
            job = job.env(name, list);
        }
        let finished = job.run_in(folder)?;
        let mut output = COLOURS.replace_all(&finished.stdout.text(), "").into_owned();
        if !finished.ending.is_success() {
            [folder, reports.path()].into_iter().try_for_each(|it| check_room(it, &output))?;
        }
        // Names of tests and files must be the same in whichever folder they are next run.
        let root = format!("{}/", folder.canonicalize()?.display());
        output = output.replace(&root, "");
        let documents: Vec<_> = xml_at(&junit).iter().map(|xml| xml.replace(&root, "")).collect();
        let tests = TestReport::from_junit(&documents);
        let tests = tests.unwrap_or_else(|| TestReport::from_output(&output));
        let (ending, is_cut) = (finished.ending, finished.stdout.is_cut());
        Ok(Run { ending, output, is_cut, tests, elapsed: finished.elapsed })
    }
}

/// A command that failed for want of room says nothing about the code.
fn check_room(folder: &Path, output: &str) -> Result<()> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0);
    let free = disk.map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    // Tools delete what they could not finish, and tests may print these words for their own ends.
    let says_full = free < 1 << 30 && output.contains("No space left on device");
    if free < 1 << 20 || says_full || output.contains("Disk quota exceeded") {
        let message = format!("a command failed while the disk of {} was full", folder.display());
        return Err(problem(message, MAKE_ROOM));
    }
    Ok(())
}

/// Some runners write one report, and others a folder of them.
fn xml_at(path: &Path) -> Vec<String> {
    let inside = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = inside.chain([path.to_owned()]).filter(|file| file.is_file());
    files
        .filter_map(|file| fs::read(file).ok())
        .map(|xml| text_file::decode_lossy(&xml).into_owned())
        .collect()
}

impl Run {
    /// Whether it came to its own end, and so gave a verdict.
    pub fn has_exited(&self) -> bool {
        matches!(self.ending, Ending::Exited(_))
    }

    /// Whether nothing failed, by its exit status and by its report.
    pub fn is_green(&self) -> bool {
        self.ending.is_success() && self.tests.failed.is_empty()
    }
}
