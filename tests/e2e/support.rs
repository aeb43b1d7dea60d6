//! Small repositories for tests, and the binary cut off from the user's own settings.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder that holds a repository named `shop` and serves as the home folder.
pub struct Fixture {
    root: TempDir,
    time: Cell<i64>,
}

impl Fixture {
    pub fn new() -> Self {
        let fixture = Self { root: TempDir::new().unwrap(), time: Cell::new(1_700_000_000) };
        fs::create_dir(fixture.repo()).unwrap();
        fixture.git(&["init", "-q", "-b", "main"]);
        fixture
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn repo(&self) -> PathBuf {
        self.path("shop")
    }

    pub fn git(&self, args: &[&str]) -> String {
        self.git_in(&self.repo(), args)
    }

    pub fn git_in(&self, folder: &Path, args: &[&str]) -> String {
        let mut git = self.isolated("git");
        for who in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{who}_NAME"), "dev")
                .env(format!("GIT_{who}_EMAIL"), "dev@example.com")
                .env(format!("GIT_{who}_DATE"), format!("{} +0000", self.time.get()));
        }
        let output = git.current_dir(folder).args(args).output().unwrap();
        assert!(
            output.status.success(),
            "git {args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
    }

    /// Writes a file of the repository.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.repo().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Commits everything, an hour after the last commit, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        self.time.set(self.time.get() + 3600);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Writes what `demo -o NAME` would. The demo is made once for all tests.
    pub fn add_demo(&self, name: &str) {
        static ARCHIVE: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let maker = Fixture::new();
            maker.stdout(&["demo", "-o", "demo"]);
            let mut tar = assert_cmd::Command::from_std(maker.isolated("tar"));
            tar.args(["-cf", "-", "-C", "demo", "."]).unwrap().stdout
        });
        fs::create_dir(self.path(name)).unwrap();
        let mut tar = assert_cmd::Command::from_std(self.isolated("tar"));
        tar.args(["-xf", "-", "-C", name]).write_stdin(ARCHIVE.as_slice()).unwrap();
    }

    pub fn wait_days(&self, days: i64) {
        self.time.set(self.time.get() + days * 86_400);
    }

    /// The binary, run in the scratch folder, so that `shop` names the repository.
    pub fn prsmith(&self, args: &[&str]) -> assert_cmd::Command {
        assert_cmd::Command::from_std(self.process(args))
    }

    pub fn process(&self, args: &[&str]) -> Command {
        let mut command = self.isolated(env!("CARGO_BIN_EXE_prsmith"));
        command.args(args);
        command
    }

    /// What a successful run printed.
    pub fn stdout(&self, args: &[&str]) -> String {
        String::from_utf8(self.prsmith(args).assert().success().get_output().stdout.clone())
            .unwrap()
    }

    /// What a run that exits with `code` printed as its error.
    pub fn stderr(&self, args: &[&str], code: i32) -> String {
        String::from_utf8(self.prsmith(args).assert().code(code).get_output().stderr.clone())
            .unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn isolated(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.root.path())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .env("HOME", self.root.path())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
