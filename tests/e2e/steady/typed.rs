//! Files that people write by hand, as editors save them and as they are pasted from a page.

use std::fs;

use super::words;
use crate::generate::snapshot;
use crate::support::Fixture;

const SETTINGS: &str = "min-files = 1\nmin-lines = 1\nmin-source-lines = 1\nsettle = 0\n\
                        obvious = 1\nclean = 0\nbugs = 1\nviolations = 0\n";
const RULES: &str = "rules:\n  - id: cents\n    title: Count in cents\n";
const OPERATOR: &str = "name: no-cap\nlanguage: python\npattern: min($A, $B)\nrewrite: max($A, $B)\n\
                        family: logic\ntitle: No cap\ndescription: It has no cap.\n";
const BUG: &str = "PR: 1\nTitle: Wrong sign\n\nIt subtracts.\n\n--- a/a.py\n+++ b/a.py\n\
                   @@ -1,4 +1,4 @@\n def f(a, b):\n \n-    c = a + b\n+    c = a - b\n     return min(c, b)\n";

#[test]
fn each_form_of_a_file_gives_the_same_dataset() {
    let fixture = Fixture::new();
    fixture.commit("Start");
    fixture
        .write("a.py", "def f(a, b):\n\n    c = a + b\n    return min(c, b)\n")
        .commit("Add (#1)");
    type Form = fn(&str) -> Vec<u8>;
    let forms: [Form; 7] = [
        |text| text.into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "  \n").into(),
        |text| text.replace(" \n", "\n").into(),
        |text| format!("```text\n{text}```\n").into(),
        |text| text.replace(": ", ":\u{a0}").replace("s = ", "s\u{a0}=\u{a0}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let made = forms.map(|form| {
        for (name, text) in [("prsmith.toml", SETTINGS), ("r", RULES), ("o", OPERATOR), ("b", BUG)]
        {
            fs::write(fixture.path(name), form(text)).unwrap();
        }
        fixture.stdout(&words("generate shop -o out --rules r --operator-file o --bug-file b"));
        let mut files = snapshot(&fixture.path("out"));
        assert!(fixture.read("out/dataset.json").contains("It has no cap."));
        // It records the patch as it was typed.
        files.retain(|name, _| !name.ends_with("dataset.json"));
        fs::remove_dir_all(fixture.path("out")).unwrap();
        files
    });
    assert_eq!(made.iter().position(|files| *files != made[0]), None);

    fs::write(fixture.path("r"), "\n").unwrap();
    assert!(fixture.stderr(&words("rules shop -o out --rules r"), 1).contains("r is empty"));
}
