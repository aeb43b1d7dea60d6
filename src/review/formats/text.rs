//! `path:line: message`, as linters print it and people type it.

use std::sync::LazyLock;

use regex::Regex;

use super::{About, Comment, Entry, Parsed, Said, excerpt, place};

/// Empty, or one of the few sentences that can only mean that nothing was found.
pub fn says_nothing(text: &str) -> bool {
    static NOTHING: LazyLock<Regex> = LazyLock::new(|| {
        let none = "(success: )?no (issues|findings|problems|bugs|comments)( were)?( found)?";
        let fine = "all checks passed|lgtm|looks good( to me)?";
        Regex::new(&format!("(?i)^({none}( in [0-9]+ source files?)?|{fine})?[.!]?$"))
            .expect("the pattern is valid")
    });
    NOTHING.is_match(text.trim())
}

/// `None` if no line is a finding.
pub fn read(text: &str) -> Option<Parsed> {
    let mut parsed = Parsed::default();
    let (mut previous, mut continues) = ("", false);
    for (line, number) in text.lines().zip(1..) {
        let pointed = pointed_at(line, previous);
        if pointed.is_some() {
            parsed.asides.pop();
        }
        let is_pointer = pointed.is_some();
        if let Some(comment) = pointed.or_else(|| located(line)).or_else(|| listed(line)) {
            parsed.push(&About::default(), Said::Comment(comment));
            continues = !is_pointer;
        } else if let Some(Entry { said: Said::Comment(comment), .. }) = parsed.entries.last_mut()
            && continues
            && !line.trim().is_empty()
            && (line.starts_with([' ', '\t']) || comment.message.is_empty())
        {
            comment.message += if comment.message.is_empty() { "" } else { "\n" };
            comment.message += line.trim();
        } else if !line.trim().is_empty() {
            continues = false;
            parsed.asides.push(format!("line {number} is no finding: `{}`", excerpt(line)));
        }
        previous = line;
    }
    let is_empty =
        |entry: &mut Entry| matches!(&entry.said, Said::Comment(it) if it.message.is_empty());
    let empty = parsed.entries.extract_if(.., is_empty).count();
    if empty > 0 {
        parsed.damage.push(format!("left out the places that have no message: {empty}"));
    }
    (!parsed.entries.is_empty()).then_some(parsed)
}

pub fn located(line: &str) -> Option<Comment> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        let bullet = r"\s*(?:[-*•]\s+|[0-9]+[.)]\s+)?[*`]*";
        let path = r"((?:[A-Za-z]:)?[^:*`\s][^:*`]*?)";
        let lines = r"L?[0-9]+(?:\s?[-–]\s?L?[0-9]+)?";
        let place = format!(r"[*`]*(?::\s?({lines})(?::[0-9]+)*|\(([0-9]+)(?:,[0-9]+)*\))");
        Regex::new(&format!(r"^{bullet}{path}{place}[*`]*(?:\s*:\**|\s+[-–—]\s|\s|$)(.*)$"))
            .expect("the pattern is valid")
    });
    let found = LINE.captures(line)?;
    let file = found[1].trim();
    is_path(file).then(|| Comment {
        file: Some(file.to_owned()),
        lines: found.get(2).or(found.get(3)).and_then(|lines| place::range(lines.as_str())),
        message: found[4].trim().to_owned(),
    })
}

/// An item of a list that has its place in the middle or at the end: `- Off by one (a.py:12)`.
fn listed(line: &str) -> Option<Comment> {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        let lines = r"(?::|#L|,? \(?lines? )([0-9]+(?: ?[-–] ?L?[0-9]+)?)";
        let place = format!(r"[\s(\[`*@]([\w./-]+\.[A-Za-z][A-Za-z0-9]*)[`*]*{lines}\b");
        Regex::new(&format!(r"^(?:[-*•]|[0-9]+[.)]|#+)(?:\s.*?)??{place}"))
            .expect("the pattern is valid")
    });
    let found = ITEM.captures(line)?;
    let message = line.split_once(char::is_whitespace)?.1.trim().to_owned();
    Some(Comment { file: Some(found[1].to_owned()), lines: place::range(&found[2]), message })
}

/// rustc and ruff print the message, and under it ` --> path:line:column`.
fn pointed_at(line: &str, message: &str) -> Option<Comment> {
    let (file, lines) = place::split_lines(line.trim().strip_prefix("--> ")?.to_owned());
    lines.map(|_| Comment { file: Some(file), lines, message: message.trim().to_owned() })
}

/// Times of day and `Errors: 3` have a colon and a number too.
fn is_path(text: &str) -> bool {
    let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
    let is_extension = |it: &str| {
        it.starts_with(|first: char| first.is_ascii_alphabetic())
            && it.chars().all(|it| it.is_ascii_alphanumeric())
    };
    let is_bare_name = name.len() < text.len() || name.len() > 4 && name.ends_with("file");
    name.rsplit_once('.').is_some_and(|(_, extension)| is_extension(extension))
        || is_bare_name && !text.contains(' ') && name.starts_with(char::is_alphabetic)
}
