//! How `generate`'s CPU time grows with one PR's size, in each shape that code takes.
//!
//!     cargo bench --bench growth [-- PART_OF_A_NAME]
//!
//! Needs `git`. `PRSMITH` names another binary to measure.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::Wait4;

const SIZES: [usize; 3] = [1, 300, 3000];
const FLAGS: &str = "-o out -j1 --clean 0 --settle 0 --violations 0..3 --bugs 0..3 --obvious 1 \
    --min-files 1 --min-lines 1 --min-source-lines 1 --max-lines 1000000";

/// In each text, `@` stands for a number that makes it differ from its neighbours.
struct Language {
    extension: &'static str,
    top: &'static str,
    opening: &'static str,
    statement: &'static str,
    guard: &'static str,
    closing: &'static str,
    comment: &'static str,
}

const LANGUAGES: [Language; 4] = [
    Language {
        extension: "py",
        top: "",
        opening: "def total_@(items: list[int], cap: int) -> int:\n    total = 0\n    \
            for item in items:\n        total += item\n",
        statement: "    total = max(total, cap - @)\n",
        guard: "    if cap > @:\n        raise ValueError(\"over @\")\n",
        closing: "    return total\n\n\n",
        comment: "# total = the_old_way(items, cap=@)\n",
    },
    Language {
        extension: "ts",
        top: "",
        opening: "export function total@(items: number[], cap: number): number {\n  \
            let total = 0\n  for (const item of items) {\n    total += item\n  }\n",
        statement: "  total = Math.max(total, cap - @)\n",
        guard: "  if (cap > @) {\n    throw new Error('over @')\n  }\n",
        closing: "  return total\n}\n\n",
        comment: "// total = theOldWay(items, @)\n",
    },
    Language {
        extension: "rs",
        top: "",
        opening: "pub fn total_@(items: &[i32], cap: i32) -> Result<i32, String> {\n    \
            let mut total = 0;\n    for item in items {\n        total += item;\n    }\n",
        statement: "    total = total.max(cap - @);\n",
        guard: "    if cap > @ {\n        return Err(\"over @\".into());\n    }\n",
        closing: "    Ok(total)\n}\n\n",
        comment: "// total = the_old_way(items, @);\n",
    },
    Language {
        extension: "go",
        top: "package app\n\nimport \"errors\"\n\n",
        opening: "func Total@(items []int, limit int) (int, error) {\n\ttotal := 0\n\t\
            for _, item := range items {\n\t\ttotal += item\n\t}\n",
        statement: "\ttotal = max(total, limit-@)\n",
        guard: "\tif limit > @ {\n\t\treturn 0, errors.New(\"over @\")\n\t}\n",
        closing: "\treturn total, nil\n}\n\n",
        comment: "// total = theOldWay(items, @)\n",
    },
];

impl Language {
    fn files(&self, shape: &str, size: usize) -> Vec<String> {
        let numbered = |text: &str, n: usize| text.replace('@', &n.to_string());
        let many = |text: &str| (0..size).map(|n| numbered(text, n)).collect::<String>();
        let function = |n, body: &str| numbered(self.opening, n) + body + self.closing;
        let small = |n| function(n, &numbered(self.guard, n));
        let texts = match shape {
            "files" => (0..size).map(small).collect(),
            "functions" => vec![(0..size).map(small).collect()],
            "statements" => vec![function(0, &many(self.statement))],
            "guards" => vec![function(0, &many(self.guard))],
            _ => vec![small(0) + &many(self.comment)],
        };
        texts.iter().map(|text| format!("{}{text}", self.top)).collect()
    }
}

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|it| it != "--bench").unwrap_or_default();
    println!("{:<16}CPU seconds at {SIZES:?}, and the last two's ratio beyond start-up", "");
    for language in &LANGUAGES {
        for shape in ["functions", "statements", "guards", "comments", "files"] {
            let name = format!("{} {shape}", language.extension);
            if name.contains(&wanted) {
                let costs = SIZES.map(|size| cpu(language.extension, &language.files(shape, size)));
                let [start, small, large] = costs;
                let (start, small, large) = (start?, small?, large?);
                // Below the clock's noise a ratio means nothing.
                let ratio = (large - start) / (small - start).max(0.02);
                println!("{name:<16}{start:>7.2}{small:>7.2}{large:>7.2}{ratio:>7.1}");
            }
        }
    }
    Ok(())
}

fn cpu(extension: &str, files: &[String]) -> Result<f64> {
    let scratch = tempfile::tempdir()?;
    let repo = scratch.path().join("repo");
    fs::create_dir_all(repo.join("app"))?;
    git(&repo, &["init", "-q"])?;
    git(&repo, &["commit", "-q", "--allow-empty", "-m", "Start"])?;
    for (number, text) in files.iter().enumerate() {
        fs::write(repo.join(format!("app/part{number}.{extension}")), text)?;
    }
    git(&repo, &["add", "-A"])?;
    git(&repo, &["commit", "-q", "-m", "Add totals (#1)"])?;
    let binary = std::env::var_os("PRSMITH").unwrap_or(env!("CARGO_BIN_EXE_prsmith").into());
    let mut generate = Command::new(binary);
    generate.args(["generate", "./repo"]).args(FLAGS.split_whitespace()).current_dir(&scratch);
    let used = generate.stdout(Stdio::null()).spawn()?.wait4()?;
    ensure!(used.status.success(), "generate failed");
    Ok((used.rusage.utime + used.rusage.stime).as_secs_f64())
}

fn git(repo: &Path, args: &[&str]) -> Result<()> {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"]);
    ensure!(git.args(args).current_dir(repo).status()?.success(), "git {args:?} failed");
    Ok(())
}
