//! SARIF 2.1.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::{About, Comment, Parsed, Said, place};
use crate::support::address::percent_decoded;

/// Bases may name one another, and in a faulty log for ever.
const MAX_BASES: usize = 8;

pub fn read(log: &Value, outer: &About) -> Parsed {
    let mut parsed = Parsed::default();
    for run in items(&log["runs"]) {
        let about = about_of(run, outer);
        let has_failed =
            items(&run["invocations"]).iter().any(|it| it["executionSuccessful"] == false);
        let before = parsed.entries.len();
        for (result, number) in items(&run["results"]).iter().zip(1..).filter(|it| is_live(it.0)) {
            match comment(run, result) {
                Ok(comment) => parsed.push(&about_of(result, &about), Said::Comment(comment)),
                Err(why) => parsed.damage.push(format!("SARIF result {number}: {why}")),
            }
        }
        // An empty list says that nothing was found, and no list that nothing was looked for.
        if parsed.entries.len() == before && (has_failed || !run["results"].is_array()) {
            parsed
                .push(&about, Said::Failed("its SARIF says that the tool did not run".to_owned()));
        } else if parsed.entries.len() == before && about.case.is_some() {
            parsed.push(&about, Said::Nothing);
        }
    }
    parsed
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn about_of(value: &Value, outer: &About) -> About {
    let case = value["properties"]["case"].as_str().map(str::to_owned);
    About { case, ..About::default() }.or(outer)
}

fn is_live(result: &Value) -> bool {
    let suppressions = items(&result["suppressions"]);
    let is_accepted = |it: &Value| it["status"].as_str().is_none_or(|status| status == "accepted");
    !matches!(result["kind"].as_str(), Some("pass" | "notApplicable"))
        && result["baselineState"] != "absent"
        && (suppressions.is_empty() || !suppressions.iter().all(is_accepted))
}

fn comment(run: &Value, result: &Value) -> Result<Comment, String> {
    let physical = &result["locations"][0]["physicalLocation"];
    let region = &physical["region"];
    let lines =
        place::span(place::number(&region["startLine"])?, place::number(&region["endLine"])?);
    Ok(Comment {
        file: file(run, &physical["artifactLocation"]),
        lines: lines.map(|lines| place::before_column(lines, region.get("endColumn"))),
        message: message(run, result).ok_or("it has no message")?,
    })
}

fn at<'a>(list: &'a Value, index: &Value) -> Option<&'a Value> {
    list.get(usize::try_from(index.as_u64()?).ok()?)
}

fn message(run: &Value, result: &Value) -> Option<String> {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{\{|\}\}|\{([0-9]+)\}").expect("the pattern is valid"));
    let (message, driver) = (&result["message"], &run["tool"]["driver"]);
    let by_id = || {
        let id = message["id"].as_str()?;
        let named = || items(&driver["rules"]).iter().find(|rule| rule["id"] == result["ruleId"]);
        let rule = at(&driver["rules"], &result["ruleIndex"]).or_else(named);
        let own = rule.and_then(|rule| rule["messageStrings"].get(id));
        own.unwrap_or(&driver["globalMessageStrings"][id])["text"].as_str()
    };
    let text = message["text"].as_str().or(message["markdown"].as_str()).or_else(by_id)?.trim();
    // Braces are meant to be doubled, and many tools leave them as they are.
    if !message["arguments"].is_array() && PLACEHOLDER.replace_all(text, "").contains(['{', '}'])
        || text.is_empty()
    {
        return Some(text.to_owned()).filter(|text| !text.is_empty());
    }
    let filled = PLACEHOLDER.replace_all(text, |found: &Captures<'_>| {
        let Some(index) = found.get(1) else { return found[0][..1].to_owned() };
        let argument = index.as_str().parse::<usize>().ok().map(|at| &message["arguments"][at]);
        argument.and_then(Value::as_str).unwrap_or(&found[0]).to_owned()
    });
    Some(filled.into_owned())
}

fn file(run: &Value, artifact: &Value) -> Option<String> {
    let listed = || at(&run["artifacts"], &artifact["index"]).map(|it| &it["location"]);
    let mut location = if artifact["uri"].is_string() { artifact } else { listed()? };
    let mut uri = location["uri"].as_str()?.to_owned();
    for _ in 0..MAX_BASES {
        let Some(base) = location["uriBaseId"].as_str() else { break };
        location = &run["originalUriBaseIds"][base];
        let is_absolute = uri.starts_with('/') || uri.starts_with("file:");
        let Some(head) = location["uri"].as_str().filter(|_| !is_absolute) else { break };
        uri = format!("{}/{uri}", head.trim_end_matches('/'));
    }
    let path = uri.strip_prefix("file:").map(|path| format!("/{}", path.trim_start_matches('/')));
    Some(percent_decoded(&path.unwrap_or(uri)))
}
