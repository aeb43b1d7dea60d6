//! `--path`, and a folder of a repository as the source.

use super::{SMALL, merge, source, text, words};
use crate::generate::cases;
use crate::support::Fixture;

#[test]
fn issues_and_prs_keep_to_the_folder() {
    let fixture = Fixture::new();
    fixture.write("README.md", "A shop.\n").commit("Start");
    merge(&fixture, "parts/ab", "outside", 1);
    for name in ["x", "y", "z"] {
        fixture.write(&format!("parts/ab/{name}.py"), source(name));
    }
    merge(&fixture, "parts/a", "both", 2);
    fixture.write("parts/a/notes.txt", "No code.\n");
    merge(&fixture, "parts/ab", "documented", 3);

    for (at, place) in ["shop --path ./parts/a/", "shop/parts/a"].into_iter().enumerate() {
        let said =
            fixture.stderr(&words(&format!("generate {place} -o {at} --settle 0 {SMALL}")), 0);
        assert!(said.contains("keeping to parts/a: 2 of the 3 PRs"), "{said}");
        let [case] = &cases(&fixture, &at.to_string())[..] else { panic!("not one case") };
        assert_eq!(text(&case["issues"][0]["file_path"]), "parts/a/both.py");
        assert!(
            fixture
                .read(&format!("{at}/funnel.jsonl"))
                .contains("0 lines of runtime code in parts/a")
        );
    }
    assert!(
        fixture.stderr(&words("prs shop --path parts/c"), 2).contains("no source has `parts/c`")
    );
    std::fs::create_dir(fixture.repo().join("build")).unwrap();
    assert!(fixture.stderr(&words("prs shop/build"), 0).contains("build is not tracked"));
    assert!(fixture.stderr(&words("sites shop/parts/a"), 0).contains("is read as a whole"));
}
