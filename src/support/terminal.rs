//! Results go to stdout; errors, warnings and progress go to stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use console::{StyledObject, style};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// Every bar, so that a warning can be printed above them.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// `NO_COLOR` outranks `CLICOLOR_FORCE`, as it does in the help.
pub fn heed_no_color() {
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
    }
}

/// Prints a line of results. Unlike `println!`, it reports a closed pipe rather than panicking.
pub fn print(line: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout().lock(), "{line}")?)
}

/// Prints a value as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string(value)?)
}

/// Untrusted text as one line that cannot move the cursor, change colours or reorder itself.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (character.is_control() && character != '\t') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// As [`plain`], cut or padded to `width` columns.
pub fn fit(text: &str, width: usize) -> String {
    let text = plain(text).replace('\t', " ");
    console::pad_str(&text, width, console::Alignment::Left, Some("…")).into_owned()
}

pub fn warn(message: impl Display) {
    tell(style("warning:").yellow(), &message.to_string());
}

pub fn note(message: impl Display) {
    tell(style("note:").cyan(), &message.to_string());
}

/// The next step, under a warning or an error.
pub fn hint(message: impl Display) {
    tell(style("  hint:").cyan(), &message.to_string());
}

pub fn error(message: &str, next_step: Option<&str>) {
    tell(style("error:").red(), message);
    if let Some(next_step) = next_step {
        hint(next_step);
    }
}

fn tell(label: StyledObject<&str>, message: &str) {
    let lines: Vec<String> = message.lines().map(|line| plain(&abridged(line))).collect();
    // With stderr gone there is nowhere left to report the failure.
    let _ = BARS
        .suspend(|| writeln!(io::stderr(), "{} {}", label.bold().for_stderr(), lines.join("\n  ")));
}

/// A message may quote any amount of input. Its ends say where and why.
fn abridged(line: &str) -> String {
    const KEPT: usize = 1000;
    if line.len() <= 2 * KEPT {
        return line.to_owned();
    }
    let (head, tail) = (line.floor_char_boundary(KEPT), line.ceil_char_boundary(line.len() - KEPT));
    format!("{} … {}", &line[..head], &line[tail..])
}

/// A bar for `length` steps. It is drawn only on a terminal, and is cleared when dropped.
pub fn progress(label: &str, length: usize) -> ProgressBar {
    start(ProgressBar::new(length as u64), "{prefix} [{bar:30}] {pos}/{len} {wide_msg}", label)
}

/// As [`progress`], for work of unknown length.
pub fn spinner(label: &str) -> ProgressBar {
    start(ProgressBar::new_spinner(), "{spinner} {prefix} {wide_msg}", label)
}

fn start(bar: ProgressBar, template: &str, label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = BARS
        .add(bar)
        .with_style(style.progress_chars("=> "))
        .with_prefix(plain(label))
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(plain("a\x1b[2J\r\n\u{202e}\té"), "a\\u{1b}[2J\\r\\n\\u{202e}\té");
    }
}
