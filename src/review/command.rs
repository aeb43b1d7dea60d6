//! A reviewer that is a command: how it is started, and what counts as its answer.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf, absolute};

use anyhow::Result;

use super::formats::{self, Comment, Said, excerpt};
use super::run::Review;
use super::tools::Call;
use super::workspace::Workspace;
use super::{Sandbox, Tool, Usage};
use crate::support::error::{problem, usage};
use crate::support::process::{Ending, Finished, Limits};
use crate::support::seed::Seed;
use crate::support::text_file;

/// The most that is kept of each of a reviewer's streams.
const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// The most that is read of a file of findings.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// An outcome names so many parts of the output that were not read.
const MAX_UNREAD: usize = 100;

pub struct ReviewCommand {
    /// As typed.
    words: Vec<OsString>,
    /// The program's file.
    program: PathBuf,
    limits: Limits,
    /// Exit codes beside 0 with which it has done its work.
    ok_exits: Vec<i32>,
    /// The ready-made call with which `words` start.
    tool: Option<Tool>,
}

impl ReviewCommand {
    pub fn new(words: Vec<OsString>, limits: Limits, ok_exits: Vec<i32>) -> Result<Self> {
        let typed = Path::new(words.first().map_or("".as_ref(), OsString::as_os_str));
        let is_program = |path: &PathBuf| {
            fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
        };
        let found = if typed.components().count() > 1 {
            Some(typed.to_owned()).filter(is_program)
        } else {
            let folders = std::env::var_os("PATH").unwrap_or_default();
            std::env::split_paths(&folders).map(|folder| folder.join(typed)).find(is_program)
        };
        let Some(program) = found else {
            return Err(usage(
                format!("there is no program `{}`, or it is not executable", typed.display()),
                "give the program and its arguments as separate words, or a line as sh -c 'LINE'",
            ));
        };
        let limits = Limits { output: MAX_OUTPUT_BYTES, ..limits };
        Ok(Self { words, program: absolute(program)?, limits, ok_exits, tool: None })
    }

    /// A tool's own call, with the user's further arguments after it.
    pub fn of_tool(
        tool: Tool,
        more: &[OsString],
        limits: Limits,
        ok_exits: &[i32],
    ) -> Result<Self> {
        let words = tool.command.iter().map(OsString::from).chain(more.iter().cloned());
        let Ok(command) = Self::new(words.collect(), limits, [&tool.ok_exit, ok_exits].concat())
        else {
            let (name, program) = (&tool.name, &tool.command[0]);
            let hint = tool.install.as_deref().unwrap_or("install it, or correct its `command`");
            return Err(problem(format!("{name} is not installed: there is no `{program}`"), hint));
        };
        Ok(Self { tool: Some(tool), ..command })
    }

    /// Changes with its words, and with a script that is the program or its first argument.
    pub(super) fn fingerprint(&self) -> Seed {
        let words =
            self.words.iter().fold(Seed::new(0), |seed, it| seed.with(it.as_encoded_bytes()));
        let files = self.words.iter().take(2).filter(|word| Path::new(word).is_file());
        let scripts = files.filter_map(|file| fs::read_to_string(file).ok());
        let seed = scripts.fold(words.with(format!("{:?}", self.ok_exits)), Seed::with);
        self.tool.as_ref().map_or(seed, |tool| tool.fingerprint(seed))
    }

    pub(super) fn check_in_sight(&self, sandbox: &Sandbox) -> Result<()> {
        if !sandbox.hides(&self.program) {
            return Ok(());
        }
        let program = self.program.display();
        Err(problem(
            format!("{program} is in a folder that is hidden from the reviewer"),
            "move it, or name it and what it needs with --expose",
        ))
    }

    pub(super) fn review(&self, workspace: &Workspace<'_>, repeat: u32) -> Result<Review> {
        let output = workspace.path("findings");
        let finished = self.start(workspace, &output, repeat)?;
        let stdout = if finished.stdout.is_cut() { String::new() } else { finished.stdout.text() };
        // A link would be followed outside the sandbox.
        let is_written = fs::symlink_metadata(&output).is_ok_and(|file| file.is_file());
        let written = is_written.then(|| text_file::read(&output).map_err(|it| it.to_string()));
        let file = written.as_ref().and_then(|text| text.as_deref().ok());

        let mut raw =
            vec![("stdout", finished.stdout.bytes()), ("stderr", finished.stderr.bytes())];
        raw.extend(file.map(|text| ("output", text.as_bytes().to_vec())));
        let usage = Usage::reported_in(file.into_iter().chain([stdout.as_str()]));
        let text = match &written {
            Some(text) => {
                text.as_deref().map_err(|why| format!("its output cannot be read: {why}"))
            }
            None if finished.stdout.is_cut() => {
                Err(format!("it printed more than {} MB, the limit", MAX_OUTPUT_BYTES >> 20))
            }
            None if self.tool.as_ref().is_some_and(Tool::writes_a_file) => Ok(""),
            None => Ok(stdout.as_str()),
        };
        let must_answer = self.tool.as_ref().is_some_and(|tool| !tool.may_be_silent);
        let mut unread = Vec::new();
        let answer = text.and_then(|text| match must_answer && text.trim().is_empty() {
            true => Err(reported(&finished).unwrap_or_else(|| "it gave no answer".to_owned())),
            false => comments(text, workspace, &mut unread),
        });
        let comments = self.judge(&finished, answer, workspace);
        let usage = Usage { seconds: finished.elapsed.as_secs_f64(), ..usage };
        Ok(Review { comments, unread, raw, usage })
    }

    fn start(&self, workspace: &Workspace<'_>, output: &Path, repeat: u32) -> Result<Finished> {
        let Call { mut words, variables } = match &self.tool {
            Some(tool) => tool.call(workspace)?,
            None => Call { words: Vec::new(), variables: Vec::new() },
        };
        words.extend(self.words.iter().skip(words.len()).cloned());
        let reachable =
            |word: &OsString| workspace.users_file(word).map_or(word.clone(), Into::into);
        let arguments = words.iter().skip(1).map(reachable);
        let job = workspace
            .job([self.program.clone().into()].into_iter().chain(arguments).collect())
            .limits(self.limits)
            .answering_in(output, MAX_FILE_BYTES)
            .env("PRSMITH_OUTPUT", output)
            .env("PRSMITH_REPEAT", repeat.to_string());
        let job = variables.into_iter().fold(job, |job, (name, value)| job.env(name, value));
        job.run_in(&workspace.checkout())
    }

    fn judge(&self, finished: &Finished, answer: Answer, workspace: &Workspace<'_>) -> Answer {
        let has_findings = answer.as_ref().is_ok_and(|comments| !comments.is_empty());
        let answer = match finished.ending {
            Ending::Exited(code) if code == 0 || self.ok_exits.contains(&code) => answer,
            // That is how linters say that they found something.
            Ending::Exited(1) if has_findings => answer,
            Ending::TooMuchOutput if answer.is_err() => answer,
            Ending::Exited(_) if let Some(error) = reported(finished) => Err(error),
            _ => Err(format!("it {}", workspace.ending(finished))),
        };
        answer.map_err(|why| workspace.relative(&why))
    }
}

/// The comments, or why the attempt failed.
pub(super) type Answer = Result<Vec<Comment>, String>;

/// `unread` gets the parts of the text that are neither findings nor damaged ones.
fn comments(text: &str, workspace: &Workspace<'_>, unread: &mut Vec<String>) -> Answer {
    let unreadable = |why| format!("its output cannot be read: {why}");
    let mut parsed = formats::parse(text).map_err(unreadable)?;
    if !parsed.damage.is_empty() {
        return Err(unreadable(parsed.damage.swap_remove(0)));
    }
    let (mut comments, mut remarks) = (Vec::new(), Vec::new());
    for entry in parsed.entries {
        match entry.said {
            Said::Comment(comment) => comments.push(comment),
            Said::Remark(message) if !message.is_empty() => remarks.push(message),
            Said::Failed(reason) => return Err(as_error(&reason)),
            Said::Remark(_) | Said::Nothing => {}
        }
    }
    if !comments.is_empty() {
        parsed.asides.extend(remarks.iter().map(|it| format!("a remark: `{}`", excerpt(it))));
    } else if let Some(notice) = remarks.iter().find_map(|remark| formats::bots::notice(remark)) {
        return Err(as_error(&notice));
    } else {
        comments.extend(remarks.into_iter().map(|message| Comment {
            file: None,
            lines: None,
            message,
        }));
    }
    unread.extend(parsed.asides.iter().take(MAX_UNREAD).map(|aside| workspace.relative(aside)));
    let relative = |Comment { file, lines, message }| Comment {
        file: file.map(|file| workspace.relative(&file)),
        lines,
        message: workspace.relative(&message),
    };
    Ok(comments.into_iter().map(relative).collect())
}

/// The error that a tool states as JSON, which says more than its exit code.
fn reported(finished: &Finished) -> Option<String> {
    let outputs = [&finished.stdout, &finished.stderr].into_iter();
    let parsed = outputs.filter_map(|output| formats::parse(&output.text()).ok());
    parsed.flat_map(|parsed| parsed.entries).find_map(|entry| match entry.said {
        Said::Failed(reason) => Some(as_error(&reason)),
        _ => None,
    })
}

fn as_error(reason: &str) -> String {
    format!("it reported an error: {}", excerpt(reason))
}
