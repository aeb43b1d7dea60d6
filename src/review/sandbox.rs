//! Hides the answer from a command, with bubblewrap. It is no guard against a hostile one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::formats::excerpt;
use crate::support::process::{Job, Limits};

/// The machine as it is, with nothing at the hidden paths.
#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    hidden: Vec<PathBuf>,
    exposed: Vec<PathBuf>,
}

impl Sandbox {
    /// The error says why bubblewrap cannot be used here.
    pub fn probe() -> Result<Self, String> {
        let sandbox = Self::default();
        let words =
            sandbox.wrap(Path::new("/"), Path::new("/"), ["/bin/sh", "-c", ":"].map(Into::into));
        let limits = Limits { time: Duration::from_secs(30), ..Limits::default() };
        match Job::argv(words).limits(limits).run_in(Path::new("/")) {
            Ok(tried) if tried.ending.is_success() => Ok(sandbox),
            Ok(tried) => {
                Err(format!("bubblewrap does not work here ({})", excerpt(&tried.stderr.text())))
            }
            Err(_) => Err("bubblewrap is not installed".to_owned()),
        }
    }

    /// What does not exist needs no hiding, nor does a pipe or a terminal.
    pub fn hide(&mut self, path: &Path) {
        let path = path.canonicalize().ok().filter(|path| path.is_file() || path.is_dir());
        let Some(path) = path else { return };
        if !self.hidden.iter().any(|hidden| path.starts_with(hidden)) {
            self.hidden.retain(|hidden| !hidden.starts_with(&path));
            self.hidden.push(path);
        }
    }

    /// Shows a part of what is hidden again, read-only.
    pub fn expose(&mut self, path: &Path) {
        self.exposed.extend(path.canonicalize());
    }

    pub fn hides(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        let is_under = |folders: &[PathBuf]| folders.iter().any(|it| path.starts_with(it));
        is_under(&self.hidden) && !is_under(&self.exposed)
    }

    /// The command line that runs `command` in `folder`, with `own` in sight and writable.
    pub(super) fn wrap(
        &self,
        own: &Path,
        folder: &Path,
        command: impl IntoIterator<Item = OsString>,
    ) -> Vec<OsString> {
        // Our own entry in /proc leads to the hidden files, and with capabilities root could
        // unmount what covers them.
        let fixed =
            "bwrap --dev-bind / / --unshare-pid --proc /proc --cap-drop ALL --die-with-parent";
        let mut words: Vec<OsString> = fixed.split(' ').map(Into::into).collect();
        let mut add = |flag: &str, paths: &[&Path]| {
            words.push(flag.into());
            words.extend(paths.iter().map(Into::into));
        };
        for path in &self.hidden {
            if path.is_dir() {
                add("--tmpfs", &[path]);
            } else {
                add("--ro-bind", &[Path::new("/dev/null"), path]);
            }
        }
        for path in &self.exposed {
            add("--ro-bind", &[path, path]);
        }
        if self.hides(own) {
            add("--bind", &[own, own]);
        }
        add("--chdir", &[folder]);
        add("--", &[]);
        words.extend(command);
        words
    }
}
