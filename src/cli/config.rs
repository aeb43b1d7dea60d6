//! `prsmith.toml`: its keys become the defaults of the flags that have the same names.
//!
//! It knows the flags only through clap's definitions, so a new command needs no change here.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use clap::{Arg, ArgAction, Command};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::dataset::Dataset;
use crate::support::error::usage;
use crate::support::terminal;
use crate::support::text_file;

const DEFAULT_FILE: &str = "prsmith.toml";

/// The flags that decide whether and where a command writes to a forge.
const PUBLISHING: [(&str, &str); 6] = [
    ("publish", "to"),
    ("publish", "yes"),
    ("publish", "allow-public"),
    ("publish", "keep-actions"),
    ("collect", "from"),
    ("collect", "retrigger"),
];

type Key<'a> = Spanned<DeString<'a>>;

/// Gives the command that this process was called with its defaults from the settings file.
pub fn apply(cli: Command) -> Result<Command> {
    // A call that does not parse even loosely asks for help, which the real parse prints.
    let Ok(loose) = cli.clone().ignore_errors(true).try_get_matches() else { return Ok(cli) };
    let Some(called) = loose.subcommand_name() else { return Ok(cli) };
    let named = loose.get_one::<PathBuf>("config");
    let path = named.map_or(Path::new(DEFAULT_FILE), PathBuf::as_path);
    if named.is_none() && !path.exists() {
        return Ok(cli);
    }
    let text = text_file::read_settings(path)
        .map_err(|error| usage(error.to_string(), "settings go in a TOML file saved as UTF-8"))?;
    File { path, text: &text, is_named: named.is_some() }.apply(cli, called)
}

struct File<'a> {
    path: &'a Path,
    text: &'a str,
    /// The user asked for this file, rather than just standing in its folder.
    is_named: bool,
}

impl File<'_> {
    fn apply(&self, cli: Command, called: &str) -> Result<Command> {
        let table = DeTable::parse(self.text).map_err(|error| {
            let hint = r#"write one `flag = value` a line, with text in quotes: bugs = "1..3""#;
            let is_deep = error.message().contains("recurs");
            let cause = if is_deep { "it nests more than 80 deep" } else { error.message() };
            self.fault(error.span().unwrap_or_default(), cause, hint)
        })?;
        let (mut general, mut own) = (Vec::new(), Vec::new());
        for (key, value) in table.get_ref() {
            let DeValue::Table(section) = value.get_ref() else {
                self.check_known(key, "key", cli.get_subcommands().flat_map(flags))?;
                general.push((key, value));
                continue;
            };
            self.check_known(key, "table", cli.get_subcommands().map(Command::get_name))?;
            let command = cli.find_subcommand(spelled(key));
            for (name, value) in section {
                let what = format!("[{}] key", spelled(key));
                self.check_known(name, &what, command.into_iter().flat_map(flags))?;
                own.extend((spelled(key) == called).then_some((name, value)));
            }
        }

        let Some(mut command) = cli.find_subcommand(called).cloned() else { return Ok(cli) };
        let mut used = std::collections::BTreeSet::new();
        for (key, value) in general.into_iter().chain(own) {
            let name = spelled(key);
            let flag = command.get_arguments().find(|flag| flag.get_long() == Some(&name));
            let Some(flag) = flag.cloned() else { continue };
            self.check_trusted(called, key)?;
            let words = self.words(&flag, &name, value)?;
            command = command.mut_arg(flag.get_id(), |f| f.default_values(words).required(false));
            used.insert(name);
        }
        if !used.is_empty() {
            let used = Vec::from_iter(used).join(", ");
            terminal::note(format!("{} gives defaults for {used}", self.path.display()));
        }
        Ok(cli.mut_subcommand(called, |_| command))
    }

    /// A file that came with a dataset must not run commands or choose paths, and one that came
    /// with a checkout must not send the user's token or code anywhere.
    fn check_trusted(&self, called: &str, key: &Key<'_>) -> Result<()> {
        let name = spelled(key);
        let why = if self.is_named {
            return Ok(());
        } else if Dataset::root_above(&std::env::current_dir()?).is_some() {
            "this file is a part of a dataset, so it is only read if you name it".to_owned()
        } else if name.ends_with("-url")
            || name.split('-').any(|word| word == "model")
            || PUBLISHING.contains(&(called, &name))
        {
            format!("`{name}` is only read from a file that you name")
        } else {
            return Ok(());
        };
        let hint = format!("if you trust the file, pass --config {}", self.path.display());
        Err(self.fault(key.span(), &why, &hint))
    }

    fn check_known<'n>(
        &self,
        key: &Key<'_>,
        what: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> Result<()> {
        let name = spelled(key);
        let scored = known.map(|known| (strsim::jaro_winkler(known, &name.to_lowercase()), known));
        let hint = match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, nearest)) if nearest == name => return Ok(()),
            Some((likeness, nearest)) if likeness > 0.8 => format!("did you mean `{nearest}`?"),
            _ => "tables are named after commands and keys after flags; see --help".to_owned(),
        };
        Err(self.fault(key.span(), &format!("unknown {what} `{}`", key.get_ref()), &hint))
    }

    /// The value as it would be typed, once the flag's own parser has accepted it.
    fn words(&self, flag: &Arg, name: &str, value: &Spanned<DeValue<'_>>) -> Result<Vec<String>> {
        let wrong = |why: &str| {
            let hint = format!("give it a value that --{name} takes; see --help");
            self.fault(value.span(), &format!("bad value for `{name}`: {why}"), &hint)
        };
        let items = match value.get_ref() {
            DeValue::Array(items) if matches!(flag.get_action(), ArgAction::Append) => &items[..],
            _ => std::slice::from_ref(value),
        };
        let parser = if flag.get_action().takes_values() {
            flag.get_value_parser().clone()
        } else {
            clap::value_parser!(bool)
        };
        let probe = Arg::new("v").long("v").value_delimiter(flag.get_value_delimiter());
        let mut probe =
            Command::new("probe").arg(probe.action(ArgAction::Append).value_parser(parser));
        let mut words = Vec::new();
        for item in items {
            let word = word(item.get_ref()).ok_or_else(|| wrong("it takes a single value"))?;
            if let Err(error) = probe.try_get_matches_from_mut(["probe", &format!("--v={word}")]) {
                let cause = std::error::Error::source(&error).map(ToString::to_string);
                return Err(wrong(&cause.unwrap_or_else(|| format!("`{word}` is not allowed"))));
            }
            words.push(word);
        }
        Ok(words)
    }

    fn fault(&self, span: Range<usize>, message: &str, hint: &str) -> Error {
        let line = 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        usage(format!("{}:{line}: {message}", self.path.display()), hint)
    }
}

fn flags(command: &Command) -> impl Iterator<Item = &str> {
    command.get_arguments().filter_map(Arg::get_long)
}

/// `min_files` means `min-files`.
fn spelled(key: &Key<'_>) -> String {
    key.get_ref().replace('_', "-")
}

fn word(value: &DeValue<'_>) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(number) if number.radix() == 10 => Some(number.as_str().to_owned()),
        DeValue::Integer(number) => Some(number.to_string()),
        DeValue::Float(number) => Some(number.as_str().to_owned()),
        DeValue::Boolean(flag) => Some(flag.to_string()),
        DeValue::Datetime(date) => Some(date.to_string()),
        DeValue::Array(_) | DeValue::Table(_) => None,
    }
}
