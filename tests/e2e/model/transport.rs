//! Keys, protocols, retries and limits.

use std::time::{Duration, Instant};

use super::*;

#[test]
fn each_api_gets_its_own_route_key_and_schema() {
    for (api, path, header, value, format) in [
        ("openai", "/v1/chat/completions", "authorization", "Bearer sk-one", "response_format"),
        ("anthropic", "/v1/messages", "x-api-key", "sk-two", "output_config"),
    ] {
        let (fixture, server) = (shop(), ModelServer::start(always_race));
        let flags = ["--model", "m", "--model-url", &server.url, "--model-api", api];
        let keys = [("OPENAI_API_KEY", "sk-one"), ("ANTHROPIC_API_KEY", "sk-two")];
        let said = said(command(&fixture, "out", &flags).envs(keys));
        assert!(said.contains("sending code to 127.0.0.1:"), "{said}");
        let asked = &server.asked()[0];
        assert_eq!((asked.path.as_str(), asked.header(header)), (path, Some(value)));
        assert_eq!(asked.header("anthropic-version").is_some(), api == "anthropic");
        assert!(asked.body[format].to_string().contains(r#""additionalProperties":false"#));
        assert_eq!(only_issue(&fixture, "out")["origin"], "model");
    }
}

#[test]
fn a_rate_limit_is_waited_out() {
    let first = std::sync::OnceLock::new();
    let server = ModelServer::start(move |_, _| match first.get_or_init(Instant::now).elapsed() {
        waited if waited >= Duration::from_secs(1) => race().into(),
        _ => Scripted::Error(429, "slow down", Some(("Retry-After", "1".into()))),
    });
    let fixture = shop();
    generate(&fixture, &server, "out", &[]);
    assert_eq!(server.asked().len(), 2);
    assert_eq!(only_issue(&fixture, "out")["origin"], "model");
}

#[test]
fn a_request_is_reworded_for_a_server_that_refuses_part_of_it() {
    let server = ModelServer::start(|asked, _| match &asked.body {
        body if body.get("max_tokens").is_some() => {
            Scripted::Error(400, "use 'max_completion_tokens' instead", None)
        }
        body if body.get("response_format").is_some() => {
            Scripted::Error(400, "response_format is not supported", None)
        }
        _ => race().into(),
    });
    let fixture = shop();
    generate(&fixture, &server, "out", &[]);
    assert_eq!(only_issue(&fixture, "out")["origin"], "model");
}

#[test]
fn a_failing_server_costs_a_warning_and_never_shows_the_key() {
    let elsewhere = ModelServer::start(always_race);
    for (status, header, requests) in [
        (401, None, 1),
        (307, Some(("Location", format!("{}/chat/completions", elsewhere.url))), 1),
        (429, Some(("Retry-After", "86400".into())), 1),
        (503, Some(("Retry-After", "0".into())), 5),
    ] {
        let server =
            ModelServer::start(move |_, _| Scripted::Error(status, "no, sk-one", header.clone()));
        let (fixture, flags) = (shop(), ["--model", "m", "--model-url", &server.url]);
        let said = said(command(&fixture, "out", &flags).env("OPENAI_API_KEY", "sk-one"));
        assert!(said.contains(&format!("answered {status}: no, [key]")), "{said}");
        assert_eq!(server.asked().len(), requests, "{status}");
        assert_eq!(only_issue(&fixture, "out")["origin"], "operator");
    }
    assert!(elsewhere.asked().is_empty());
}

#[test]
fn a_slow_reply_is_given_up_and_asked_for_again() {
    let server = ModelServer::start(|_, number| {
        std::thread::sleep(Duration::from_millis(if number == 0 { 1100 } else { 0 }));
        race().into()
    });
    generate(&shop(), &server, "out", &["--model-timeout", "1"]);
    assert_eq!(server.asked().len(), 2);
}

#[test]
fn the_budget_stops_requests_and_the_next_run_goes_on() {
    let server = ModelServer::start(|_, number| match number {
        0 => Scripted::Text("Hello!".into()),
        _ => race().into(),
    });
    let fixture = shop();
    // Room for the estimate of one request, but not on top of the 1,050 tokens that a reply uses.
    let probe = ModelServer::start(always_race);
    generate(&fixture, &probe, "probe", &["--model-cache", "probe-cache"]);
    let budget = (probe.asked()[0].body["messages"].to_string().len() / 3 + 300).to_string();
    let said = generate(&fixture, &server, "one", &["--model-budget", &budget]);
    assert!(said.contains(&format!("the budget of {budget} tokens")), "{said}");
    assert_eq!(server.asked().len(), 1);
    generate(&fixture, &server, "two", &["--model-budget", &budget]);
    assert_eq!(only_issue(&fixture, "two")["origin"], "model");
}

#[test]
fn a_url_with_credentials_is_refused_without_being_repeated() {
    let (fixture, server) = (shop(), ModelServer::start(always_race));
    let url = server.url.replace("://", "://me:secret@");
    let said = fixture.stderr(&["generate", "shop", "--model", "m", "--model-url", &url], 2);
    assert!(said.contains("holds credentials") && !said.contains("secret"), "{said}");
}
