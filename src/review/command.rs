//! A reviewer that is a command: how it is started, and what counts as its answer.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf, absolute};

use anyhow::Result;

use super::Sandbox;
use super::formats::{self, Comment, Said, excerpt};
use super::run::Review;
use super::workspace::Workspace;
use crate::support::error::{problem, usage};
use crate::support::process::{Ending, Finished, Limits};
use crate::support::seed::Seed;
use crate::support::text_file;

/// The most that is kept of each of a reviewer's streams.
const MAX_OUTPUT_BYTES: usize = 64 << 20;

pub struct ReviewCommand {
    /// As typed.
    words: Vec<OsString>,
    /// The program's file.
    program: PathBuf,
    limits: Limits,
    /// Exit codes beside 0 with which it has done its work.
    ok_exits: Vec<i32>,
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
        Ok(Self { words, program: absolute(program)?, limits, ok_exits })
    }

    /// Changes with its words, and with a script that is the program or its first argument.
    pub(super) fn fingerprint(&self) -> Seed {
        let words =
            self.words.iter().fold(Seed::new(0), |seed, it| seed.with(it.as_encoded_bytes()));
        let files = self.words.iter().take(2).filter(|word| Path::new(word).is_file());
        let scripts = files.filter_map(|file| fs::read_to_string(file).ok());
        scripts.fold(words.with(format!("{:?}", self.ok_exits)), Seed::with)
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
        let reachable =
            |word: &OsString| workspace.users_file(word).map_or(word.clone(), Into::into);
        let arguments = self.words.iter().skip(1).map(reachable);
        let words = [self.program.clone().into()].into_iter().chain(arguments).collect();
        let output = workspace.path("findings");
        let variables = [
            ("PRSMITH_OUTPUT", output.clone().into()),
            ("PRSMITH_REPEAT", repeat.to_string().into()),
        ];
        let finished = workspace.run(words, &variables, self.limits)?;

        let mut raw =
            vec![("stdout", finished.stdout.bytes()), ("stderr", finished.stderr.bytes())];
        // A link would be followed outside the sandbox.
        let text = if fs::symlink_metadata(&output).is_ok_and(|file| file.is_file()) {
            let text = text_file::read(&output).map_err(|error| error.to_string());
            raw.extend(text.iter().map(|text| ("output", text.clone().into_bytes())));
            text
        } else if finished.stdout.is_cut() {
            Err(format!("it is longer than {} MB", MAX_OUTPUT_BYTES >> 20))
        } else {
            Ok(finished.stdout.text())
        };
        let comments = match text.and_then(|text| comments(&text, workspace)) {
            Ok(answer) => answer,
            Err(why) => Err(format!("its output cannot be read: {why}")),
        };
        let comments = self.judge(&finished, comments, workspace);
        Ok(Review { comments, raw, elapsed: finished.elapsed })
    }

    fn judge(&self, finished: &Finished, answer: Answer, workspace: &Workspace<'_>) -> Answer {
        let has_findings = answer.as_ref().is_ok_and(|comments| !comments.is_empty());
        match finished.ending {
            Ending::Exited(code) if code == 0 || self.ok_exits.contains(&code) => {
                answer.map_err(|why| workspace.relative(&why))
            }
            // That is how linters say that they found something.
            Ending::Exited(1) if has_findings => answer,
            _ => Err(format!("it {}", workspace.ending(finished))),
        }
    }
}

/// The comments, or why the attempt failed.
pub(super) type Answer = Result<Vec<Comment>, String>;

/// The outer error is for output that cannot be read in full.
fn comments(text: &str, workspace: &Workspace<'_>) -> Result<Answer, String> {
    let mut parsed = formats::parse(text)?;
    if !parsed.damage.is_empty() {
        return Err(parsed.damage.swap_remove(0));
    }
    let said = parsed.entries.into_iter().filter_map(|entry| match entry.said {
        Said::Comment(Comment { file, lines, message }) => Some(Ok(Comment {
            file: file.map(|file| workspace.relative(&file)),
            lines,
            message: workspace.relative(&message),
        })),
        Said::Failed(reason) => Some(Err(format!("it reported an error: {}", excerpt(&reason)))),
        Said::Nothing => None,
    });
    Ok(said.collect())
}
