//! Seeded property tests of edits, line mapping and reversal, with git as the judge of patches.

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A text of distinct lines, and splices in order at character boundaries.
fn edited_text() -> impl Strategy<Value = (Text, Vec<Splice>)> {
    let lines = prop::collection::vec("[ab é\t]{0,4}", 1..60);
    let splices =
        prop::collection::vec((any::<prop::sample::Index>(), 0..14usize, "[xyé\n]{0,5}"), 1..5);
    (lines, any::<[bool; 3]>(), splices).prop_map(|(lines, [crlf, bom, final_newline], splices)| {
        let newline = if crlf { "\r\n" } else { "\n" };
        let lines: Vec<_> =
            lines.iter().enumerate().map(|(number, line)| format!("{number}:{line}")).collect();
        let text = [
            if bom { "\u{feff}" } else { "" },
            &lines.join(newline),
            if final_newline { newline } else { "" },
        ]
        .concat();
        let boundaries: Vec<_> = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect();
        let mut splices: Vec<_> = splices
            .into_iter()
            .map(|(start, length, new)| {
                let start = start.index(boundaries.len());
                Splice::new(
                    boundaries[start]..boundaries[(start + length).min(boundaries.len() - 1)],
                    new,
                )
            })
            .collect();
        splices.sort_by_key(|splice| (splice.start, splice.end));
        splices.dedup_by(|next, kept| next.start <= kept.end);
        (Text::new(text), splices)
    })
}

fn git_apply(path: &str, text: &str, patches: &[String]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(path), text).unwrap();
    for patch in patches {
        let mut git = Command::new("git")
            .args(["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn", "-"])
            .env("GIT_CEILING_DIRECTORIES", folder.path().parent().unwrap())
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        git.stdin.take().unwrap().write_all(patch.as_bytes()).unwrap();
        assert!(git.wait().unwrap().success(), "{patch}");
    }
    std::fs::read_to_string(folder.path().join(path)).unwrap()
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn regions_make_the_same_text_as_splices((text, splices) in edited_text()) {
        let mut lines: Vec<String> = text.as_str().split_inclusive('\n').map(str::to_owned).collect();
        for region in Region::of(&text, &splices).into_iter().rev() {
            lines.splice(region.old.start as usize..region.old.end as usize, region.new);
        }
        prop_assert_eq!(Some(lines.concat()), apply(text.as_str(), &splices));
    }

    #[test]
    fn an_untouched_line_maps_to_itself((text, splices) in edited_text()) {
        let edited = Text::new(apply(text.as_str(), &splices).unwrap());
        let regions = Region::of(&text, &splices);
        let map = LineMap::new(&regions);
        for line in (1..=text.line_count()).filter(|line| !regions.iter().any(|region| region.old.contains(&(line - 1)))) {
            prop_assert_eq!(edited.snippet(map.forward(LineSpan::line(line)).unwrap()), text.snippet(LineSpan::line(line)));
        }
    }

    #[test]
    fn a_line_of_one_edit_is_found_among_the_others((text, mut splices) in edited_text()) {
        splices.dedup_by(|next, kept| text.line_of(next.start) <= text.line_of(kept.end) + 1);
        let [alone, together] = [&splices[..1], &splices].map(|it| Text::new(apply(text.as_str(), it).unwrap()));
        let (own, all) = (Region::of(&text, &splices[..1]), Region::of(&text, &splices));
        let others = Region::of(&text, &splices[1..]);
        for line in (1..=alone.line_count()).map(LineSpan::line).filter(|_| !alone.as_str().is_empty()) {
            let merged = LineMap::new(&own).backward(line);
            if !others.iter().any(|other| other.old_lines().overlaps(merged)) {
                prop_assert_eq!(together.snippet(LineMap::new(&all).carry(&own, line).unwrap()), alone.snippet(line));
            }
        }
    }

    #[test]
    fn overlapping_or_misplaced_splices_are_refused((text, splices) in edited_text()) {
        let length = text.as_str().len();
        prop_assert_eq!(apply(text.as_str(), &[Splice::new(0..length + 1, "")]), None);
        if splices[0].start < splices[0].end {
            prop_assert_eq!(apply(text.as_str(), [&splices[0], &splices[0]]), None);
        }
    }
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn git_makes_and_undoes_an_edit((text, splices) in edited_text(), path in "(a b|é|q\"t|f)\\.py") {
        let edited = Text::new(apply(text.as_str(), &splices).unwrap());
        let regions = Region::of(&text, &splices);
        prop_assume!(text.as_str() != edited.as_str());
        let making = Patch::making(&text, &regions).render(&path);
        prop_assert_eq!(git_apply(&path, text.as_str(), &[making]), edited.as_str());
        let whole = whole_file_patch(&path, Some(text.as_str()), edited.as_str());
        prop_assert_eq!(git_apply(&path, text.as_str(), &[whole]), edited.as_str());
        let undoing = Patch::undoing(&text, &edited, &regions, &LineMap::new(&regions)).render(&path);
        prop_assert_eq!(git_apply(&path, edited.as_str(), &[undoing]), text.as_str());
    }

    #[test]
    fn edits_that_stand_apart_are_undone_in_any_order((text, mut splices) in edited_text(), backwards: bool) {
        splices.retain(|splice| !Region::of(&text, std::slice::from_ref(splice)).is_empty());
        splices.dedup_by(|next, kept| text.line_of(next.start) <= text.line_of(kept.end) + CONTEXT + 1);
        let edited = Text::new(apply(text.as_str(), &splices).unwrap());
        let regions: Vec<_> = splices.chunks(1).map(|splice| Region::of(&text, splice)).collect();
        let map = LineMap::new(regions.iter().flatten());
        let mut fixes: Vec<_> = regions.iter().map(|own| Patch::undoing(&text, &edited, own, &map).render("f")).collect();
        if backwards {
            fixes.reverse();
        }
        prop_assert_eq!(git_apply("f", edited.as_str(), &fixes), text.as_str());
    }
}
