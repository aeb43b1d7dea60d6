//! Asks a model a question and parses its answer.
//!
//! An answer comes from the reply cache, or else from a server or a command, unless the run
//! collects its questions for a batch file. All the models of a run share one [`Session`].

mod answer;
mod batch;
mod command;
mod endpoint;
mod patience;
mod schema;
mod server;
mod session;
mod store;
mod wire;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use command::Command;
pub use endpoint::{Api, Endpoint};
pub use schema::schema_of;
pub use session::{Session, Settings};

use server::Server;
use wire::{Reply, Request};

pub struct Question<'a> {
    /// What kind of question it is, in letters, digits and `-`. It starts the batch file's ids.
    pub name: &'static str,
    pub system: &'a str,
    pub user: &'a str,
    /// The answer's JSON schema, with an object at the top. See [`schema_of`].
    pub schema: &'a Value,
}

#[derive(Clone, Debug, PartialEq, strum::Display)]
pub enum Unanswered {
    #[strum(to_string = "its request is waiting in the batch file")]
    Pending,
    /// The model replied, but not with what was asked for. The same question gets the same reply.
    #[strum(to_string = "{0}")]
    Malformed(String),
    /// There is no reply. The user has been warned, and a later run will ask again.
    #[strum(to_string = "{0}")]
    Failed(String),
}

/// How a model is reached.
pub enum Route<'a> {
    Server(Endpoint),
    /// A line for `sh`.
    Command(&'a str),
}

enum Transport {
    Server(Box<Server>),
    Command(Command),
}

/// One model. It may be asked from many threads at once.
pub struct Model {
    name: String,
    transport: Transport,
    session: Arc<Session>,
}

impl Model {
    pub fn new(name: &str, route: Route<'_>, session: Arc<Session>) -> Self {
        let timeout = session.settings().timeout;
        let transport = match route {
            Route::Server(endpoint) => Transport::Server(Box::new(Server::new(endpoint, timeout))),
            Route::Command(line) => Transport::Command(Command::new(line, timeout)),
        };
        Self { name: name.to_owned(), transport, session }
    }

    /// What tells it from other models: its name, and its command if it has one.
    pub fn identity(&self) -> String {
        match &self.transport {
            Transport::Server(_) => self.name.clone(),
            Transport::Command(command) => format!("{} {}", self.name, command.fingerprint()),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.session
    }

    pub fn ask<T: DeserializeOwned>(&self, question: &Question<'_>) -> Result<T, Unanswered> {
        let request = Request::new(&self.name, question, self.session.settings().max_output);
        answer::parse(&self.reply(&request)?).map_err(Unanswered::Malformed)
    }

    fn reply(&self, request: &Request<'_>) -> Result<Reply, Unanswered> {
        let id = request.id(&self.identity());
        let _turn = self.session.take_turn(&id);
        if let Some(reply) = self.session.recall(&id) {
            return reply.map_err(Unanswered::Failed);
        }
        if self.session.defer(&id, request) {
            return Err(Unanswered::Pending);
        }
        let send = || match &self.transport {
            Transport::Server(server) => server.send(request),
            Transport::Command(command) => command.send(request),
        };
        self.session.spend(&id, request, send).map_err(Unanswered::Failed)
    }
}
