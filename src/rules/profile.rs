//! What a language's templates share: `rules/<language>/_profile.yml`.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use regex::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::linter::Linter;
use super::site::Utils;
use crate::support::pattern;

pub static DATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rules");
pub const PROFILE_FILE: &str = "_profile.yml";

static PROFILES: LazyLock<BTreeMap<String, Profile>> = LazyLock::new(|| {
    let profiles = DATA.dirs().filter_map(|folder| {
        let file = DATA.get_file(folder.path().join(PROFILE_FILE))?;
        Some((folder.path().to_string_lossy().into_owned(), read(file)))
    });
    profiles.collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// Globs for the names of the files that make a folder a package.
    pub manifests: Vec<String>,
    /// For AGENTS.md: what no checker of this language looks at.
    pub exempt: String,
    /// A comment or attribute that waives rules. It is sought in a site's line and the one before.
    suppression: String,
    #[serde(skip)]
    compiled_suppression: OnceLock<Regex>,
    #[serde(default)]
    pub linters: Vec<Linter>,
    #[serde(default)]
    pub utils: Utils,
    pub modules: Option<Modules>,
    /// The line after which the rest of a source file is tests.
    pub inline_tests: Option<String>,
}

/// How a language names the project's own modules.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modules {
    /// Captures a statement's `MODULE` and `NAMES`, and `PUBLIC` if it passes them on.
    import: String,
    #[serde(skip)]
    compiled_import: OnceLock<Regex>,
    pub separator: String,
    /// The names, without an extension, of the files that stand for their folders.
    pub index: Vec<String>,
}

impl Modules {
    pub fn import(&self) -> &Regex {
        self.compiled_import.get_or_init(|| pattern(&self.import))
    }
}

impl Profile {
    pub fn of(family: &str) -> Option<&'static Self> {
        PROFILES.get(family)
    }

    pub fn suppresses(&self, lines: &str) -> bool {
        self.compiled_suppression.get_or_init(|| pattern(&self.suppression)).is_match(lines)
    }
}

// The data is compiled in and all of it is loaded by a test, so a panic here is a build fault.
pub fn read<T: DeserializeOwned>(file: &include_dir::File<'_>) -> T {
    let read = || Ok::<T, anyhow::Error>(serde_json::from_value(Value::Object(layered(file)?))?);
    read().unwrap_or_else(|error| panic!("rules/{}: {error:#}", file.path().display()))
}

/// A file's keys, laid over those of the file that its `like` names.
fn layered(file: &include_dir::File<'_>) -> Result<Map<String, Value>> {
    let mut own: Map<String, Value> =
        serde_saphyr::from_str(file.contents_utf8().unwrap_or_default())?;
    let Some(model) = own.remove("like") else { return Ok(own) };
    let model = DATA.get_file(format!("{}.yml", model.as_str().unwrap_or_default()));
    let mut merged = layered(model.context("`like` names no file")?)?;
    overlay(&mut merged, own);
    Ok(merged)
}

/// A key replaces its namesake, but `checker` and `utils` do so entry by entry.
fn overlay(base: &mut Map<String, Value>, own: Map<String, Value>) {
    for (key, value) in own {
        match (base.get_mut(&key), value) {
            (Some(Value::Object(entries)), Value::Object(more))
                if key == "checker" || key == "utils" =>
            {
                overlay(entries, more);
            }
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
