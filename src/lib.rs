//! prsmith turns a repository's merged pull requests into a code-review benchmark.
//!
//! The supported interfaces are the command line and the files that it writes; see the README.

mod analysis;
mod annotate;
mod assist;
mod cli;
mod dataset;
mod edit;
mod export;
mod filter;
mod forge;
mod generate;
mod git;
mod inject;
mod llm;
mod mined;
mod pool;
mod publish;
mod review;
mod rules;
mod score;
mod select;
mod source;
mod support;
mod syntax;
mod verify;

/// Runs the command line on this process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
