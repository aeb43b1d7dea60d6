//! Runs users' commands within limits, and leaves nothing of them running.

mod capture;
mod environment;
mod family;

use std::ffi::OsString;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use anyhow::{Context, Result};

use crate::support::error::problem;
use capture::Capture;
pub use capture::Captured;
pub use environment::Environment;
use family::Family;

/// How often the limits are checked.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// What a command may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    /// Resident bytes of all its processes together. Enforced where there is a `/proc`.
    pub memory: Option<u64>,
    /// Bytes kept of each stream. Past that, the middle is left out.
    pub output: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(600), memory: None, output: 16 << 20 }
    }
}

/// A command and the conditions under which it runs.
#[derive(Clone, Debug)]
pub struct Job {
    argv: Vec<OsString>,
    environment: Environment,
    variables: Vec<(OsString, OsString)>,
    limits: Limits,
    joins_streams: bool,
    /// The file that holds its answer in place of stdout, and the most bytes that it may have.
    answer: Option<(PathBuf, u64)>,
}

/// Why a command is no longer running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    OutOfMemory,
    TooMuchOutput,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Captured,
    pub stderr: Captured,
    pub elapsed: Duration,
}

impl Job {
    /// A program and its arguments, with no shell between.
    pub fn argv(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            argv: words.into_iter().map(Into::into).collect(),
            environment: Environment::default(),
            variables: Vec::new(),
            limits: Limits::default(),
            joins_streams: false,
            answer: None,
        }
    }

    /// A line for `sh`. Pass untrusted text through [`Job::env`], never inside the line.
    pub fn shell(line: &str) -> Self {
        Self::argv(["/bin/sh", "-c", line])
    }

    /// What it inherits. Unless told otherwise, that is no secrets.
    pub fn environment(self, environment: Environment) -> Self {
        Self { environment, ..self }
    }

    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Captures stderr within stdout, in the order written.
    pub fn join_streams(self) -> Self {
        Self { joins_streams: true, ..self }
    }

    /// Ends it once its answer is too long to be read: `file` if it writes that, or else stdout.
    pub fn answering_in(self, file: &Path, most_bytes: u64) -> Self {
        Self { answer: Some((file.to_owned(), most_bytes)), ..self }
    }

    fn has_said_too_much(&self, stdout: &Capture) -> bool {
        self.answer.as_ref().is_some_and(|(file, most)| {
            file.symlink_metadata().map_or_else(|_| stdout.is_cut(), |file| file.len() > *most)
        })
    }

    /// Runs it to its end or its limit. An error means that it could not be started.
    pub fn run_in(&self, folder: &Path) -> Result<Finished> {
        let started = Instant::now();
        let mut family = Family::found().context("cannot start /bin/sh")?;
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        let stderr_end = if self.joins_streams {
            drop(stderr_end);
            stdout_end.try_clone()?
        } else {
            stderr_end
        };
        let mut child = self.spawn(folder, family.group(), stdout_end, stderr_end)?;
        let streams = [stdout, stderr].map(|pipe| Capture::start(pipe, self.limits.output));

        let (sender, exit) = mpsc::channel();
        thread::spawn(move || sender.send(child.wait()).ok());
        let ending = loop {
            match exit.recv_timeout(WATCH_INTERVAL) {
                Ok(status) => break Ending::from(status?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(lost) => return Err(lost.into()),
            }
            let resident = family.census();
            if self.limits.memory.is_some_and(|limit| resident > limit) {
                break Ending::OutOfMemory;
            }
            if self.has_said_too_much(&streams[0]) {
                break Ending::TooMuchOutput;
            }
            if started.elapsed() >= self.limits.time {
                break Ending::TimedOut;
            }
        };
        drop(family);
        let [stdout, stderr] = streams.map(Capture::finish);
        Ok(Finished { ending, stdout, stderr, elapsed: started.elapsed() })
    }

    fn spawn(
        &self,
        folder: &Path,
        group: i32,
        stdout: io::PipeWriter,
        stderr: io::PipeWriter,
    ) -> Result<Child> {
        let (program, arguments) = self.argv.split_first().context("the command is empty")?;
        Command::new(program)
            .args(arguments)
            .current_dir(folder)
            .env_clear()
            .envs(self.environment.variables())
            .env("PWD", std::path::absolute(folder)?)
            .envs(self.variables.iter().cloned())
            .process_group(group)
            .stdin(Stdio::null())
            .stdout(stdout)
            .stderr(stderr)
            .spawn()
            .map_err(|error| {
                let message = format!("cannot start {}: {error}", program.to_string_lossy());
                problem(message, "name a program on PATH, or give its full path")
            })
    }
}

impl Ending {
    pub fn is_success(self) -> bool {
        self == Self::Exited(0)
    }
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        status.code().map_or_else(|| Self::Signalled(status.signal().unwrap_or(0)), Self::Exited)
    }
}

/// Completes "the command …".
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(code) => write!(f, "exited with {code}"),
            Self::Signalled(signal) => write!(f, "was ended by signal {signal}"),
            Self::TimedOut => f.write_str("ran past its time limit"),
            Self::OutOfMemory => f.write_str("ran past its memory limit"),
            Self::TooMuchOutput => f.write_str("ran past its output limit"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(job: Job) -> Finished {
        job.run_in(tempfile::tempdir().unwrap().path()).unwrap()
    }

    fn assert_gone(pids: &Captured) {
        let pids = pids.text();
        assert!(!pids.trim().is_empty());
        for pid in pids.split_whitespace() {
            let is_gone = || {
                thread::sleep(Duration::from_millis(20));
                let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"));
                stat.map_or(true, |stat| stat.contains(") Z "))
            };
            assert!((0..250).any(|_| is_gone()), "{pid} still runs");
        }
    }

    #[test]
    fn streams_and_status_are_reported() {
        let job = Job::shell(r#"cat; printf in; printf '\377%s' "$WORD" >&2; exit 3"#)
            .env("WORD", "$(x)");
        let finished = run(job.clone());
        assert_eq!(finished.ending, Ending::Exited(3));
        assert_eq!(finished.stdout.text(), "in");
        assert_eq!(finished.stderr.text(), "\u{fffd}$(x)");
        assert_eq!(run(job.join_streams()).stdout.text(), "in\u{fffd}$(x)");
    }

    #[test]
    fn a_missing_program_is_named() {
        let error = Job::argv(["no-such-program"]).run_in(Path::new(".")).unwrap_err();
        assert!(error.to_string().contains("cannot start no-such-program"));
    }

    #[test]
    fn what_a_finished_command_leaves_behind_is_ended() {
        let finished = run(Job::shell("sleep 60 & echo $!"));
        assert!(finished.ending.is_success());
        assert_gone(&finished.stdout);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_hanging_command_is_ended_with_grandchildren_in_any_group() {
        let line = "(trap '' TERM; sleep 60 & echo $!; setsid sleep 60 & echo $!; wait) & wait";
        let limits = Limits { time: Duration::from_secs(1), ..Limits::default() };
        let finished = run(Job::shell(line).limits(limits));
        assert_eq!(finished.ending, Ending::TimedOut);
        assert_gone(&finished.stdout);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_command_that_outgrows_its_memory_is_ended() {
        let line = r"held=$(head -c 60000000 /dev/zero | tr '\0' x); sleep 60; echo ${#held}";
        let limits = Limits { memory: Some(20 << 20), ..Limits::default() };
        assert_eq!(run(Job::shell(line).limits(limits)).ending, Ending::OutOfMemory);
    }

    #[test]
    fn long_output_keeps_both_ends() {
        let limits = Limits { output: 20, ..Limits::default() };
        let stdout = run(Job::shell("echo first; seq 100000; echo last").limits(limits)).stdout;
        assert!(stdout.is_cut());
        assert_eq!(stdout.text(), "first\n1\n2\n\n[588886 bytes left out]\n0000\nlast\n");
    }
}
