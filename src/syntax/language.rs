//! The supported languages: a grammar each, and a folder of data under `grammars/`.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use include_dir::{Dir, include_dir};
use regex::Regex;
use serde::Deserialize;

use super::generated;
use super::query::Query;

static DATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/grammars");

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    vec![
        Language::load("c", tree_sitter_c::LANGUAGE.into()),
        Language::load("csharp", tree_sitter_c_sharp::LANGUAGE.into()),
        Language::load("go", tree_sitter_go::LANGUAGE.into()),
        Language::load("java", tree_sitter_java::LANGUAGE.into()),
        Language::load("javascript", tree_sitter_javascript::LANGUAGE.into()),
        Language::load("python", tree_sitter_python::LANGUAGE.into()),
        Language::load("rust", tree_sitter_rust::LANGUAGE.into()),
        Language::load("swift", tree_sitter_swift::LANGUAGE.into()),
        Language::load("tsx", tree_sitter_typescript::LANGUAGE_TSX.into()),
        Language::load("typescript", tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    ]
});

/// Past these a file is data or minified, and is left alone.
const MAX_FILE_BYTES: usize = 2_000_000;
const MAX_LINE_BYTES: usize = 5_000;
/// The parser's time grows with the square of the brackets that are never closed. Those in strings
/// count too, so this is well above the deepest tree that is read.
const MAX_OPEN_BRACKETS: usize = 2_000;
const MAX_COMMENT_RUN: usize = 40;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    title: String,
    /// The language whose queries, tables and rules this one shares.
    dialect_of: Option<String>,
    /// The language whose tables alone this one starts from.
    tables_of: Option<String>,
    extensions: Vec<String>,
    not_runtime: Vec<String>,
    generated: String,
    /// Code that the grammar cannot read, and a text of the same length to show it instead.
    #[serde(default)]
    respell: Vec<(String, String)>,
    /// What starts a comment, where the parser reads a whole run of them again at each line.
    slow_comment: Option<String>,
}

pub struct Language {
    name: &'static str,
    definition: Definition,
    not_runtime: GlobSet,
    generated: Regex,
    pub(super) grammar: tree_sitter::Language,
    vocabulary: OnceLock<Query>,
}

impl Language {
    pub fn all() -> &'static [Self] {
        &LANGUAGES
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|language| language.name == name)
    }

    pub fn of_path(path: &str) -> Option<&'static Self> {
        let (_, extension) = path.rsplit_once('.')?;
        Self::all()
            .iter()
            .find(|language| language.definition.extensions.iter().any(|known| known == extension))
    }

    /// The file's language, unless its path marks it as test, example, generated or vendored code.
    pub fn of_runtime_path(path: &str) -> Option<&'static Self> {
        Self::of_path(path).filter(|language| !language.not_runtime.is_match(path))
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn title(&self) -> &str {
        &self.definition.title
    }

    pub fn extensions(&self) -> &[String] {
        &self.definition.extensions
    }

    /// The name shared by a language and its dialects: `typescript` for TSX too.
    pub fn family(&self) -> &str {
        self.definition.dialect_of.as_deref().unwrap_or(self.name)
    }

    pub fn is_hand_written(&self, text: &str) -> bool {
        Self::exceeded_limit(text).is_none() && !self.is_generated(text)
    }

    pub fn is_generated(&self, text: &str) -> bool {
        generated::says_so(text, &self.generated)
    }

    /// What keeps a text from being parsed.
    pub fn exceeded_limit(text: &str) -> Option<String> {
        if text.len() > MAX_FILE_BYTES {
            return Some(format!("it is larger than {} MB", MAX_FILE_BYTES / 1_000_000));
        }
        if text.lines().any(|line| line.len() > MAX_LINE_BYTES) {
            return Some(format!("it has a line of over {MAX_LINE_BYTES} bytes"));
        }
        // `<` may be a comparison that nothing closes, but type arguments end with their statement.
        let open = text.bytes().try_fold((0usize, 0usize), |(open, angles), byte| {
            let (open, angles) = match byte {
                b'(' | b'[' => (open + 1, angles),
                b')' | b']' => (open.saturating_sub(1), angles),
                b'{' => (open + 1, 0),
                b'}' => (open.saturating_sub(1), 0),
                b';' => (open, 0),
                b'<' => (open, angles + 1),
                b'>' => (open, angles.saturating_sub(1)),
                _ => (open, angles),
            };
            (open + angles <= MAX_OPEN_BRACKETS).then_some((open, angles))
        });
        open.is_none().then(|| format!("it has over {MAX_OPEN_BRACKETS} open brackets"))
    }

    /// The text as the parser is to see it, with every byte in its place.
    pub(super) fn respelled<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let needed = self.definition.respell.iter().filter(|(code, _)| text.contains(code));
        let text: Cow<'t, str> =
            needed.fold(text.into(), |text, (code, shown)| text.replace(code, shown).into());
        let fused = self.definition.slow_comment.as_ref().and_then(|sign| fused(&text, sign));
        fused.map_or(text, Cow::Owned)
    }

    pub(super) fn vocabulary(&self) -> &Query {
        self.vocabulary.get_or_init(|| {
            Query::new(&self.grammar, &self.vocabulary_source())
                .unwrap_or_else(|error| panic!("{}/vocabulary.scm: {error:#}", self.name))
        })
    }

    pub(super) fn vocabulary_source(&self) -> String {
        let file = |name: &String| data(&format!("{name}/vocabulary.scm"));
        lineage(self.name).iter().filter_map(file).collect()
    }

    // The data is compiled in and every language is loaded by a test, so a panic here is a build fault.
    fn load(name: &'static str, grammar: tree_sitter::Language) -> Self {
        let definition: Definition = layered(&lineage(name), "language.toml");
        let mut globs = GlobSetBuilder::new();
        for glob in &definition.not_runtime {
            globs.add(
                GlobBuilder::new(glob)
                    .literal_separator(true)
                    .case_insensitive(true)
                    .build()
                    .expect("a valid glob"),
            );
        }
        Self {
            name,
            not_runtime: globs.build().expect("valid globs"),
            generated: Regex::new(&definition.generated).expect("a valid pattern"),
            definition,
            grammar,
            vocabulary: OnceLock::new(),
        }
    }

    /// Reads one of this language's data files, laid over the shared file of that name.
    pub fn table<T: serde::de::DeserializeOwned>(&self, file: &str) -> T {
        let mut folders = lineage(self.name);
        folders.splice(1..1, self.definition.tables_of.clone());
        layered(&folders, file)
    }
}

/// The text with each long run of comment lines made one line, if it has such a run.
fn fused(text: &str, sign: &str) -> Option<String> {
    let (mut result, mut run, mut start) = (None::<String>, Vec::new(), 0);
    for line in text.split_inclusive('\n').chain(["end"]) {
        if line.trim_start().starts_with(sign) {
            run.push(start + line.trim_end().len());
        } else if !line.trim_start().is_empty() {
            if run.len() > MAX_COMMENT_RUN {
                let bytes = run[0]..run[run.len() - 1];
                let one_line = text[bytes.clone()].replace(['\r', '\n'], " ");
                result.get_or_insert_with(|| text.to_owned()).replace_range(bytes, &one_line);
            }
            run.clear();
        }
        start += line.len();
    }
    result
}

fn data(path: &str) -> Option<&'static str> {
    DATA.get_file(path)?.contents_utf8()
}

fn table(folder: &str, file: &str) -> toml::Table {
    let text = data(&format!("{folder}/{file}")).unwrap_or_default();
    text.parse().unwrap_or_else(|error| panic!("grammars/{folder}/{file}: {error}"))
}

/// The folders that make up a language, the most general first.
fn lineage(name: &str) -> Vec<String> {
    let parent = table(name, "language.toml")
        .get("dialect_of")
        .and_then(|parent| parent.as_str())
        .map(str::to_owned);
    ["shared".to_owned()].into_iter().chain(parent).chain([name.to_owned()]).collect()
}

/// Later layers replace values and extend lists, but for `extensions`, which no two languages share.
fn layered<T: serde::de::DeserializeOwned>(folders: &[String], file: &str) -> T {
    let mut merged = toml::Table::new();
    for (key, value) in folders.iter().flat_map(|folder| table(folder, file)) {
        match (merged.get_mut(&key), value) {
            (Some(toml::Value::Array(list)), toml::Value::Array(more)) if key != "extensions" => {
                list.extend(more)
            }
            (_, value) => drop(merged.insert(key, value)),
        }
    }
    merged.try_into().unwrap_or_else(|error| panic!("{file} of {folders:?}: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_of_comments_is_one_node_in_its_place() {
        let comments = "# old\r\n\r\n".repeat(50);
        let text = format!("def f():\r\n    pass\r\n{comments}b = 1\r\n");
        let file =
            crate::syntax::SourceFile::parse(Language::of_path("a.py").unwrap(), "a.py", text)
                .unwrap();
        let found: Vec<_> =
            file.root().find(crate::syntax::Role::Comment).map(|it| it.text().trim_end()).collect();
        assert_eq!((found, file.error_count()), (vec![comments.trim_end()], 0));
    }

    #[test]
    fn only_runtime_paths_have_a_runtime_language() {
        for path in ["src/cart.py", "src/latest.rs", "ui/contest/Card.tsx", "src/attestation.ts"] {
            assert!(Language::of_runtime_path(path).is_some(), "{path}");
        }
        for path in [
            "tests/a.py",
            "pkg/test_cart.py",
            "src/a.test.ts",
            "a.d.ts",
            "examples/x/a.rs",
            "runtime-tests/a.ts",
            "a.md",
            "deps/lua/src/lapi.c",
            "pkg/cart_test.go",
            "api/cart.pb.go",
            "gson/src/test/java/CartTest.java",
            "Shop.Tests/Cart.cs",
            "Shop/Form.Designer.cs",
            "Pods/Cart/Cart.swift",
            "static/cart.min.js",
            "fuzzing/targets/parse.rs",
            "src/parse_fuzzer.c",
            "src/fuzz_parse.py",
        ] {
            assert!(Language::of_runtime_path(path).is_none(), "{path}");
        }
    }
}
