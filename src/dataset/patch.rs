//! The lines of a stored diff, with their places on the reviewed side.

use std::rc::Rc;

use diffy::Patch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Header,
    Hunk,
    Added,
    Removed,
    Context,
}

pub struct DiffLine<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub role: Role,
    pub path: Rc<str>,
    pub number: Option<u32>,
}

/// Every line but those of binary data.
///
/// diffy reads only the files' names: it refuses a hunk that is cut short, as those that GitHub
/// gives with a comment are.
pub fn diff_lines(diff: &str) -> Vec<DiffLine<'_>> {
    let mut lines = Vec::new();
    let mut path = Rc::from("");
    let (mut next, mut in_binary) = (None::<u32>, false);
    for text in diff.lines() {
        if text.starts_with("diff --git ") {
            (next, in_binary) = (None, false);
        } else if in_binary {
            continue;
        }
        let role = match text.as_bytes().first() {
            Some(b'@') => Role::Hunk,
            Some(b'+') if next.is_some() => Role::Added,
            Some(b'-') if next.is_some() => Role::Removed,
            Some(b' ') | None if next.is_some() => Role::Context,
            _ => Role::Header,
        };
        let number = next.filter(|_| matches!(role, Role::Added | Role::Context));
        match role {
            Role::Hunk => next = first_new_line(text),
            Role::Header => {
                if text.starts_with("+++ ") {
                    path = new_path(text).unwrap_or_default();
                }
                in_binary = text == "GIT binary patch";
            }
            _ => next = number.map(|number| number.saturating_add(1)).or(next),
        }
        lines.push(DiffLine { text, role, path: Rc::clone(&path), number });
    }
    lines
}

fn first_new_line(hunk: &str) -> Option<u32> {
    hunk.split_once(" +")?.1.split([',', ' ']).next()?.parse().ok()
}

fn new_path(header: &str) -> Option<Rc<str>> {
    let header = format!("{header}\n");
    let patch = Patch::from_bytes(header.as_bytes()).ok()?;
    let name = String::from_utf8_lossy(patch.modified()?);
    Some(name.strip_prefix("b/").unwrap_or(&name).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_numbered_in_their_file_even_if_they_look_like_headers() {
        let diff =
            "diff --git x\n+++ \"b/caf\\303\\251\\t.py\"\n@@ -7,2 +9,2 @@\n a\n--- b\n+++ c\n";
        let lines = diff_lines(diff);
        let places: Vec<_> = lines[3..].iter().map(|line| (line.role, line.number)).collect();
        assert_eq!(
            places,
            [(Role::Context, Some(9)), (Role::Removed, None), (Role::Added, Some(10))]
        );
        assert_eq!(&*lines[5].path, "café\t.py");
    }
}
