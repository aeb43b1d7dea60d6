//! `prsmith verify --suggest`

use anyhow::Result;

use crate::cli::source::{self, MovedArgs};
use crate::dataset::Dataset;
use crate::support::terminal;
use crate::verify;

pub fn run(dataset: &Dataset, moved: &MovedArgs) -> Result<()> {
    let mut is_first = true;
    let left_out = dataset.left_out()?;
    for source in &dataset.manifest.sources {
        let all = dataset.cases.iter().chain(left_out.iter().map(|line| &line.case));
        let mut cases: Vec<_> = all.filter(|case| case.repo == source.name).collect();
        cases.sort_by(|a, b| b.pr.merged_at.cmp(&a.pr.merged_at));
        let Some(newest) = cases.first() else { continue };
        let repo = source::open_for(dataset, newest, moved)?;
        let commits =
            cases.iter().map(|case| case.merged_sha.parse()).collect::<Result<Vec<_>>>()?;
        for (ecosystem, commands) in verify::suggest(&repo, &commits)? {
            // A table may stand only once, so the alternatives are comments.
            let (title, lead) = if is_first { ("[verify]", "") } else { ("", "# ") };
            terminal::print(format!("{title}\n# {}: {ecosystem}", terminal::plain(&source.name)))?;
            let keep = commands.setup.as_ref().map(|_| "keep-environments = true");
            for line in toml::to_string(&commands)?.lines().chain(keep) {
                terminal::print(format!("{lead}{line}"))?;
            }
            is_first = false;
        }
    }
    if is_first {
        terminal::warn("found no known manifest, such as Cargo.toml or package.json, at the root");
        terminal::hint(
            "give --build, --lint and --test the commands that the repository's CI runs",
        );
    }
    Ok(())
}
