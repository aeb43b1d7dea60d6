//! A model behind the user's command: the prompt goes to its stdin, and the answer is its stdout.

use std::fs;
use std::path::{Path, absolute};
use std::sync::Once;
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use super::patience::{Patience, Reach};
use super::wire::{MAX_REPLY_BYTES, Reply, Request};
use crate::support::process::{Ending, Environment, Job, Limits};
use crate::support::seed::Seed;
use crate::support::terminal;
use crate::support::wording::{excerpt, shell_word};

const TRY_IT: &str = "check that --model-command answers a prompt on its stdin, and is signed in";

pub struct Command {
    line: String,
    fingerprint: String,
    timeout: Duration,
    announced: Once,
    patience: Patience,
}

impl Command {
    /// It runs in an empty folder, so that an agent finds no answer key or project settings there.
    /// A script that is its first or second word is therefore named by its full path.
    pub fn new(typed: &str, timeout: Duration) -> Self {
        let mut fingerprint = Seed::new(0).with(typed.trim());
        let mut words: Vec<String> = typed.trim().splitn(3, ' ').map(str::to_owned).collect();
        for word in words.iter_mut().take(2).filter(|word| word.contains(['/', '.'])) {
            if let Some(path) = absolute(&*word).ok().filter(|path| path.is_file()) {
                fingerprint = fingerprint.with(fs::read_to_string(&path).unwrap_or_default());
                *word = shell_word(&path.to_string_lossy());
            }
        }
        let (announced, patience) = (Once::new(), Patience::default());
        Self { line: words.join(" "), fingerprint: fingerprint.hex(), timeout, announced, patience }
    }

    /// The program's name. The rest of the line may hold a secret, and is never shown or stored.
    pub fn program(line: &str) -> String {
        let word = line.split_whitespace().next().unwrap_or_default();
        let is_plain = !word.contains(['=', '$', '(', '{', '"', '\'', ';']);
        let name = Path::new(word).file_stem().filter(|_| is_plain);
        name.map_or("command".into(), |name| name.to_string_lossy()).into_owned()
    }

    /// Changes with the line and with its script, which decide what model answers.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub fn send(&self, request: &Request<'_>) -> Result<Reply, String> {
        self.patience.check()?;
        self.announced.call_once(|| {
            terminal::note(format!("giving code to --model-command, as {}", request.model));
        });
        let unstarted = |error| Err((format!("{error:#}"), Reach::Unknown(TRY_IT)));
        let reply = self.attempt(request).unwrap_or_else(unstarted);
        reply
            .inspect(|_| self.patience.succeeded())
            .map_err(|(cause, reach)| self.patience.failed(request.model, cause, reach))
    }

    fn attempt(&self, request: &Request<'_>) -> Result<Result<Reply, (String, Reach)>> {
        let scratch = tempfile::tempdir()?;
        let [prompt, schema, folder] =
            ["prompt", "schema.json", "work"].map(|name| scratch.path().join(name));
        fs::write(&prompt, request.prompt())?;
        fs::write(&schema, request.schema.to_string())?;
        fs::create_dir(&folder)?;
        let output = MAX_REPLY_BYTES as usize;
        let finished = Job::shell(&format!("exec <\"$PRSMITH_PROMPT\"; {}", self.line))
            .environment(Environment::Inherited)
            .env("PRSMITH_PROMPT", prompt)
            .env("PRSMITH_SCHEMA", schema)
            .env("PRSMITH_MODEL", request.model)
            .limits(Limits { time: self.timeout, memory: None, output })
            .run_in(&folder)?;
        let (stdout, stderr) = (finished.stdout.text(), finished.stderr.text());
        let mut lines = stdout.lines().chain(stderr.lines()).filter(|it| !it.trim().is_empty());
        let said = lines.next_back().map(|it| format!(": {}", excerpt(it))).unwrap_or_default();
        let (cause, reach) = match finished.ending {
            Ending::Exited(0) if finished.stdout.is_cut() => {
                (format!("printed over {} MB", MAX_REPLY_BYTES >> 20), Reach::Request)
            }
            Ending::Exited(0) => match reply(&stdout, &request.schema) {
                Ok(reply) => return Ok(Ok(reply)),
                Err(words) if words.is_empty() => {
                    (format!("gave no answer{said}"), Reach::Unknown(TRY_IT))
                }
                Err(words) => (format!("gave no answer: {words}"), Reach::Unknown(TRY_IT)),
            },
            Ending::Exited(126 | 127) => {
                let hint = "name a program on PATH, and give files by their full paths";
                (format!("cannot be started{said}"), Reach::All(hint.to_owned()))
            }
            Ending::TimedOut => (
                "did not answer within --model-timeout".to_owned(),
                Reach::Unknown("raise --model-timeout, or lower --model-jobs"),
            ),
            ending => (format!("{ending}{said}"), Reach::Unknown(TRY_IT)),
        };
        Ok(Err((format!("the command {cause}"), reach)))
    }
}

/// The model's words, bare or as an API or an agent wraps them. A tool that is signed out may say
/// so and succeed, so words with no object in them are an error and stay out of the cache.
fn reply(stdout: &str, schema: &Value) -> Result<Reply, String> {
    let json: Value = serde_json::from_str(stdout).unwrap_or_default();
    let field = |name: &str| {
        json.get(name).filter(|it| !it.is_null() && schema["properties"].get(name).is_none())
    };
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), ToOwned::to_owned);
    if field("error").is_some() || json["is_error"] == true {
        let complaint = || super::wire::complaint(stdout);
        return Err(excerpt(&field("result").map_or_else(complaint, text)));
    }
    let wrapped = ["structured_output", "result", "response"].into_iter().find_map(field);
    let reply = match (wrapped, field("choices").or(field("content")).and(Reply::read(&json))) {
        (Some(answer), _) => Reply::new(text(answer), &json),
        (None, Some(reply)) => reply,
        (None, None) => Reply::new(stdout.to_owned(), &Value::Null),
    };
    if reply.text.contains('{') || reply.refusal.is_some() {
        Ok(reply)
    } else {
        Err(excerpt(&reply.text))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_answer_is_unwrapped_and_a_complaint_is_none() {
        let read = |stdout: Value| reply(&stdout.to_string(), &json!({})).map(|it| it.text);
        let answer = r#"{"n":1}"#;
        for stdout in [
            json!({"n": 1}),
            json!({"result": answer, "is_error": false}),
            json!({"result": "Done.", "structured_output": {"n": 1}}),
            json!({"response": answer, "error": null}),
            json!({"choices": [{"message": {"content": answer}}]}),
        ] {
            assert_eq!(read(stdout).as_deref(), Ok(answer));
        }
        assert_eq!(read(json!({"result": "Log in", "is_error": true})), Err("Log in".into()));
        assert_eq!(read(json!({"error": {"message": "No quota"}})), Err("No quota".into()));
    }

    #[test]
    fn no_secret_becomes_the_models_name() {
        assert_eq!(Command::program("./bin/ask.sh --key k"), "ask");
        assert_eq!(Command::program("KEY=secret ask"), "command");
    }
}
