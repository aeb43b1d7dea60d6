//! Written rules that name code: "use `X`, never `Y`", "do not import from `Z`".
//!
//! One is planted where `X` is a shorthand for `Y`. Elsewhere the two may differ in behaviour, which
//! is often the reason for the rule, so it is checked and its planting is left to a model.

use serde::{Deserialize, Serialize};

use super::shorthand::Shorthand;
use super::{Convention, Corpus, Departure, Target, Text, reuse, tokens};
use crate::analysis::{Variable, words};
use crate::rules::checker::Side;
use crate::rules::prose::{Prohibition, Sentence};
use crate::rules::rule::{Ignored, Kind, Rule};
use crate::rules::scoping::CITED;
use crate::support::seed::Seed;
use crate::syntax::pattern::Match;
use crate::syntax::{Node, Part, Role, SourceFile};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ban {
    /// A name or a chain of names.
    banned: String,
    /// Whether it is a module that may not be imported.
    is_import: bool,
    instead: Option<String>,
    /// What `instead` stands for, if that holds the banned code.
    shorthand: Option<Shorthand>,
}

impl Ban {
    pub fn can_be_planted(&self) -> bool {
        self.shorthand.is_some()
    }

    pub fn find(&self, side: Side, file: &SourceFile) -> Vec<Match> {
        let sought =
            if side == Side::Violates { Some(&self.banned) } else { self.instead.as_ref() };
        let Some(code) = sought else { return Vec::new() };
        let mut nodes = if self.is_import {
            file.root().find(Role::Import).filter(|it| imports_from(*it, code)).collect()
        } else {
            uses(file, code)
        };
        // The helper that stands in for it has to use it.
        let own = self.instead.as_deref().map(last_name);
        nodes.retain(|node| own != Some(node.function_name()));
        nodes.retain(|_| self.shorthand.as_ref().is_none_or(|it| it.home != file.path()));
        nodes.into_iter().map(|node| Match::at(node.range())).collect()
    }

    pub fn departures(&self, target: &Target<'_>) -> Vec<Departure> {
        self.shorthand.iter().flat_map(|it| reuse::departures(it, target)).collect()
    }
}

fn last_name(code: &str) -> &str {
    code.rsplit(['.', ':']).next().unwrap_or(code)
}

fn uses<'a>(file: &'a SourceFile, code: &str) -> Vec<Node<'a>> {
    let code = code.trim_start_matches('@');
    let whole = |token: Node<'a>| {
        let node = token.held_as(Role::Member, Part::Property).unwrap_or(token);
        let is_method = code.starts_with('.') && node != token;
        let is_named = node.text() == code && node.is_any(&[Role::Name, Role::Member]);
        let is_declared = token.parent().is_some_and(|it| it.part(Part::Name) == Some(token));
        let is_own = is_declared || Variable::of(node).is_some_and(Variable::is_local);
        ((is_method || is_named) && !is_own && node.enclosing(Role::Import).is_none())
            .then_some(node)
    };
    tokens(file, last_name(code)).into_iter().filter_map(whole).collect()
}

fn imports_from(import: Node<'_>, module: &str) -> bool {
    let mut paths = import.text().split(|c: char| c.is_whitespace() || "\"'`;,@".contains(c));
    let is_inside = |path: &str| {
        path.strip_prefix(module.trim_start_matches('@'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/', ':']))
    };
    paths.any(is_inside)
}

/// The name that a written rule asks for, where it is one of the project's shorthands.
pub fn preferred(rule: &Rule) -> Option<&str> {
    match rule.checker.as_ref()?.convention.as_ref()? {
        Convention::Ban(ban) => Some(&ban.shorthand.as_ref()?.name),
        _ => None,
    }
}

pub fn learn(
    corpus: &Corpus<'_>,
    shorthands: &[Shorthand],
    ignored: &mut Vec<Ignored>,
) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    for sentence in &corpus.sentences {
        let Some(Prohibition { banned, is_import, instead }) = sentence.prohibition() else {
            continue;
        };
        let stands_for_it = |it: &&Shorthand| {
            instead.as_deref().map(last_name) == Some(&it.name)
                && words::mentions(&it.spelled, &banned)
        };
        let shorthand = shorthands.iter().find(stands_for_it).cloned();
        let rule = rule(corpus, sentence, Ban { banned, is_import, instead, shorthand }, ignored);
        rules.extend(rule.filter(|rule| rules.iter().all(|other| other.id != rule.id)));
    }
    rules
}

fn rule(
    corpus: &Corpus<'_>,
    sentence: &Sentence,
    ban: Ban,
    ignored: &mut Vec<Ignored>,
) -> Option<Rule> {
    let scope = sentence.scope();
    let in_scope = || corpus.files.iter().filter(|file| scope.contains(file.path()));
    let (verb, banned) = (if ban.is_import { "import from" } else { "use" }, ban.banned.clone());
    let home = ban.shorthand.as_ref().map(|it| format!(", from `{}`", it.home)).unwrap_or_default();
    let text = Text {
        title: match &ban.instead {
            Some(instead) => {
                format!("{}{} `{instead}`, not `{banned}`", verb[..1].to_uppercase(), &verb[1..])
            }
            None => format!("Do not {verb} `{banned}`"),
        },
        objective: format!(
            "Follow `{}`, which says: \"{}\"",
            sentence.citation.file_path, sentence.citation.quote
        ),
        success: match &ban.instead {
            Some(instead) => format!("New code takes `{instead}`{home}."),
            None => format!("New code does without `{banned}`."),
        },
        failure: format!("New code goes on to {verb} `{banned}`."),
        finding: format!("`{banned}` is used against the project's guide"),
    };
    let name = format!("written/{}", &Seed::new(0).with(&banned).with(&sentence.folder).hex()[..6]);
    let has_alternative = ban.instead.is_some();
    let kind = if ban.can_be_planted() { Kind::Reuse } else { Kind::Custom };
    let convention = Convention::Ban(ban);
    let mut seen = corpus.measure(&convention, &scope);
    if !has_alternative {
        // Nothing shows which language a bare ban is about, but that most of its folder is in it.
        let count = in_scope().count();
        let all = corpus.tree.sources.iter().filter(|(file, _)| scope.contains(&file.path));
        (count * 2 > all.count()).then_some(())?;
        seen.tally.complying = (count as u32).saturating_sub(seen.tally.violating);
    }
    if !CITED.is_met(seen.tally) {
        let source = sentence.citation.clone();
        let is_disobeyed = !seen.tally.reaches(CITED.percent);
        ignored.extend(is_disobeyed.then_some(Ignored {
            title: text.title,
            source,
            measured: seen.tally,
        }));
        return None;
    }
    let mut rule = Rule { scope, ..corpus.rule(&name, kind, text, convention, seen) };
    rule.evidence.sources.retain(|source| source.basis != sentence.citation.basis);
    rule.evidence.sources.insert(0, sentence.citation.clone());
    Some(rule)
}
