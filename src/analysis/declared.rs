//! Files that the repository itself declares generated, vendored or only for tests.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use regex::Regex;

use crate::git::{ObjectId, Repo, TreeFile};
use crate::support::{pattern, text_file};
use crate::syntax::Language;

const ATTRIBUTES: [&str; 4] =
    ["linguist-generated", "linguist-vendored", "linguist-documentation", "gitlab-generated"];
/// What tools leave in a folder that they copied from elsewhere.
const VENDORED: [&str; 4] = [".cargo-checksum.json", ".gitrepo", "README.chromium", "moz.yaml"];

static MODULE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^(?<attributes>(?:\s*(?:#\[.*?\]|//.*\n))+)\s*(?:pub(?:\([^)]*\))? )?mod (?:r#)?(?<name>[a-zA-Z0-9_]+);",
    )
});
static FOR_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    // In `any`, the other condition is nearly always a feature that lends the helpers to other tests.
    pattern(
        r#"#\[cfg\((?:(?:test|doctest|fuzzing)\)|all\((?:[^()]*, *)?test *[,)]|any\((?:(?:test|fuzzing|doctest|feature *= *"[^"]*(?:test|mock|fuzz)[^"]*"),? *)+\))"#,
    )
});
static MODULE_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"#\[path *= *"(?:\./)?([^"]+)"\]"#));
static TEST_PROJECT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)<IsTestProject>true|Include="Microsoft\.NET\.Test\.Sdk""#));

/// What one commit declares. Only the folders above the files asked about are read.
pub struct Declared<'a> {
    repo: &'a Repo,
    commit: ObjectId,
    folders: HashMap<String, Folder>,
}

struct Folder {
    files: Vec<TreeFile>,
    /// A later one overrules an earlier one of its kind.
    marks: Vec<Mark>,
    /// Paths from here to Rust modules for tests, read once a Rust file is asked about.
    test_modules: Option<Vec<String>>,
}

struct Mark {
    kind: &'static str,
    paths: GlobMatcher,
    is_set: bool,
}

impl<'a> Declared<'a> {
    pub fn at(repo: &'a Repo, commit: ObjectId) -> Self {
        Self { repo, commit, folders: HashMap::new() }
    }

    /// Those of the commit's `files` that are runtime source, by their paths and by what is declared.
    pub fn runtime_files(mut self, files: &[TreeFile]) -> Result<Vec<TreeFile>> {
        let mut kept = Vec::new();
        for file in files {
            if self.is_runtime(&file.path)? {
                kept.push(file.clone());
            }
        }
        Ok(kept)
    }

    pub fn is_runtime(&mut self, path: &str) -> Result<bool> {
        let Some(language) = Language::of_runtime_path(path) else { return Ok(false) };
        let mut marked = HashMap::new();
        for end in [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1)) {
            let (folder, rest) = path.split_at(end);
            let marks = self.folder(folder)?.marks.iter().filter(|mark| mark.paths.is_match(rest));
            marked.extend(marks.map(|mark| (mark.kind, mark.is_set)));
            if language.name() == "rust" && self.is_test_module(folder, rest)? {
                return Ok(false);
            }
        }
        Ok(!marked.into_values().any(|is_set| is_set))
    }

    fn folder(&mut self, path: &str) -> Result<&mut Folder> {
        if !self.folders.contains_key(path) {
            let files = self.repo.files_in(self.commit, path)?;
            let mut marks = Vec::new();
            for file in &files {
                marks.extend(self.marks_in(path, file)?);
            }
            self.folders.insert(path.to_owned(), Folder { files, marks, test_modules: None });
        }
        Ok(self.folders.get_mut(path).expect("it was just put in"))
    }

    fn marks_in(&self, folder: &str, file: &TreeFile) -> Result<Vec<Mark>> {
        let (name, text) = (&file.path[folder.len()..], || self.text(file));
        let globs: Vec<String> = match name {
            ".gitattributes" => return Ok(attributes(&text()?)),
            ".editorconfig" => return Ok(editorconfig(&text()?)),
            "Cargo.toml" => cargo_targets(&text()?, folder.is_empty()),
            ".openapi-generator-ignore" => {
                let notes =
                    self.repo.files_in(self.commit, &format!("{folder}.openapi-generator/"))?;
                let list = notes.iter().find(|file| file.path.ends_with("/FILES"));
                let list = list.map(|file| self.text(file)).transpose()?.unwrap_or_default();
                list.lines().map(globset::escape).collect()
            }
            _ if VENDORED.contains(&name) && !folder.is_empty() => vec!["**".into()],
            _ if name.ends_with(".csproj") && TEST_PROJECT.is_match(&text()?) => vec!["**".into()],
            _ => Vec::new(),
        };
        Ok(globs.iter().filter_map(|glob| mark("listed", &format!("/{glob}"), true)).collect())
    }

    fn is_test_module(&mut self, folder: &str, rest: &str) -> Result<bool> {
        if self.folder(folder)?.test_modules.is_none() {
            let modules = self.test_modules(folder)?;
            self.folder(folder)?.test_modules = Some(modules);
        }
        let stem = rest.trim_end_matches(".rs");
        let holds = |module: &String| {
            stem.strip_prefix(module.as_str())
                .is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        Ok(self.folders[folder].test_modules.iter().flatten().any(holds))
    }

    /// `a.rs` has its modules in `a/`, unless it is the root of a crate or gives their paths.
    fn test_modules(&self, folder: &str) -> Result<Vec<String>> {
        let mut modules = Vec::new();
        for file in &self.folders[folder].files {
            let Some(stem) = file.path[folder.len()..].strip_suffix(".rs") else { continue };
            let text = self.text(file)?;
            // Nearly every file has `cfg(test)`, and few a module in another file.
            let declares = |line: &str| line.ends_with(';') && line.contains("mod ");
            if !text.lines().any(declares) {
                continue;
            }
            let is_root = ["lib", "main", "mod"].contains(&stem) || folder.ends_with("bin/");
            for found in
                MODULE.captures_iter(&text).filter(|it| FOR_TESTS.is_match(&it["attributes"]))
            {
                modules.push(match MODULE_PATH.captures(&found["attributes"]) {
                    Some(path) => path[1].trim_end_matches(".rs").trim_end_matches("/mod").into(),
                    None if is_root => found["name"].to_owned(),
                    None => format!("{stem}/{}", &found["name"]),
                });
            }
        }
        Ok(modules)
    }

    fn text(&self, file: &TreeFile) -> Result<String> {
        Ok(text_file::decode_lossy(&self.repo.blob(file.blob)?.unwrap_or_default()).into_owned())
    }
}

/// As in git, a pattern with no slash is a file's name at any depth.
fn mark(kind: &'static str, glob: &str, is_set: bool) -> Option<Mark> {
    let anywhere = if glob.contains('/') { "" } else { "**/" };
    let glob = format!("{anywhere}{}", glob.trim_start_matches('/'));
    let paths = GlobBuilder::new(&glob).literal_separator(true).build().ok()?.compile_matcher();
    Some(Mark { kind, paths, is_set })
}

fn attributes(text: &str) -> Vec<Mark> {
    let mut marks = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let quoted = line.strip_prefix('"').and_then(|line| line.split_once('"'));
        let Some((glob, rest)) = quoted.or_else(|| line.split_once([' ', '\t'])) else { continue };
        for word in rest.split_whitespace() {
            let (name, value) = word.split_once('=').unwrap_or((word, "true"));
            let kind = ATTRIBUTES.into_iter().find(|it| *it == name.trim_start_matches(['-', '!']));
            marks.extend(kind.and_then(|kind| mark(kind, glob, name == kind && value != "false")));
        }
    }
    marks
}

fn editorconfig(text: &str) -> Vec<Mark> {
    let (mut marks, mut section) = (Vec::new(), "");
    for line in text.lines().map(str::trim) {
        if let Some(glob) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            section = glob;
        } else if let Some((key, value)) = line.split_once('=')
            && key.trim() == "generated_code"
        {
            marks.extend(mark("generated_code", section, value.trim() == "true"));
        }
    }
    marks
}

/// The files of a package that Cargo builds only for tests, benchmarks, examples or fuzzing.
fn cargo_targets(text: &str, is_whole_repository: bool) -> Vec<String> {
    let manifest: toml::Value = toml::from_str(text).unwrap_or(toml::Table::new().into());
    let fuzzes = manifest.get("package").and_then(|it| it.get("metadata")?.get("cargo-fuzz"));
    if fuzzes.is_some() && !is_whole_repository {
        return vec!["**".into()];
    }
    let lists = ["test", "bench", "example"].map(|kind| manifest.get(kind)?.as_array());
    let paths = lists.into_iter().flatten().flatten().filter_map(|it| it.get("path")?.as_str());
    paths.map(|path| globset::escape(path.trim_start_matches("./"))).collect()
}
