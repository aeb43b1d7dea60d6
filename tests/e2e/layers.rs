//! The source keeps to the layers of ARCHITECTURE.md.

use std::path::Path;

use regex::Regex;

use crate::generate::snapshot;

/// From the top. A module imports only from the layers below its own.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["filter"],
    &["annotate"],
    &["pool"],
    &["score", "publish"],
    &["review"],
    &["verify", "export"],
    &["generate"],
    &["assist", "mined"],
    &["inject"],
    &["rules", "select"],
    &["source"],
    &["analysis", "forge", "llm"],
    &["dataset"],
    &["git", "syntax"],
    &["edit"],
    &["support"],
];

fn depth(module: &str) -> usize {
    let depth = LAYERS.iter().position(|layer| layer.contains(&module));
    depth.unwrap_or_else(|| panic!("give `{module}` a layer, here and in ARCHITECTURE.md"))
}

/// The modules that the file at `path` under `src` names and may not. Its tests may use any.
fn wrong_imports(path: &str, text: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let own = path.split(['/', '.']).next().unwrap();
    let to_root = "super::".repeat(path.trim_end_matches("/mod.rs").split('/').count());
    let import = Regex::new(&format!(r"(?:crate::|{to_root})(?:([a-z_]+)|\{{([^;]*))")).unwrap();
    let head = Regex::new(r"([a-z_]+)(?:::(?:\{[^}]*\}|\w+))*").unwrap();
    let lists = import.captures_iter(code).filter_map(|found| found.get(1).or(found.get(2)));
    let named = lists.flat_map(|list| head.captures_iter(list.as_str()).map(|it| it[1].to_owned()));
    named.filter(|module| module != own && depth(module) <= depth(own)).collect()
}

#[test]
fn no_import_runs_upwards_or_sideways() {
    let files = snapshot(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut faults = Vec::new();
    for (path, bytes) in &files {
        let path = path.to_str().unwrap();
        if path.ends_with(".rs") && !["lib.rs", "main.rs"].contains(&path) {
            let wrong = wrong_imports(path, str::from_utf8(bytes).unwrap());
            faults.extend(wrong.iter().map(|module| format!("src/{path} imports {module}")));
        }
    }
    assert!(files.len() > 100 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_import_is_seen_however_it_is_spelled() {
    for code in [
        "use crate::cli::Args;",
        "use crate::{edit::{Edit, lines}, cli};",
        "fn f() { super::super::cli::main() }",
    ] {
        assert_eq!(wrong_imports("git/repo.rs", code), ["cli"], "{code}");
    }
    assert_eq!(wrong_imports("git/mod.rs", "use super::syntax;"), ["syntax"]);
    assert!(wrong_imports("git/repo.rs", "use super::cli; use crate::edit::Edit;").is_empty());
}
