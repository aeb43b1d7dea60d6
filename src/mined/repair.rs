//! The hunks of a fix that change what the code does.

use std::cmp::Reverse;
use std::ops::Range;

use super::remedy;
use crate::dataset::MAX_SPAN;
use crate::edit::LineSpan;
use crate::git::Hunk;
use crate::syntax::{Node, Part, Role, SourceFile};

/// How large a change may be and still answer one review comment.
const MAX_REPAIRS: usize = 4;
const MAX_CODE_LINES: usize = 20;

/// What a repair does to the tokens that were there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Adds,
    Removes,
    /// Sets a flag, or changes how a page looks.
    Chooses,
    Replaces,
}

#[derive(Clone)]
pub struct Repair {
    /// Before the fix: the lines that it replaced, or the two between which it inserted.
    pub lines: LineSpan,
    pub is_insertion: bool,
    /// The text of `lines`.
    pub old: String,
    /// The code that the fix put there, without comments.
    pub new: String,
    /// The same change in a sentence, if one can hold it.
    pub remedy: Option<String>,
    /// The comments that the fix put there.
    pub comment: String,
    pub function: Option<String>,
    /// The text of the outermost function around it.
    pub surroundings: Option<String>,
    /// How many tokens it changed.
    pub weight: usize,
    pub shape: Shape,
    /// Names that the new code takes from elsewhere in the file.
    pub borrowed: Vec<String>,
    /// Names that it takes from outside the file.
    pub foreign: Vec<String>,
}

/// What a change does to one file's running code.
#[derive(Default)]
pub struct Repairs {
    pub list: Vec<Repair>,
    /// Lines of code that they delete and add, together.
    pub code_lines: usize,
    /// Whether one is inside a function, and is more than a new value for a number.
    pub mends_logic: bool,
    /// Whether a parameter, a type or an attribute changes, from which the rest may only follow.
    pub changes_contract: bool,
}

impl Repairs {
    pub fn of(old: &SourceFile, new: &SourceFile, hunks: &[Hunk]) -> Self {
        let mut all = Self::default();
        for hunk in hunks {
            let (gone, come) = (code(old, &hunk.old), code(new, &hunk.new));
            all.changes_contract |= changes_parameter(old, new, &hunk.old);
            let (mut lost, won) = differing(&gone, &come, |a, b| spelling(*a) == spelling(*b));
            if lost.is_empty() && won.is_empty() {
                if gone.iter().zip(&come).any(|(a, b)| scope(*a) != scope(*b)) {
                    lost = &gone;
                } else {
                    all.changes_contract |= declared(old, &hunk.old) != declared(new, &hunk.new);
                }
            }
            if lost.iter().chain(won).all(|&token| is_wording(token)) || is_rename(lost, won) {
                continue;
            }
            let is_insertion = gone.is_empty();
            let (first, last) = (line_numbers(&gone), line_numbers(&come));
            all.code_lines += first.len() + last.len();
            let replaced = first.first().zip(first.last());
            let replaced = replaced.map(|(&start, &end)| LineSpan::new(start, end));
            let Some(lines) = replaced.or_else(|| neighbours(old, &hunk.old)) else { continue };
            let functions = match come.first().filter(|_| is_insertion) {
                Some(&first) => hosts(old, lines, first),
                None => functions_on(old, lines.end),
            };
            let functions = functions.unwrap_or_default();
            let function = functions.iter().find_map(|it| it.part(Part::Name));
            // A new constant, default or limit is as often a change of mind.
            all.mends_logic |= !functions.is_empty() && !is_tuning(lost, won);
            let names = won.iter().filter(|it| it.is_any(&[Role::Name, Role::Label]));
            let (borrowed, foreign): (Vec<_>, Vec<_>) =
                names.map(|it| it.text().to_owned()).partition(|it| has_word(old.source(), it));
            let comments = new.root().find(Role::Comment);
            let comments = comments.filter(|it| hunk.new.contains(&it.lines().start));
            let comments = comments.map(Node::text).filter(|it| !old.source().contains(it));
            all.list.push(Repair {
                lines,
                is_insertion,
                old: old.text().snippet(lines),
                new: Vec::from_iter(last.iter().map(|&line| new.text().line(line))).join("\n"),
                remedy: remedy::sentence((&gone, &come), (lost, won)),
                comment: Vec::from_iter(comments).join("\n"),
                function: function.map(|name| name.text().to_owned()),
                surroundings: functions.last().map(|it| old.text().snippet(it.lines())),
                weight: lost.len() + won.len(),
                shape: shape(lost, won),
                foreign: foreign.into_iter().filter(|it| !binds(new, it)).collect(),
                borrowed,
            });
        }
        // A new constant or helper beside a function only serves the repair inside it.
        all.list.sort_by_key(|repair| (repair.function.is_none(), Reverse(repair.weight)));
        all
    }
}

impl Repair {
    /// `None` unless the hunks are few, small, and more than a change of form or of contract.
    pub fn all(old: &SourceFile, new: &SourceFile, hunks: &[Hunk]) -> Option<Vec<Self>> {
        let Repairs { list, code_lines, mends_logic, changes_contract } =
            Repairs::of(old, new, hunks);
        let is_small = code_lines <= MAX_CODE_LINES
            && list.len() <= MAX_REPAIRS
            && list.iter().all(|it| it.lines.count() <= MAX_SPAN);
        (mends_logic && is_small && !changes_contract).then_some(list)
    }
}

/// The functions around a line, innermost first.
fn functions_on(file: &SourceFile, line: u32) -> Option<Vec<Node<'_>>> {
    Some(file.first_node_on(line)?.and_ancestors().filter(|it| it.is(Role::Function)).collect())
}

/// The functions into which code was put between two lines. One that starts below it is not one.
fn hosts<'a>(old: &'a SourceFile, between: LineSpan, first: Node<'_>) -> Option<Vec<Node<'a>>> {
    let began_above = |line| move |it: &Node<'_>| it.is(Role::Function) && it.lines().start < line;
    if !first.and_ancestors().any(|it| began_above(first.lines().start)(&it)) {
        return Some(Vec::new());
    }
    let below = Vec::from_iter(
        functions_on(old, between.end)?.into_iter().filter(began_above(between.end)),
    );
    // Where no bracket closes a function, its last line is the one above.
    if below.is_empty() { functions_on(old, between.start) } else { Some(below) }
}

/// What is left of two sequences without the start and the end that they share.
fn differing<'a, T>(
    old: &'a [T],
    new: &'a [T],
    is_same: impl Fn(&T, &T) -> bool,
) -> (&'a [T], &'a [T]) {
    let start = old.iter().zip(new).take_while(|(a, b)| is_same(a, b)).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| is_same(a, b)).count();
    (&old[..old.len() - end], &new[..new.len() - end])
}

pub fn has_word(text: &str, word: &str) -> bool {
    !word.is_empty() && text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == word)
}

/// The tokens on these lines, but for comments, imports, tests and punctuation that is only form.
fn tokens<'a>(file: &'a SourceFile, lines: &Range<u32>) -> Vec<Node<'a>> {
    if lines.is_empty() {
        return Vec::new();
    }
    let bytes = file.text().bytes_of(LineSpan::new(lines.start, lines.end - 1));
    let is_aside = |node: Node<'_>| {
        node.is_any(&[Role::Comment, Role::Import, Role::Inert]) || node.is_docstring()
    };
    let is_form =
        |token: &Node<'_>| matches!(spelling(*token), "" | "," | ";" | "(" | ")" | "as" | "export");
    let tokens = file.root().tokens().filter(|token| bytes.contains(&token.range().start));
    tokens.filter(|token| !is_form(token) && !token.and_ancestors().any(is_aside)).collect()
}

/// Those that do something when the program runs.
fn code<'a>(file: &'a SourceFile, lines: &Range<u32>) -> Vec<Node<'a>> {
    tokens(file, lines).into_iter().filter(|token| !declares(*token)).collect()
}

/// The others, as text.
fn declared<'a>(file: &'a SourceFile, lines: &Range<u32>) -> Vec<&'a str> {
    tokens(file, lines).into_iter().filter(|token| declares(*token)).map(spelling).collect()
}

fn declares(token: Node<'_>) -> bool {
    token.and_ancestors().any(|node| {
        node.is(Role::Type)
            || node.kind().ends_with("_type")
            || matches!(node.kind(), "type_identifier" | "visibility_modifier" | "attribute_item")
    })
}

/// How many blocks hold the token, where indentation alone decides that.
fn scope(token: Node<'_>) -> usize {
    let is_indented = |it: &Node<'_>| it.is(Role::Block) && !it.text().starts_with('{');
    token.and_ancestors().filter(is_indented).count()
}

/// Whether a parameter on these lines lost its type or default: a new contract, not a mended one.
fn changes_parameter(old: &SourceFile, new: &SourceFile, lines: &Range<u32>) -> bool {
    let parameters = old.root().find(Role::Parameter);
    let mut touched = parameters.filter(|it| lines.contains(&it.lines().start));
    let copies = |file: &SourceFile, of: Node<'_>| {
        file.root().find(Role::Parameter).filter(|it| it.text() == of.text()).count()
    };
    touched.any(|it| it.tokens().count() > 1 && copies(new, it) < copies(old, it))
}

fn spelling(token: Node<'_>) -> &str {
    token.text().trim_matches(['"', '\''])
}

fn line_numbers(tokens: &[Node<'_>]) -> Vec<u32> {
    let mut lines: Vec<_> = tokens.iter().map(|token| token.lines().start).collect();
    lines.dedup();
    lines
}

/// From the last line with text above a gap to the first below it.
fn neighbours(file: &SourceFile, gap: &Range<u32>) -> Option<LineSpan> {
    let has_text = |line: &u32| !file.text().line(*line).trim().is_empty();
    let below = (gap.end..=file.text().line_count()).find(has_text)?;
    Some(LineSpan::new((1..gap.start).rfind(has_text)?, below))
}

/// Part of a sentence for people to read.
fn is_wording(token: Node<'_>) -> bool {
    let string = token.and_ancestors().find(|it| it.is_any(&[Role::String, Role::Interpolation]));
    string.is_some_and(|it| it.is(Role::String) && it.text().split_whitespace().count() > 2)
}

/// Whether it only exchanges numbers, and not as an off-by-one would.
fn is_tuning(lost: &[Node<'_>], won: &[Node<'_>]) -> bool {
    let is_number = |it: &Node<'_>| it.text().starts_with(|c: char| c.is_ascii_digit());
    let mut changed = lost.iter().chain(won);
    changed.clone().all(is_number) && changed.any(|it| !matches!(it.text(), "0" | "1" | "2"))
}

fn shape(lost: &[Node<'_>], won: &[Node<'_>]) -> Shape {
    /// A key and its value, with room for what the value replaced.
    const MAX_FLAG_TOKENS: usize = 12;
    let is_within = |part: &[Node<'_>], whole: &[Node<'_>]| {
        let mut rest = whole.iter();
        part.iter().all(|token| rest.any(|it| it.text() == token.text()))
    };
    let changed = || lost.iter().chain(won);
    let sets_flag = changed().count() <= MAX_FLAG_TOKENS
        && changed().any(|it| it.is_any(&[Role::True, Role::False]));
    let is_markup =
        |token: &Node<'_>| token.and_ancestors().any(|it| it.kind().starts_with("jsx_"));
    if sets_flag || changed().all(is_markup) {
        Shape::Chooses
    } else if is_within(lost, won) {
        Shape::Adds
    } else if is_within(won, lost) {
        Shape::Removes
    } else {
        Shape::Replaces
    }
}

fn binds(file: &SourceFile, name: &str) -> bool {
    let functions = file.root().find(Role::Function).filter_map(|it| it.part(Part::Name));
    file.root().find(Role::Binding).chain(functions).any(|it| it.text() == name)
}

/// Whether the only change is that names which the file had give way to names which it lacked.
fn is_rename(lost: &[Node<'_>], won: &[Node<'_>]) -> bool {
    let is_renamed = |(old, new): (&Node<'_>, &Node<'_>)| {
        old.text() == new.text()
            || (binds(old.file(), old.text()) && !has_word(old.file().source(), new.text()))
                && binds(new.file(), new.text())
    };
    lost.len() == won.len() && lost.iter().zip(won).all(is_renamed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::git::LineDiff;
    use crate::syntax::Language;

    const OLD: &str = "def f(a):\n    b = g(a, 'x')\n    say('it is done')\n    return b > 1\n";

    fn repaired(from: &str, to: &str) -> Option<LineSpan> {
        located(OLD, OLD.replace(from, to))
    }

    fn located(old: &str, new: String) -> Option<LineSpan> {
        repairs("a.py", old, &new).map(|repairs| repairs[0].lines)
    }

    fn repairs(path: &str, old: &str, new: &str) -> Option<Vec<Repair>> {
        let hunks = LineDiff::between(old.as_bytes(), new.as_bytes()).unwrap().hunks;
        let language = Language::of_path(path).unwrap();
        let parse = |text: &str| SourceFile::parse(language, path, text.to_owned()).unwrap();
        Repair::all(&parse(old), &parse(new), &hunks)
    }

    #[test]
    fn a_new_function_is_no_repair_of_the_one_below_it() {
        let old = "def f(a):\n    g(a)\n\ndef h(a):\n    k(a)\n";
        let helper = old.replace("def h", "def safe(a):\n    return a or 0\n\ndef h");
        assert_eq!(located(old, helper.clone()), None);
        assert_eq!(located(old, helper.replace("k(a)", "k(safe(a))")), Some(LineSpan::line(5)));
        let longer = repairs("a.py", old, &old.replace("g(a)\n", "g(a)\n    a.close()\n")).unwrap();
        assert_eq!(longer[0].function.as_deref(), Some("f"));
    }

    #[test]
    fn a_parameter_is_changed_although_another_function_keeps_its_like() {
        let old = "def f(a: int):\n    g(a)\n\ndef h(a: int):\n    k(a)\n";
        assert_eq!(
            located(old, old.replace("h(a: int):\n    k(a)", "h(a: int = 0):\n    k(-a)")),
            None
        );
    }

    #[test]
    fn a_repair_has_a_shape() {
        let old = "function f(a) {\n  g(a, b, false);\n  return <p id={a} />;\n}\n";
        for (from, to, shape) in [
            ("a, b", "a, b.c", Shape::Adds),
            ("a, b", "b", Shape::Removes),
            ("a, b", "a, a", Shape::Replaces),
            ("false", "true", Shape::Chooses),
            ("id=", "key=", Shape::Chooses),
        ] {
            let repairs = repairs("a.tsx", old, &old.replace(from, to)).unwrap();
            assert_eq!(repairs[0].shape, shape, "{to}");
        }
    }

    #[test]
    fn a_remedy_names_the_case_that_went_wrong() {
        let old = "def f(a):\n    if a.on:\n        send(a)\n    b = read(a, by=lambda c: g(c, a))\n    return b\n";
        let read = "b = read(a, by=lambda c: g(c, a))";
        for (from, to, said) in [
            (
                "a.on",
                "a.on and a.to",
                "`send(a)` runs even when `a.to` is false: `a.on` should be `a.on and a.to`.",
            ),
            (
                "a.on",
                "a.due or a.on",
                "`send(a)` is skipped when only `a.due` holds: `a.on` should be `a.due or a.on`.",
            ),
            (
                "    return",
                "    if not b:\n        raise Gone(a)\n    return",
                "The case of `not b` is not handled: it needs `raise Gone(a)`.",
            ),
            (
                "    return b",
                "    if a.keeps:\n        return b",
                "`return b` always runs, and is right only when `a.keeps` holds.",
            ),
            (
                read,
                "try:\n        b = read(a)\n    except OSError:\n        b = 0",
                "`b = read(a)` can fail with `OSError`, and nothing here catches that.",
            ),
            ("g(c, a)", "g(to=c)", "`by=lambda c: g(c, a)` should be `by=lambda c: g(to=c)`."),
        ] {
            let repairs = repairs("a.py", old, &old.replace(from, to)).unwrap();
            assert_eq!(repairs[0].remedy.as_deref(), Some(said));
        }
    }

    #[test]
    fn a_change_of_behaviour_is_located() {
        assert_eq!(repaired("> 1", ">= 1"), Some(LineSpan::line(4)));
        assert_eq!(repaired("    say", "    b.close()\n    say"), Some(LineSpan::new(2, 3)));
    }

    #[test]
    fn indentation_is_a_repair_and_a_new_type_casts_doubt_on_the_rest() {
        let old = "def f(a: int):\n    b: int = 0\n    if a:\n        b = g()\n        h(b)\n";
        assert_eq!(located(old, old.replace("    h(", "h(")), Some(LineSpan::line(5)));
        for (from, to) in [("a: int", "a: float"), ("b: int", "b: float")] {
            assert_eq!(located(old, old.replace("h(", "k(").replace(from, to)), None, "{to}");
        }
    }

    #[test]
    fn a_change_of_form_or_of_a_setting_is_no_repair() {
        for (from, to) in [
            ("(a, 'x')", "(\n        a,\n        \"x\",\n    )"),
            ("b ", "total "),
            ("it is done", "it is all done"),
            ("> 1", "> 1  # at least two"),
            ("def f", "import os\ndef f"),
            ("> 1", "> 30"),
            ("1\n", "1\nLIMIT = size()\nsay()\n"),
        ] {
            assert_eq!(repaired(from, to), None, "{to}");
        }
    }
}
