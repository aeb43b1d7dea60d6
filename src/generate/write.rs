//! From sources to a dataset on disk.

use anyhow::Result;

use super::{MeasuredSource, Settings};
use crate::dataset::{Case, Draft, Folders, FunnelLine, Manifest, Outcome, Shard, Staging};
use crate::source::{self, Source};
use crate::support::error::{problem, usage};
use crate::support::terminal;

pub struct Written {
    pub measured: Vec<MeasuredSource>,
    pub lines: Vec<FunnelLine>,
    /// `None` if no PR made a case, so that nothing was written.
    pub cases: Option<Vec<Case>>,
}

/// A lone source that is a tracked folder of a repository stands for that part of it.
pub fn open_sources(specs: &[String], settings: &mut Settings) -> Result<Vec<Source>> {
    let (mut specs, mut part) = (specs.to_vec(), None);
    if let [spec] = &mut specs[..]
        && let Some((root, folder)) = source::subfolder(spec)
    {
        part = Some(folder).filter(|_| settings.inject.paths.is_whole());
        *spec = root;
    }
    let mut sources: Vec<Source> = Vec::new();
    for spec in specs {
        let source = source::open(&spec, &settings.source)?;
        if sources.iter().any(|earlier| earlier.location == source.location) {
            let hint = "name it once, and any parts of it with --path";
            return Err(usage(format!("{} is given twice", source.location), hint));
        }
        sources.push(source);
    }
    if let (Some(folder), [source]) = (part, &sources[..]) {
        match source.repo.id_at(source.tip, &folder)? {
            Some(_) => settings.inject.paths = Folders::new(&[folder]),
            None => {
                terminal::note(format!("{folder} is not tracked, so the whole repository is read"))
            }
        }
    }
    super::part::check_exist(&sources, &settings.inject.paths)?;
    Ok(sources)
}

pub fn write(sources: Vec<Source>, settings: &Settings, staging: Staging) -> Result<Written> {
    let shard = Some(settings.shard).filter(|&shard| shard != Shard::WHOLE);
    let mut draft = Draft::new(staging, Manifest { shard, ..Manifest::new(settings.recorded()?) });
    let mut measured = Vec::new();
    for mut source in sources {
        source.name = draft.manifest.unused_name(&source.name);
        let one = MeasuredSource::new(source, settings)?;
        draft.add_source(one.info()?, &one.rules.agents_md(), &one.rules.rules_json())?;
        measured.push(one);
    }
    let lines = super::run(&measured, settings, |considered| {
        considered.made.map_or(Ok(()), |made| draft.add_case(made.case, &made.diff))
    })?;
    if let Some(assistant) = &settings.assistant {
        assistant.finish(&draft.cases)?;
    }
    check_manual_bugs(settings, &lines)?;

    // A shard may well have no case, and `merge` needs it all the same.
    let cases = (!draft.cases.is_empty() || shard.is_some()).then(|| draft.cases.clone());
    if cases.is_some() {
        draft.funnel.clone_from(&lines);
        draft.finish()?;
    }
    Ok(Written { measured, lines, cases })
}

/// A bug that the user wrote must not go missing in silence.
pub(super) fn check_manual_bugs(settings: &Settings, lines: &[FunnelLine]) -> Result<()> {
    for bug in &settings.inject.manual_bugs {
        let line = lines.iter().find(|line| {
            line.merged_sha.parse().is_ok_and(|merged| bug.is_for(line.number, merged))
        });
        let (cause, hint) = match line {
            Some(line) if line.outcome == Outcome::Kept => continue,
            Some(line) => (
                format!("its PR is {}: {}", line.outcome, line.detail),
                "mend the bug or loosen that filter; `prsmith prs` shows which PRs qualify",
            ),
            None if settings.shard != Shard::WHOLE => continue,
            None => (
                "its PR is not among those considered".to_owned(),
                "check its `PR:` header, or raise --cases and --max-prs",
            ),
        };
        return Err(problem(format!("{}: this bug was not planted, as {cause}", bug.place), hint));
    }
    Ok(())
}
