//! Which rules a repository's linters, formatters and compilers are configured to ask for.

use std::collections::BTreeMap;

use anyhow::Result;
use globset::GlobSet;
use regex::Regex;
use serde::Deserialize;

use super::checker::Learned;
use super::facts::{self, Fact};
use super::rule::{Basis, Citation, folder_of};
use super::template::{Lints, fill};
use super::tree::{Tree, governed_folder, names};
use crate::support::pattern;
use crate::support::text_file;

/// How to read one tool's configuration. The patterns are matched against [`Fact`]s.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Linter {
    pub tool: String,
    /// Globs for the ends of its files' paths.
    files: Vec<String>,
    statement: Option<String>,
    /// Its files speak for the whole repository, in whatever folder they are kept.
    #[serde(default)]
    global: bool,
    /// Each captures `CODES`: what the setting turns on, turns off, or makes a compile error.
    enables: Option<String>,
    disables: Option<String>,
    fatal: Option<String>,
    /// What its codes start with, in a file that several tools share.
    #[serde(default)]
    namespace: String,
    /// `E7` stands for `E711`.
    #[serde(default)]
    prefixes: bool,
    /// Codes that stand for others.
    #[serde(default)]
    groups: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    presets: Vec<Preset>,
}

/// Codes that are on without being named.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Preset {
    when: String,
    unless: Option<String>,
    codes: Vec<String>,
}

/// From the weakest to the strongest, for settings that are equally specific.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Preset,
    On,
    Off,
    Fatal,
}

/// What one file says of one code.
pub struct Setting {
    pub tool: &'static str,
    pub folder: String,
    pub level: Level,
    pub citation: Citation,
    /// Its tool's place in the profile. Of two tools that ask for a rule, the earlier is named.
    pub rank: usize,
    code: String,
    /// The file asks for it only by not saying otherwise.
    is_default: bool,
    linter: &'static Linter,
}

impl Linter {
    fn settings(
        &'static self,
        tree: &Tree<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Setting>> {
        let files = self.file_names();
        let mut settings = Vec::new();
        for file in tree.files.iter().filter(|file| files.is_match(&file.path)) {
            if !tree.has_source_in(self.folder_under(&file.path)) {
                continue;
            }
            let Some(bytes) = tree.repo.blob(file.blob)? else { continue };
            let text = text_file::decode_lossy(&bytes);
            let facts = facts::read(&file.path, &text, self.statement.as_deref());
            let facts = facts.unwrap_or_else(|error| {
                let cause = error.to_string();
                let cause = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
                warnings.push(format!("{} cannot be read, so it is not used: {cause}", file.path));
                Vec::new()
            });
            for mut setting in self.settings_in(&file.path, &facts) {
                if setting.is_default {
                    setting.citation.line = section_start(&text, setting.citation.line);
                }
                settings.push(setting);
            }
        }
        Ok(settings)
    }

    fn settings_in(&'static self, path: &str, facts: &[Fact]) -> Vec<Setting> {
        let levels =
            [(Level::On, &self.enables), (Level::Off, &self.disables), (Level::Fatal, &self.fatal)];
        let levels: Vec<(Level, Regex)> = levels
            .into_iter()
            .filter_map(|(level, source)| Some((level, pattern(source.as_ref()?))))
            .collect();
        let presets: Vec<(Regex, Option<Regex>)> = (self.presets.iter())
            .map(|preset| (pattern(&preset.when), preset.unless.as_deref().map(pattern)))
            .collect();
        let mut settings = Vec::new();
        let mut add = |level, code: &str, fact: &Fact, is_default| {
            let members = self.groups.get(code).into_iter().flatten().map(String::as_str);
            for code in members.chain([code]) {
                settings.push(self.setting(level, code, path, fact, is_default));
            }
        };
        for (level, pattern) in &levels {
            for fact in facts {
                for found in pattern.captures_iter(&fact.text) {
                    let codes = found.name("CODES").map_or("", |codes| codes.as_str());
                    let codes =
                        codes.split(',').filter_map(|it| it.trim().strip_prefix(&self.namespace));
                    codes.for_each(|code| add(*level, code, fact, false));
                }
            }
        }
        for (preset, (when, unless)) in self.presets.iter().zip(&presets) {
            let find = |pattern: &Regex| facts.iter().find(|fact| pattern.is_match(&fact.text));
            if let (Some(fact), None) = (find(when), unless.as_ref().and_then(find)) {
                preset
                    .codes
                    .iter()
                    .for_each(|code| add(Level::Preset, code, fact, unless.is_some()));
            }
        }
        settings
    }

    fn file_names(&self) -> GlobSet {
        names(self.files.iter().map(|glob| format!("**/{glob}")))
    }

    fn folder_under<'a>(&self, path: &'a str) -> &'a str {
        match self.statement {
            _ if self.global => "",
            // Unlike a guide, a tool's file under `docs/` is about the code there.
            None if folder_of(path).split('/').any(|it| it.starts_with('.')) => {
                governed_folder(path)
            }
            _ => folder_of(path),
        }
    }

    fn setting(
        &'static self,
        level: Level,
        code: &str,
        path: &str,
        fact: &Fact,
        is_default: bool,
    ) -> Setting {
        let folder = self.folder_under(path);
        let quote = match is_default {
            true => format!("{}'s default, which this file leaves as it is", self.tool),
            false => fact.text.lines().next().unwrap_or_default().to_owned(),
        };
        let (basis, file_path) = (Basis::Configuration, path.to_owned());
        Setting {
            tool: &self.tool,
            folder: folder.to_owned(),
            level,
            citation: Citation { basis, file_path, line: fact.line, quote },
            rank: 0,
            code: code.to_owned(),
            is_default,
            linter: self,
        }
    }
}

/// The line of the heading, such as `[tool.ruff]`, under which a line stands; or else the first.
fn section_start(text: &str, line: u32) -> u32 {
    let earlier = text.lines().zip(1..=line);
    earlier.filter(|(text, _)| text.starts_with('[')).last().map_or(1, |(_, number)| number)
}

impl Setting {
    fn covers(&self, code: &str) -> bool {
        let Some(rest) = code.strip_prefix(&self.code) else { return false };
        rest.is_empty() || self.linter.prefixes && rest.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// The settings of all of a language's tools.
pub struct Configuration(Vec<Setting>);

impl Configuration {
    pub fn read(
        linters: &'static [Linter],
        tree: &Tree<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut all = Vec::new();
        for (rank, linter) in linters.iter().enumerate() {
            let settings = linter.settings(tree, warnings)?;
            all.extend(settings.into_iter().map(|setting| Setting { rank, ..setting }));
        }
        Ok(Self(all))
    }

    /// For each folder and tool, the setting that decides on these lints.
    pub fn deciding(&self, lints: &Lints, learned: &Learned) -> Vec<&Setting> {
        let mut deciding: BTreeMap<(&str, &str), &Setting> = BTreeMap::new();
        let strength = |s: &Setting| {
            (s.level == Level::Fatal, s.level != Level::Preset, s.code.len(), s.level)
        };
        for (tool, codes) in lints {
            let codes: Vec<String> = codes.iter().map(|code| fill(code, learned)).collect();
            for setting in self.0.iter().filter(|setting| setting.tool == tool) {
                if codes.iter().any(|code| setting.covers(code)) {
                    let best = deciding.entry((&setting.folder, setting.tool)).or_insert(setting);
                    if strength(setting) > strength(best) {
                        *best = setting;
                    }
                }
            }
        }
        deciding.into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::profile::Profile;

    /// What a file says of one code, as `folder: level`.
    fn said(language: &str, path: &str, text: &str, code: &str) -> Vec<String> {
        let linters = Profile::of(language).unwrap().linters.iter();
        let own = linters.filter(|linter| linter.file_names().is_match(path));
        let settings = own.flat_map(|linter| {
            linter.settings_in(path, &facts::read(path, text, linter.statement.as_deref()).unwrap())
        });
        let about = settings.filter(|setting| setting.covers(code));
        about.map(|setting| format!("{}: {:?}", setting.folder, setting.level)).collect()
    }

    #[test]
    fn each_tool_is_read_in_its_own_format() {
        let checkstyle = "<!-- <module name=\"UpperEll\"/> -->\r\n<module name=\"NeedBraces\"/>";
        let editor = "[*.cs]\ndotnet_diagnostic.SA1122.severity = error\n\
                      [tests/**.cs]\ndotnet_diagnostic.SA1122.severity = none\n";
        let make = "# -Werror=strict-prototypes\nWARN=-Wall -Wstrict-prototypes -std=c89\n";
        let tidy = "Checks: '-*,-readability-braces-around-statements'";
        let strict = "<TreatWarningsAsErrors>true</TreatWarningsAsErrors>";
        for (language, path, text, code, expected) in [
            ("java", "config/checkstyle.xml", checkstyle, "NeedBraces", &[": On"][..]),
            ("java", "config/checkstyle.xml", checkstyle, "UpperEll", &[]),
            ("java", "pom.xml", "-Xep:YodaCondition:OFF", "YodaCondition", &[": Off"]),
            ("csharp", ".editorconfig", editor, "SA1122", &[": On"]),
            ("csharp", "a/a.csproj", strict, "TreatWarningsAsErrors", &["a/: Fatal"]),
            ("c", "src/Makefile", make, "strict-prototypes", &["src/: On"]),
            ("c", "src/Makefile", make, "c89", &["src/: Fatal"]),
            ("c", ".clang-tidy", tidy, "readability-braces-around-statements", &[": Off"]),
            ("c", ".clang-format", "InsertBraces: true", "braces", &[": Preset"]),
            ("python", "docs/ruff.toml", "[lint]\nselect = ['E7']", "E711", &["docs/: On"]),
            ("go", ".golangci.yml", "linters:\n  enable: [revive]", "revive", &[": On"]),
            ("swift", ".swiftlint.yml", "only_rules: [colon]", "colon", &[": On"]),
            ("swift", ".swiftformat", "--disable void", "void", &[": Off", ": Preset"]),
            (
                "swift",
                ".swift-format",
                "\"NeverForceUnwrap\" : true",
                "NeverForceUnwrap",
                &[": On"],
            ),
            ("javascript", "eslint.config.js", "...neostandard({})", "no-var", &[": Preset"]),
        ] {
            assert_eq!(said(language, path, text, code), expected, "{path}: {code}");
        }
    }
}
