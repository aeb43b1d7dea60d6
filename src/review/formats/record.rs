//! One object or row, under whichever names its tool gives the fields.

use serde_json::{Map, Value};

use super::{About, Comment, Parsed, Said, bots, excerpt, github, place};

const CASE: &[&str] = &["case", "caseid", "prurltoreview", "prurl", "pullrequesturl"];
const REVIEWER: &[&str] = &["reviewer", "reviewername"];
const FILE: &[&str] = &["file", "filepath", "path", "filename", "relevantfile", "absolutefilepath"];
const TITLE: &[&str] = &["title", "issueheader", "summary", "onesentencesummary"];
const BODY: &[&str] = &[
    "message",
    "body",
    "comment",
    "description",
    "issuecontent",
    "suggestioncontent",
    "text",
    "explanation",
    "details",
    "finding",
    "issue",
];

/// What tools write beside a body, or beside a title in place of one.
const DETAILS: &[&str] = &["description", "explanation", "details", "failurescenario", "rationale"];

/// Fields by their names in lower case, without spaces or punctuation.
pub struct Record<'a>(Vec<(String, &'a Value)>);

pub fn key(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether these column names are those of findings.
pub fn is_header(keys: &[String]) -> bool {
    let has = |names: &[&str]| keys.iter().any(|key| names.contains(&key.as_str()));
    (has(BODY) || has(TITLE)) && (has(FILE) || has(CASE) || has(&["location"]))
}

/// Whether a column is one that we read.
pub fn is_field(key: &str) -> bool {
    [CASE, REVIEWER, FILE, TITLE, BODY, place::START, place::END, place::LINE]
        .iter()
        .any(|names| names.contains(&key))
}

impl About {
    /// With whatever it leaves open taken from `outer`.
    pub(super) fn or(self, outer: &Self) -> Self {
        Self {
            case: self.case.or_else(|| outer.case.clone()),
            reviewer: self.reviewer.or_else(|| outer.reviewer.clone()),
            repeat: self.repeat.or(outer.repeat),
        }
    }
}

impl<'a> Record<'a> {
    pub fn new(fields: &'a Map<String, Value>) -> Self {
        Self(fields.iter().map(|(name, value)| (key(name), value)).collect())
    }

    /// The first of these fields that is neither null nor blank.
    pub fn get(&self, names: &[&str]) -> Option<&'a Value> {
        let is_set = |value: &Value| {
            !value.is_null() && value.as_str().is_none_or(|it| !it.trim().is_empty())
        };
        let field = |name: &&str| self.0.iter().find(|(key, value)| key == name && is_set(value));
        names.iter().find_map(field).map(|(_, value)| *value)
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.0.iter().any(|(key, _)| names.contains(&key.as_str()))
    }

    pub fn has_only(&self, names: &[&str]) -> bool {
        !self.0.is_empty() && self.0.iter().all(|(key, _)| names.contains(&key.as_str()))
    }

    pub fn text(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| match self.get(&[name])? {
            Value::String(text) => Some(text.trim().to_owned()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        })
    }

    /// The object in one of these fields.
    pub fn inner(&self, names: &[&str]) -> Option<Self> {
        self.get(names)?.as_object().map(Self::new)
    }

    pub fn about(&self, outer: &About) -> Result<About, String> {
        let repeat = self.get(&["repeat"]).map(place::number).transpose()?.flatten();
        if repeat.is_some_and(|repeat| repeat > crate::review::MAX_REPEATS) {
            return Err(format!("`repeat` is above {}", crate::review::MAX_REPEATS));
        }
        Ok(About { case: self.text(CASE), reviewer: self.text(REVIEWER), repeat }.or(outer))
    }

    /// Why the reviewer failed, if this is a report of that rather than a finding.
    pub fn failure(&self) -> Option<String> {
        let status = self.text(&["status"]).unwrap_or_default().to_lowercase();
        let error = self.text(&["error"]).or_else(|| {
            let error = self.inner(&["error"])?;
            error.text(&["message"]).or_else(|| error.inner(&["data"])?.text(&["message"]))
        });
        let has_failed = error.is_some()
            || self.get(&["type"]).is_some_and(|it| it == "error") && self.has(&["errortype"])
            || ["failed", "error", "timeout"].contains(&status.as_str())
            || self.get(&["iserror"]).is_some_and(|it| it == true)
            // GitHub's reply to a request that it refuses.
            || self.has(&["documentationurl"]);
        (has_failed && !self.is_located_comment()).then(|| {
            let reason = error.or_else(|| self.text(&["message", "result", "subtype"]));
            reason.unwrap_or_else(|| "it reported a failure".to_owned())
        })
    }

    pub fn is_located_comment(&self) -> bool {
        self.file().is_some() && self.text(BODY).is_some()
    }

    pub fn file(&self) -> Option<String> {
        let nested = || self.inner(place::LOCATION)?.text(FILE);
        let file = self.text(FILE).or_else(nested).or_else(|| self.text(place::LOCATION));
        file.filter(|file| !place::is_blank(file))
    }

    pub fn message(&self) -> Option<String> {
        let body = self.text(BODY).or_else(|| self.inner(&["message", "extra"])?.text(BODY));
        let details = DETAILS.iter().filter_map(|name| self.text(&[name]));
        let parts = self.text(TITLE).into_iter().chain(body).chain(details);
        parts.reduce(|message, part| match (part.contains(&message), message.contains(&part)) {
            (true, _) => part,
            (_, true) => message,
            _ => format!("{message}\n\n{part}"),
        })
    }

    /// Adds the finding that this record states. `line` is where it stands in its file.
    pub fn add_to(
        &self,
        parsed: &mut Parsed,
        about: &mut About,
        line: usize,
    ) -> Result<(), String> {
        let is_github = github::is_comment(self);
        let login = self.inner(&["user", "author"]).and_then(|user| user.text(&["login"]));
        let login = login.filter(|_| self.has(&["body"]));
        let is_aloud = self.file().is_none() && (login.is_some() || self.has(&["issueurl"]));
        about.reviewer = about.reviewer.take().or(login.map(|it| bots::usual_login(&it).into()));
        if is_aloud {
            github::said_aloud(self).into_iter().for_each(|said| parsed.push(about, said));
            return Ok(());
        } else if is_github && self.get(&["inreplytoid"]).is_some() {
            return Ok(());
        }
        let (file, message) = (self.file(), self.message());
        let Some(message) = message else {
            let is_bare = self.0.iter().all(|(key, value)| {
                is_field(key)
                    || ["status", "repeat"].contains(&key.as_str())
                    || value.is_null()
                    || *value == ""
            });
            if is_bare && file.is_none() && about.case.is_some() && self.get(BODY).is_none() {
                parsed.push(about, Said::Nothing);
                return Ok(());
            }
            let keys: Vec<&str> = self.0.iter().map(|(key, _)| key.as_str()).collect();
            return Err(format!(
                "it has no text in `message` (its fields: {})",
                excerpt(&keys.join(", "))
            ));
        };
        let lines = if is_github { github::lines(self) } else { place::lines(self) };
        let lines = lines.unwrap_or_else(|why| {
            parsed.damage.push(format!("line {line}: {why}, so the finding has no lines"));
            None
        });
        let (file, suffix) = file.map(place::split_lines).unzip();
        let lines = lines.or(suffix.flatten());
        parsed.push(about, Said::Comment(Comment { file, lines, message }));
        Ok(())
    }
}
