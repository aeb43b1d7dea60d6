//! In each example, `+` marks a line that the PR added, `!` one that it added and that must be
//! withheld, and `<` one that it removed and that must come back.

use super::*;

fn version(example: &str, marks: &str) -> String {
    let lines = example.lines().skip(1).map(|line| if line.is_empty() { " " } else { line });
    lines
        .filter(|line| marks.contains(&line[..1]))
        .map(|line| format!("{}\n", &line[1..]))
        .collect()
}

fn pr(files: &[(&str, &str)]) -> PrTests {
    let file = |&(path, example): &(&str, &str)| {
        let before = Some(version(example, " <")).filter(|it| !it.is_empty());
        TestFile::new(path, before, version(example, " +!")).unwrap()
    };
    PrTests { files: files.iter().map(file).collect(), data: Vec::new() }
}

#[track_caller]
fn check(files: &[(&str, &str)], failing: &[&str]) {
    let tests = pr(files);
    let targets = failing.iter().map(|name| tests.target(name, "").expect(name)).collect();
    let edits = tests.without(&targets).unwrap();
    for (path, example) in files {
        let merged = version(example, " +!");
        let left = match edits.iter().find(|edit| edit.path() == *path) {
            Some(Edit::Withhold { .. }) => String::new(),
            Some(edit) => crate::edit::apply(&merged, edit.splices()).unwrap(),
            None => merged,
        };
        assert_eq!(left, version(example, " +<"));
    }
}

#[test]
fn a_pytest_function_takes_its_imports_helpers_and_fixtures_with_it() {
    let tests = r#"
!import os.path
!
<from shop import total
!from shop import tax, total


 def test_old():
     assert total([]) == 0
!
!
!def taxed(items):
!    return tax(total(items), os.path.sep)
!
!
!class TestTax:
!    # It rounds up.
!    @mark.slow
!    def test_cart(self, cart):
!        assert taxed(cart) == 3
+
+
+def test_new():
+    assert total([1]) == 1
"#;
    let fixtures = "\n import pytest\n!\n!\n!@pytest.fixture\n!def cart():\n!    return [1]\n \n \n pytest.skip\n";
    let files = [("tests/test_a.py", tests), ("tests/conftest.py", fixtures)];
    check(&files, &["tests.test_a.TestTax::test_cart"]);
    assert_eq!(pr(&files).target("tests/test_a.py::test_old", ""), None);
}

#[test]
fn a_row_goes_alone_and_a_changed_test_goes_back() {
    let example = r#"
 @pytest.mark.parametrize(
     ("text", "size"),
     [
         ("one", 3),
+        ("three", 5),
!        ("eleven", 6),
     ],
 )
 def test_size(text, size):
     assert measure(text) == size


 def test_empty():
     assert measure("") == 0
!    assert measure(None) == 0
"#;
    check(&[("test_a.py", example)], &["test_a::test_size[eleven-6]", "test_a::test_empty"]);
}

#[test]
fn a_test_goes_whole_if_one_of_its_tables_would_be_empty() {
    let example = r#"
 def test_old():
     assert measure("") == 0
!
!
!@pytest.mark.parametrize("unit", [GRAM, POUND])
!@pytest.mark.parametrize("text", ["three", "eleven"])
!def test_size(text, unit):
!    assert measure(text, unit)
"#;
    check(&[("test_a.py", example)], &["a::test_size[three-unit0]", "a::test_size[eleven-unit0]"]);
}

#[test]
fn a_new_file_with_no_test_left_is_withheld_whole() {
    check(&[("test_a.py", "\n!import a\n!\n!def test_a():\n!    a.b()\n")], &["test_a.py::test_a"]);
}

#[test]
fn vitest_and_jest_titles_are_matched_with_what_is_filled_in() {
    let example = r#"
<import { join } from "../src";
!import {
!  join,
!  split,
!} from "../src";

 describe("join", () => {
   const cases = [
     { input: "a/b", out: "ab" },
!    { input: "c//d", out: "cd" },
+    { input: "e", out: "e" },
   ];
   for (const t of cases) {
     test(`joins ${t.input}`, () => expect(join(t.input)).toBe(t.out));
   }
 });
!
!describe("split", () => {
!  it.each([1, 2])("splits %i", (n) => {
!    expect(split(n)).toBe(n);
!  });
!});
"#;
    let failing = ["test/a.test.ts::join > joins c//d", "split › splits 1", "split › splits 2"];
    check(&[("test/a.test.ts", example)], &failing);
}

#[test]
fn a_rust_test_inside_a_source_file_goes_with_its_attributes() {
    let example = r#"
+pub fn half(n: u32) -> u32 {
+    n / 2
+}
+
+#[cfg(test)]
+mod tests {
!    use std::iter::repeat;
!
+    use super::*;
+
+    #[rstest]
+    #[case(2)]
!    #[case(4)]
+    fn even(#[case] n: u32) {
+        assert_eq!(half(n) * 2, n);
+    }
!
!    #[test]
!    #[should_panic]
!    fn odd() {
!        assert_eq!(repeat(half(3)).next(), None);
!    }
+}
"#;
    check(&[("src/lib.rs", example)], &["tests::odd", "tests::even::case_2"]);
}

#[test]
fn a_go_test_takes_its_types_and_a_table_loses_one_row() {
    let example = r#"
 package shop

 import (
!	"math/rand"
 	"testing"
 )
!
!type dice struct{}
!
!func (d *dice) Roll() int { return rand.Int() }
!
!func TestRoll(t *testing.T) {
!	play(&dice{})
!}

 func TestSize(t *testing.T) {
 	cases := []struct{ name string }{
 		{name: "one item"},
!		{name: "no items"},
+		{name: "two items"},
 	}
 	for _, c := range cases {
 		t.Run(c.name, size)
 	}
 }
"#;
    check(&[("a_test.go", example)], &["TestRoll", "TestSize/no_items"]);
}

#[test]
fn a_renamed_test_cannot_go_without_a_trace() {
    let tests = pr(&[(
        "test_a.py",
        "\n<def test_a():\n+def test_b():\n     run()\n \n \n def test_c():\n     walk()\n",
    )]);
    assert_eq!(tests.without(&[tests.target("test_a::test_b", "").unwrap()].into()), None);
}
