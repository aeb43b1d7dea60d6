//! The stand-in's repositories that can be made and written to, and the comments on any PR.

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::stand_in::{Reply, Request, State};

#[derive(Default)]
pub struct Hosting {
    /// By `owner/name`.
    pub repos: BTreeMap<String, Hosted>,
    /// By their paths under `repos/`, such as `acme/shop/pulls/1/reviews`.
    pub lists: BTreeMap<String, Vec<Value>>,
    /// The token is an app's, and so has no user.
    pub is_app: bool,
}

#[derive(Default)]
pub struct Hosted {
    pub is_private: bool,
    pub is_fork: bool,
    pub description: Option<String>,
    pub runs_actions: bool,
    pub pulls: Vec<Value>,
}

pub fn git_dir(state: &State, name: &str) -> Option<PathBuf> {
    match name {
        "acme/shop" => Some(state.repo.join(".git")),
        _ => state.hosting.repos.get(name).map(|_| state.repo.with_file_name("hosted").join(name)),
    }
}

/// What git prints there, if it succeeds.
pub fn git(state: &State, name: &str, args: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    let output = git.arg("--git-dir").arg(git_dir(state, name)?).args(args).output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

pub fn host(state: &mut State, name: &str, repo: Hosted) {
    state.hosting.repos.insert(name.to_owned(), Hosted { runs_actions: true, ..repo });
    std::fs::create_dir_all(git_dir(state, name).unwrap()).unwrap();
    git(state, name, &["init", "--bare"]).unwrap();
    let refuse_pointers = "while read -r _ new _; do
        ! git grep -q '^version https://git-lfs' $new || { echo 'error: GH008' >&2; exit 1; }; done";
    before_a_push(state, name, refuse_pointers);
}

/// Runs a script that may refuse each push.
pub fn before_a_push(state: &State, name: &str, script: &str) {
    let hooks = git_dir(state, name).unwrap().join("hooks");
    std::fs::create_dir_all(&hooks).unwrap();
    std::fs::write(hooks.join("pre-receive"), format!("#!/bin/sh\n{script}\n")).unwrap();
    std::fs::set_permissions(hooks.join("pre-receive"), Permissions::from_mode(0o755)).unwrap();
}

pub fn account(login: &str) -> Value {
    json!({"login": login, "type": if login.ends_with("[bot]") { "Bot" } else { "User" }})
}

/// The token's user is `dev`, of the organisation `acme`.
pub fn answer(state: &mut State, request: &Request, path: &[&str]) -> Reply {
    let is_signed_in = request.authorization().is_some();
    match (request.method.as_str(), path) {
        ("GET", ["repos", owner, name, rest @ ..]) => {
            let name = format!("{owner}/{name}");
            let is_hidden = state.hosting.repos.get(&name).is_some_and(|it| it.is_private);
            match git_dir(state, &name).filter(|_| is_signed_in || !is_hidden) {
                Some(_) => read(state, request, &name, rest),
                None => Reply::error(404, "Not Found"),
            }
        }
        _ if !is_signed_in => Reply::error(401, "Requires authentication"),
        (_, ["user", ..]) if state.hosting.is_app => {
            Reply::error(403, "Resource not accessible by integration")
        }
        ("GET", ["user"]) => Reply::json(200, account("dev")),
        ("POST", ["user", "repos"]) => create(state, "dev", &request.json()),
        ("POST", ["orgs", "acme", "repos"]) => create(state, "acme", &request.json()),
        (_, ["repos", owner, name, rest @ ..]) => {
            write(state, request, &format!("{owner}/{name}"), rest)
        }
        _ => Reply::error(404, "Not Found"),
    }
}

fn create(state: &mut State, owner: &str, asked: &Value) -> Reply {
    let name = format!("{owner}/{}", asked["name"].as_str().unwrap());
    if git_dir(state, &name).is_some() {
        return Reply::error(422, "Repository creation failed.");
    }
    let description = asked["description"].as_str().map(str::to_owned);
    let is_private = asked["private"] == true;
    host(state, &name, Hosted { is_private, description, ..Hosted::default() });
    Reply::json(201, described(state, &name))
}

fn described(state: &State, name: &str) -> Value {
    let repo = &state.hosting.repos[name];
    json!({
        "id": name.bytes().fold(0u32, |id, byte| id.wrapping_mul(31).wrapping_add(byte.into())),
        "full_name": name,
        "default_branch": "main",
        "clone_url": format!("{}/{name}.git", state.origin),
        "private": repo.is_private,
        "fork": repo.is_fork,
        "description": repo.description,
    })
}

fn read(state: &State, request: &Request, name: &str, path: &[&str]) -> Reply {
    let items = match path {
        [] => return Reply::json(200, described(state, name)),
        ["git", "commits", sha] => {
            return match git(state, name, &["cat-file", "commit", sha]) {
                Some(_) => Reply::json(200, json!({"sha": sha})),
                None => Reply::error(404, "Not Found"),
            };
        }
        ["pulls"] => {
            let wanted = request.query("state").unwrap_or("open".to_owned());
            let pulls = state.hosting.repos[name].pulls.iter().cloned();
            pulls.filter(|pull| wanted == "all" || pull["state"] == *wanted).collect()
        }
        ["pulls", number, "commits"] => {
            let pull = &state.hosting.repos[name].pulls[number.parse::<usize>().unwrap() - 1];
            let range = ["base", "head"].map(|end| pull[end]["ref"].as_str().unwrap()).join("..");
            let log = git(state, name, &["log", "--reverse", "--format=%H %P", &range]).unwrap();
            let commits = log.lines().filter_map(|line| line.split_once(' '));
            commits.map(|(sha, parent)| json!({"sha": sha, "parents": [{"sha": parent}]})).collect()
        }
        _ => {
            let list = state.hosting.lists.get(&format!("{name}/{}", path.join("/")));
            list.cloned().unwrap_or_default()
        }
    };
    let number = |key, default| request.query(key).map_or(default, |text| text.parse().unwrap());
    let (size, page) =
        (number("per_page", 30).min(state.page_cap.unwrap_or(100)), number("page", 1));
    let reply =
        Reply::json(200, items.iter().skip((page - 1) * size).take(size).cloned().collect());
    if page * size >= items.len() {
        return reply;
    }
    let first = request.url.as_str().split("&page=").next().unwrap();
    reply.with("Link", format!(r#"<{first}&page={}>; rel="next""#, page + 1))
}

fn write(state: &mut State, request: &Request, name: &str, path: &[&str]) -> Reply {
    let asked = request.json();
    match (request.method.as_str(), path) {
        ("PUT", ["actions", "permissions"]) => {
            state.hosting.repos.get_mut(name).unwrap().runs_actions = asked["enabled"] == true;
            Reply { status: 204, headers: Vec::new(), body: Vec::new() }
        }
        ("POST", ["pulls"]) => open_pull(state, name, &asked),
        ("POST", ["issues", _, "comments"]) => {
            let list = state.hosting.lists.entry(format!("{name}/{}", path.join("/"))).or_default();
            let (id, now) = (list.len(), super::api::time(Timestamp::now().as_second()));
            let user = account("dev");
            list.push(json!({"id": id, "user": user, "body": asked["body"], "created_at": now}));
            Reply::json(201, list[id].clone())
        }
        _ => Reply::error(404, "Not Found"),
    }
}

fn open_pull(state: &mut State, name: &str, asked: &Value) -> Reply {
    let [base, head] = ["base", "head"].map(|end| asked[end].as_str().unwrap());
    let is_related = git(state, name, &["merge-base", base, head]).is_some();
    let pulls = &mut state.hosting.repos.get_mut(name).unwrap().pulls;
    if !is_related || pulls.iter().any(|it| it["head"]["ref"] == head && it["state"] == "open") {
        return Reply::error(422, "Validation Failed");
    }
    let number = pulls.len() + 1;
    pulls.push(json!({
        "number": number,
        "html_url": format!("{}/{name}/pull/{number}", state.origin),
        "state": "open",
        "title": asked["title"],
        "body": asked["body"],
        "user": account("dev"),
        "head": {"ref": head, "label": format!("{}:{head}", name.split('/').next().unwrap())},
        "base": {"ref": base},
    }));
    Reply::json(201, pulls[number - 1].clone())
}
