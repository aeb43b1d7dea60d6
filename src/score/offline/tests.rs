//! Comments in a reviewer's own words, and comments that only look the part.

use super::*;
use crate::score::key::BrokenRule;

/// An issue whose fix turns `faulty` into `right`.
fn issue(description: &str, faulty: &str, right: &str) -> KeyIssue {
    KeyIssue {
        description: description.to_owned(),
        snippet: faulty.to_owned(),
        fix: Some(format!("+++ b/a\n@@ -1 +1 @@\n-{faulty}\n+{right}\n")),
        ..KeyIssue::default()
    }
}

fn bug(operator: &str, description: &str, faulty: &str, right: &str) -> KeyIssue {
    KeyIssue { operator: Some(operator.to_owned()), ..issue(description, faulty, right) }
}

#[track_caller]
fn check(issue: &KeyIssue, hits: &[&str], misses: &[&str]) {
    let (expected, shown) = (Expected::new(issue), VisibleCode::new(issue.snippet.lines()));
    for (messages, is_hit) in [(hits, true), (misses, false)] {
        for message in messages {
            let reading = expected.by_points(&Comment::new(message, &shown), &shown, true, 0.24);
            assert_eq!(reading.strength >= ENOUGH, is_hit, "{message}: {reading:?}");
        }
    }
}

#[test]
fn a_changed_token_is_described_by_its_name_its_effect_or_its_fix() {
    let description =
        "The loop uses `break` where it needs `continue`, so later holds are left unprocessed.";
    let hits = [
        "Should be `continue`.",
        "This exits the loop at the first expired hold.",
        "One expired entry ends the scan; later entries are never counted.",
    ];
    let misses = [
        "`break;`",
        "`break` looks suspicious and should be checked.",
        "Make sure that the loop skips correctly.",
    ];
    check(&bug("stop-early", description, "break;", "continue;"), &hits, &misses);
}

#[test]
fn a_deletion_is_described_without_the_deleted_code() {
    let description = "`mean` does not handle the case `not values`, so it divides by zero.";
    let faulty = "return sum(values) / len(values)";
    let right = format!("if not values: return 0\n+{faulty}");
    let hits = [
        "ZeroDivisionError for an empty list.",
        "This crashes when `values` is empty, which a new shop has.",
    ];
    let misses = [
        "No test covers `values` when it is empty.",
        "`values` could have a clearer name.",
        "`values` is shared between threads, so there is a race.",
        "Look for division by zero, races, leaks and injection around `values`.",
    ];
    check(&bug("remove-guard", description, faulty, &right), &hits, &misses);
}

#[test]
fn words_in_the_quoted_code_are_not_the_reviewers() {
    let faulty = "if is_inverted(flag): swap(opposite, backwards)";
    let issue = bug(
        "negate-condition",
        "The condition is the wrong way round.",
        faulty,
        &faulty.replace("if ", "if not "),
    );
    check(
        &issue,
        &["The test is backwards.", "```suggestion\nif not is_inverted(flag):\n```"],
        &[faulty, "`opposite` is wrong."],
    );
}

#[test]
fn a_violation_is_described_by_its_rule() {
    let rule =
        BrokenRule { title: "Annotate every function's return type".to_owned(), number: Some(7) };
    let issue = KeyIssue {
        rule: Some(rule),
        ..issue("`due` has no return annotation.", "def due(order):", "def due(order) -> int:")
    };
    let hits =
        ["Missing return type.", "`due` needs a type hint for its result.", "Breaks rule 7."];
    let misses =
        ["Breaks rule 17.", "`due` breaks the style rules.", "`due` can return a negative amount."];
    check(&issue, &hits, &misses);
}

#[test]
fn a_bug_that_no_operator_made_is_judged_by_its_fix() {
    let swapped = issue("The copy goes to the source.", "copy(b, a)", "copy(a, b)");
    check(&swapped, &["`a` and `b` are swapped in the call"], &["`a` and `b` need clearer names."]);

    let (faulty, right) = ("let _ = f(row);", "f(row)?;");
    let dropped =
        issue("A failed save is swallowed, and the import reports success.", faulty, right);
    check(&dropped, &["the error from `f` is discarded"], &["`f` is slow, so batch the rows."]);

    let faulty = "lines = buffer.split()\n-buffer.append(chunk)";
    let right = "buffer.append(chunk)\n+lines = buffer.split()";
    check(
        &issue("The last lines of a stream never arrive.", faulty, right),
        &["`buffer` is split before the chunk is appended"],
        &["`buffer` is never capped, so a long line can exhaust memory."],
    );
}

#[test]
fn a_word_of_the_code_and_a_confident_tone_are_not_enough() {
    let description = "`store` writes the header `set-cookies`, which no browser reads.";
    let issue = issue(description, "put('set-cookies', cookies)", "put('set-cookie', cookies)");
    check(
        &issue,
        &["Typo in the name.", "Write `'set-cookie'` here."],
        &["When `cookies` is empty this emits an empty header; guard on the length."],
    );
}

#[test]
fn an_omission_is_described_by_what_is_missing() {
    let faulty = "flow := Flow{Name: name}";
    let right = "flow := Flow{Name: name, Prompter: opts.Prompter}";
    check(
        &issue("`login` builds a flow that cannot ask the user anything.", faulty, right),
        &["The flow built here has no `Prompter`, so an interactive run will panic."],
        &["`Flow` has no doc comment.", "`name` may be empty, so the flow would be unnamed."],
    );
}

#[test]
fn a_name_that_the_line_has_already_can_be_what_is_missing() {
    let issue = bug(
        "copied-label",
        "The size is stored under the label of the colour.",
        r#"put("colour", item.size)"#,
        r#"put("size", item.size)"#,
    );
    check(
        &issue,
        &["The output has no `size`.", r#"Key should be "size"."#],
        &["`item.size` is a float, so wrap it: JSON would round it.", "`size` is never validated."],
    );
}

#[test]
fn a_comment_that_misses_a_step_must_miss_the_right_one() {
    let description = "When the list has a space after a comma, the item keeps that space.";
    let issue = bug("near-equivalent", description, "list.split(',')", "list.split(',').map(trim)");
    check(
        &issue,
        &["Trim each item.", "The items are no longer trimmed, so ` b` matches nothing."],
        &["The names are not lower-cased, so `B` will not remove `b`."],
    );
}

#[test]
fn stock_words_of_the_mechanism_are_no_sign_of_it() {
    let description = "When the text is malformed, `parse` fails, and `load` carries on.";
    let right = "n, err := parse(text, 0)\n+if err != nil { return err }";
    check(
        &bug("ignore-error", description, "n, _ := parse(text, 0)", right),
        &["Unchecked error from `parse`."],
        &["A size of 0 is invalid for `parse`, so every value comes out as zero."],
    );
}

#[test]
fn what_a_rule_is_about_is_not_what_breaks_it() {
    let title = "Import logging macros and call them by name".to_owned();
    let issue = KeyIssue {
        title: "`tracing::debug!` is called by its path".to_owned(),
        rule: Some(BrokenRule { title, number: None }),
        ..issue("", "tracing::debug!(rows);", "debug!(rows);")
    };
    check(
        &issue,
        &["Use bare `debug!` here.", "No need for the `tracing::` prefix."],
        &["Logging `rows` here is too loud, unlike our other lines, which use the trace level."],
    );
}

#[test]
fn a_wrong_sign_is_described_in_words() {
    let issue = bug("count-down", "`tries` goes the wrong way.", "tries -= 1", "tries += 1");
    check(
        &issue,
        &["The counter is decremented, so the loop never ends."],
        &["`tries` is shared between threads, so an update can be lost."],
    );
}

#[test]
fn a_slash_is_no_word_of_a_rule_about_a_folder() {
    let title = "Record each change in `CHANGES/`".to_owned();
    let issue = KeyIssue { rule: Some(BrokenRule { title, number: None }), ..KeyIssue::default() };
    check(&issue, &["Add a note under `CHANGES/`."], &["Use a helper for this try/except."]);
}
