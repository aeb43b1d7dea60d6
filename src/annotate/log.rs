//! The append-only logs under a dataset's `annotations/`.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};

use super::entry::{About, Action, Annotator, Entry};
use crate::dataset::{ANNOTATIONS, inside, read_inside};
use crate::support::text_file;

/// Every whole entry of every log, once each and oldest first.
#[derive(Default)]
pub struct Logs {
    pub entries: Vec<Entry>,
    /// Lines that could not be read.
    pub warnings: Vec<String>,
}

impl Logs {
    pub fn read(dataset: &Path) -> Result<Self> {
        let mut logs = Self::default();
        for name in files(dataset)? {
            logs.parse(&dataset.join(&name), &read_inside(dataset, &name)?);
        }
        logs.entries.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
        logs.entries.dedup_by(|a, b| a.id == b.id);
        Ok(logs)
    }

    fn parse(&mut self, path: &Path, bytes: &[u8]) {
        // A crash may cut a character in two, or leave a run of zeros.
        let text = text_file::decode_lossy(bytes);
        let mut unread = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            let line = text_file::without_bom(line.trim_matches(['\0', ' ', '\t']));
            match serde_json::from_str(line) {
                Ok(entry) => self.entries.push(entry),
                Err(_) if line.is_empty() => {}
                Err(_) => unread.push(number),
            }
        }
        let what = match unread[..] {
            [] => return,
            [line] => format!("line {line} is not a whole decision and is skipped"),
            [first, ..] => format!(
                "{} lines, from line {first}, are not whole decisions and are skipped",
                unread.len()
            ),
        };
        self.warnings.push(format!("{}: {what}", path.display()));
    }

    /// Returns once the decision is on disk.
    pub fn append(
        &mut self,
        dataset: &Path,
        annotator: &Annotator,
        action: Action,
        about: Option<About>,
    ) -> Result<()> {
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64);
        let at = self.entries.last().map_or(now, |last| now.max(last.at.saturating_add(1)));
        let entry =
            Entry { id: random_hex::<8>()?, at, annotator: annotator.clone(), action, about };
        let path = inside(dataset, &format!("{ANNOTATIONS}/{}", annotator.file_name()))?;
        append_line(&path, serde_json::to_string(&entry)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.entries.push(entry);
        Ok(())
    }
}

fn append_line(path: &Path, mut line: String) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    // Some network file systems have no locks; a single append is still safe on one machine.
    let _ = file.lock();
    let mut old = Vec::new();
    (&file).take(2).read_to_end(&mut old)?;
    anyhow::ensure!(
        !matches!(old[..], [0xff, 0xfe] | [0xfe, 0xff] | [b'{', 0] | [0, b'{']),
        "it was saved as UTF-16; save it as UTF-8"
    );
    if !old.is_empty() {
        let mut last = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
        // A line that a crash cut short must not swallow this one.
        if last != *b"\n" {
            line.insert(0, '\n');
        }
    }
    file.write_all((line + "\n").as_bytes())?;
    file.sync_all()?;
    if old.is_empty() {
        // A new file is only as safe as the folders that name it. Not every system can sync those.
        for folder in folder.ancestors().take(2) {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
    }
    Ok(())
}

/// The logs' paths inside the dataset, whatever they are called.
fn files(dataset: &Path) -> Result<Vec<String>> {
    let folder = inside(dataset, ANNOTATIONS)?;
    let entries = match fs::read_dir(&folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let mut names = Vec::new();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && name.ends_with(".jsonl") && !entry.file_type()?.is_dir() {
            names.push(format!("{ANNOTATIONS}/{name}"));
        }
    }
    names.sort();
    Ok(names)
}

pub fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot get random bytes: {error}"))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn undo(entry: &str) -> Action {
        Action::Undo { entry: entry.to_owned() }
    }

    #[test]
    fn a_log_cut_at_any_byte_keeps_its_whole_decisions_and_takes_more() {
        let (dataset, who) = (tempfile::tempdir().unwrap(), "first".parse().unwrap());
        let mut logs = Logs::default();
        logs.append(dataset.path(), &who, undo("a"), None).unwrap();
        let path = dataset.path().join(&files(dataset.path()).unwrap()[0]);
        let first_end = fs::read(&path).unwrap().len();
        logs.append(dataset.path(), &who, undo("é"), None).unwrap();
        let whole = fs::read(&path).unwrap();
        for cut in first_end - 1..whole.len() - 1 {
            fs::write(&path, &whole[..cut]).unwrap();
            Logs::read(dataset.path())
                .unwrap()
                .append(dataset.path(), &who, undo("c"), None)
                .unwrap();
            let read = Logs::read(dataset.path()).unwrap();
            assert_eq!(read.warnings.len(), usize::from(cut > first_end));
            let actions: Vec<_> = read.entries.into_iter().map(|entry| entry.action).collect();
            assert_eq!(actions, [undo("a"), undo("c")]);
        }
    }

    #[test]
    fn a_decision_in_two_copies_counts_once() {
        let dataset = tempfile::tempdir().unwrap();
        Logs::default()
            .append(dataset.path(), &"../First".parse().unwrap(), undo("a"), None)
            .unwrap();
        let folder = dataset.path().join(ANNOTATIONS);
        let text = fs::read_to_string(folder.join("---first.jsonl")).unwrap();
        fs::write(folder.join("copy.jsonl"), format!("\u{feff}{}\r\n\r\n", text.trim())).unwrap();
        let read = Logs::read(dataset.path()).unwrap();
        assert_eq!((read.entries.len(), read.warnings.len()), (1, 0));
    }
}
