//! The parts of a repository to which a run keeps.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Paths from the repository's root, without outer slashes. None means the whole repository.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Folders(pub Vec<String>);

impl Folders {
    /// From paths as people type them. The root among them makes the rest needless.
    pub fn new(typed: &[String]) -> Self {
        let tidy = |path: &String| {
            let parts = path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
            Vec::from_iter(parts).join("/")
        };
        let mut folders: Vec<String> = typed.iter().map(tidy).collect();
        folders.sort();
        folders.dedup();
        Self(if folders.iter().any(String::is_empty) { Vec::new() } else { folders })
    }

    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hold(&self, path: &str) -> bool {
        let holds = |folder: &String| std::path::Path::new(path).starts_with(folder);
        self.is_whole() || self.0.iter().any(holds)
    }
}

impl fmt::Display for Folders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.join(", "))
    }
}
