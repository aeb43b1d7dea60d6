//! The flags that say how to reach a model. A command names the model with a flag of its own.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::assist::{Assistant, Use};
use crate::llm::{self, Api, Endpoint, Model, Route, Session};
use crate::support::error::usage;
use crate::support::terminal;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Reaching a model")]
pub struct ModelArgs {
    /// Ask this shell command, such as 'claude -p': the prompt on stdin, the answer on stdout
    #[arg(long, value_name = "CMD", conflicts_with_all = ["model_url", "model_api", "model_requests"])]
    #[arg(value_parser = parse_command)]
    model_command: Option<String>,
    /// The server's base URL, such as http://localhost:8080/v1 [default: the model's provider]
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// The server's protocol [default: by the URL, or else by the model's name]
    #[arg(long, value_name = "API")]
    model_api: Option<Api>,
    /// Ask no server: write the unanswered requests to this file, as an OpenAI batch
    #[arg(long, value_name = "FILE")]
    model_requests: Option<PathBuf>,
    /// Load the answers in a batch's output file; may be repeated
    #[arg(long, value_name = "FILE")]
    model_replies: Vec<PathBuf>,
    /// The folder of cached replies [default: in your cache folder]
    #[arg(long, value_name = "DIR")]
    model_cache: Option<PathBuf>,
    /// Send no more requests once this run has used so many tokens
    #[arg(long, value_name = "TOKENS")]
    model_budget: Option<u64>,
    /// The longest reply, with any reasoning
    #[arg(long, value_name = "TOKENS", default_value = "8192")]
    model_max_output: NonZeroU32,
    /// The most requests in flight
    #[arg(long, value_name = "N", default_value = "4")]
    model_jobs: NonZeroUsize,
    /// How long to wait for one reply
    #[arg(long, value_name = "SECONDS", default_value = "300")]
    model_timeout: NonZeroU32,
}

fn parse_command(line: &str) -> Result<String, &'static str> {
    if line.trim().is_empty() { Err("the command is empty") } else { Ok(line.to_owned()) }
}

impl ModelArgs {
    /// The model that the command's `flag` or --model-command names, if either does. After the
    /// last question, call `model.session().finish()`.
    pub fn open(&self, flag: &str, name: Option<&str>) -> Result<Option<Model>> {
        self.open_at(flag, self.name(name).as_deref(), None)
    }

    /// A model behind a command needs no name: it takes the program's.
    pub fn name(&self, given: Option<&str>) -> Option<String> {
        let program = || self.model_command.as_deref().map(llm::Command::program);
        given.map(str::to_owned).or_else(program)
    }

    /// The files and folders that the user named for prompts and replies.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.model_replies.iter().chain(&self.model_requests).chain(&self.model_cache)
    }

    fn open_at(&self, flag: &str, name: Option<&str>, url: Option<&str>) -> Result<Option<Model>> {
        let Some(name) = name else {
            if self.model_requests.is_some() || !self.model_replies.is_empty() {
                return Err(usage("batch files need a model", format!("name one with {flag}")));
            }
            return Ok(None);
        };
        let route = self.route(name, url)?;
        let session = Session::open(llm::Settings {
            timeout: Duration::from_secs(self.model_timeout.get().into()),
            jobs: self.model_jobs,
            max_output: self.model_max_output.get(),
            budget: self.model_budget,
            has_command: self.model_command.is_some(),
            cache: self.model_cache.clone(),
            requests: self.model_requests.clone(),
            replies: self.model_replies.clone(),
        })?;
        Ok(Some(Model::new(name, route, Arc::new(session))))
    }

    /// Where `name` is served: at a URL of its own, or else where these flags say.
    fn route(&self, name: &str, own_url: Option<&str>) -> Result<Route<'_>> {
        if name.trim().is_empty() {
            return Err(usage("the model's name is empty", "give the name that its server uses"));
        }
        match (own_url, &self.model_command) {
            (Some(url), _) => Endpoint::new(name, Some(url), None).map(Route::Server),
            (None, Some(line)) if self.model_url.is_none() => Ok(Route::Command(line)),
            _ => Endpoint::new(name, self.model_url.as_deref(), self.model_api).map(Route::Server),
        }
    }
}

#[derive(clap::Args, Debug)]
pub struct ContextArgs {
    /// The most code in one prompt
    #[arg(long, value_name = "BYTES", default_value_t = 24_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(2000..))]
    model_context: u32,
}

impl ContextArgs {
    pub fn bytes(&self) -> usize {
        self.model_context as usize
    }
}

/// The models of `generate`.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Using a model")]
pub struct AssistArgs {
    /// Let this model propose rules and issues too; it is sent the PRs' code
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// What --model proposes
    #[arg(long, value_name = "USE,...", value_delimiter = ',')]
    #[arg(default_value = "rules,violations,bugs")]
    model_for: Vec<Use>,
    #[command(flatten)]
    context: ContextArgs,
    /// Have this model judge every issue, and look for bugs that the PRs really have
    #[arg(long, value_name = "NAME")]
    check_model: Option<String>,
    /// The base URL of --check-model's server [default: as for --model]
    #[arg(long, value_name = "URL")]
    check_model_url: Option<String>,
    #[command(flatten)]
    access: ModelArgs,
}

impl AssistArgs {
    pub fn writes_requests(&self) -> bool {
        self.access.model_requests.is_some()
    }

    pub fn open(&self) -> Result<Option<Assistant>> {
        let (check_name, check_url) =
            (self.check_model.as_deref(), self.check_model_url.as_deref());
        // A command with no name is the proposer, unless it is all that --check-model could ask.
        let is_for_checker = check_name.is_some() && check_url.is_none();
        let name = self.access.name(self.model.as_deref());
        let (model, checker) =
            match name.as_deref().filter(|_| self.model.is_some() || !is_for_checker) {
                None => (None, self.access.open_at("--model", check_name, check_url)?),
                Some(name) => {
                    let model = self.access.open("--model", Some(name))?;
                    let beside = |(name, model): (&str, &Model)| {
                        let route = self.access.route(name, check_url)?;
                        anyhow::Ok(Model::new(name, route, model.session().clone()))
                    };
                    let checker = check_name.zip(model.as_ref()).map(beside).transpose()?;
                    (model, checker)
                }
            };
        if self.model.is_some() && self.model == self.check_model {
            terminal::warn("--check-model is the same as --model, and will share its mistakes");
        }
        if model.is_none() && checker.is_none() && self.access.model_url.is_some() {
            terminal::warn("no model is used, since --model does not name one");
        }
        Ok(Assistant::new(model, checker, &self.model_for, self.context.bytes()))
    }
}
