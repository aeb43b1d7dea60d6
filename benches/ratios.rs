//! Times prsmith on one repository, against the least that its job could cost.
//!
//!     cargo bench --bench ratios -- PATH [FLAGS FOR GENERATE]
//!
//! Needs `git` and `ast-grep`. `PRSMITH` names another binary to measure.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wait4::Wait4;

const PRS: &str = "1000";
const SCORED_CASES: usize = 10_000;
const FINDINGS_A_CASE: usize = 10;

struct Cost {
    cpu: f64,
    elapsed: f64,
    megabytes: f64,
    stderr: String,
}

struct Bench {
    repository: PathBuf,
    flags: Vec<String>,
    scratch: tempfile::TempDir,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(path) = arguments.next() else {
        eprintln!("usage: cargo bench --bench ratios -- PATH [FLAGS FOR GENERATE]");
        return Ok(());
    };
    let repository = fs::canonicalize(&path).with_context(|| format!("cannot open {path}"))?;
    let bench = Bench { repository, flags: arguments.collect(), scratch: tempfile::tempdir()? };

    let floor = bench.floor()?;
    let newest = bench.generate("newest", &["--max-prs", PRS])?;
    println!("  {:.2} times the floor", newest.cpu / floor);
    let all = bench.generate("all", &[])?;
    let (time, memory) = (all.cpu / newest.cpu, all.megabytes / newest.megabytes);
    println!("  {time:.2} times the CPU and {memory:.2} times the memory of the newest");
    bench.sites()?;
    bench.score("newest")
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn prsmith(&self, subcommand: &str) -> Command {
        let binary = std::env::var_os("PRSMITH").unwrap_or(env!("CARGO_BIN_EXE_prsmith").into());
        let mut command = Command::new(binary);
        command.arg(subcommand).current_dir(self.scratch.path());
        command
    }

    fn git(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.repository).env("GIT_INDEX_FILE", self.path("index"));
        command
    }

    fn time(&self, label: &str, command: &mut Command) -> Result<Cost> {
        let (log, start) = (self.path("stderr"), Instant::now());
        let child = command.stdout(Stdio::null()).stderr(File::create(&log)?).spawn();
        let used = child.with_context(|| format!("cannot start {label}"))?.wait4()?;
        let cost = Cost {
            elapsed: start.elapsed().as_secs_f64(),
            cpu: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            megabytes: used.rusage.maxrss as f64 / 1e6,
            stderr: fs::read_to_string(log)?,
        };
        // ast-grep exits with 1 when nothing matches.
        let is_fine = used.status.success() || cost.stderr.is_empty();
        ensure!(is_fine, "{label} failed: {}", cost.stderr);
        let Cost { cpu, elapsed, megabytes, .. } = cost;
        let cores = cpu / elapsed;
        println!(
            "{label:<28}{cpu:>8.2} CPU s{elapsed:>8.2} s{cores:>6.2} cores{megabytes:>6.0} MB"
        );
        Ok(cost)
    }

    /// The CPU time of reading the diffs once and parsing the tip once.
    fn floor(&self) -> Result<f64> {
        let log = ["log", "--first-parent", "-m", "-p", "-n", PRS];
        let diffs = self.time("git log", self.git().args(log))?;
        self.check_out_source()?;
        let search = ["run", "--pattern", "$A($A)"];
        let pass =
            self.time("ast-grep", Command::new("ast-grep").args(search).arg(self.path("tip")))?;
        Ok(diffs.cpu + pass.cpu)
    }

    fn check_out_source(&self) -> Result<()> {
        let languages = self.prsmith("languages").arg("--json").output()?.stdout;
        let mut globs = Vec::new();
        for language in serde_json::Deserializer::from_slice(&languages).into_iter::<Value>() {
            let extensions: Vec<String> = serde_json::from_value(language?["extensions"].take())?;
            globs.extend(extensions.iter().map(|extension| format!("*.{extension}")));
        }
        fs::create_dir(self.path("tip"))?;
        ensure!(self.git().args(["read-tree", "HEAD"]).status()?.success(), "cannot read HEAD");
        let paths = self.git().args(["ls-files", "-z"]).args(globs).output()?.stdout;
        fs::write(self.path("paths"), paths)?;
        // A partial clone fails on the files that it lacks, and still writes the others.
        let mut git = self.git();
        git.arg("--work-tree").arg(self.path("tip")).args(["checkout-index", "-z", "--stdin"]);
        git.stdin(File::open(self.path("paths"))?).stderr(Stdio::null()).status()?;
        Ok(())
    }

    fn generate(&self, name: &str, limit: &[&str]) -> Result<Cost> {
        let mut command = self.prsmith("generate");
        command.arg(&self.repository).args(["--cases", "all", "-o", name]);
        let cost =
            self.time(&format!("generate, {name} PRs"), command.args(limit).args(&self.flags))?;
        let [prs, cases] = ["funnel.jsonl", "cases.jsonl"].map(|file| {
            fs::read_to_string(self.path(name).join(file)).map(|it| it.lines().count())
        });
        println!("  {} PRs gave {} cases", prs?, cases?);
        Ok(cost)
    }

    fn sites(&self) -> Result<()> {
        let cost =
            self.time("sites --json", self.prsmith("sites").arg(&self.repository).arg("--json"))?;
        let size = cost.stderr.split(" MB").next().and_then(|text| text.rsplit(' ').next());
        let megabytes: f64 = size.context("sites gave no size")?.parse()?;
        println!("  {:.2} MB of runtime source a CPU-second", megabytes / cost.cpu);
        Ok(())
    }

    /// Scores copies of a dataset's cases. Each finding has the text of some issue, on the lines of
    /// one of the case's own, so that the judge must read them all.
    fn score(&self, dataset: &str) -> Result<()> {
        let (small, big) = (self.path(dataset), self.path("big"));
        let text = fs::read_to_string(small.join("cases.jsonl"))?;
        let cases: Vec<Value> = text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let texts: Vec<&Value> =
            cases.iter().flat_map(issues).map(|it| &it["description"]).collect();
        link_all(&small, &big)?;
        fs::remove_file(big.join("cases.jsonl"))?;
        let mut key = BufWriter::new(File::create(big.join("cases.jsonl"))?);
        let mut findings = BufWriter::new(File::create(self.path("findings.jsonl"))?);
        let injected = cases.iter().filter(|case| !issues(case).is_empty());
        for (number, case) in injected.cycle().take(SCORED_CASES).enumerate() {
            let (old, new) =
                (case["id"].as_str().context("a case has no id")?, format!("{number:012x}"));
            writeln!(key, "{}", case.to_string().replace(old, &new))?;
            fs::hard_link(
                small.join(format!("diffs/{old}.diff")),
                big.join(format!("diffs/{new}.diff")),
            )?;
            for (turn, issue) in issues(case).iter().cycle().take(FINDINGS_A_CASE).enumerate() {
                let other = texts[(number * FINDINGS_A_CASE + turn) % texts.len()];
                let finding = json!({
                    "case_id": new,
                    "file_path": issue["file_path"],
                    "start_line": issue["start_line"],
                    "body": if turn == 0 { &issue["description"] } else { other },
                });
                writeln!(findings, "{finding}")?;
            }
        }
        key.flush()?;
        findings.flush()?;
        self.time("score", self.prsmith("score").args(["big", "findings.jsonl"]))?;
        println!("  {SCORED_CASES} cases and {} findings", SCORED_CASES * FINDINGS_A_CASE);
        Ok(())
    }
}

fn issues(case: &Value) -> &[Value] {
    case["issues"].as_array().map_or(&[], Vec::as_slice)
}

fn link_all(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        return Ok(fs::hard_link(from, to)?);
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        link_all(&from.join(&name), &to.join(name))
    })
}
