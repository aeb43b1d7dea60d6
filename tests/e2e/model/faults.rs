//! What the providers really do: refusals, spent credit, Azure's header and private certificates.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::server::completion;
use super::*;
use crate::support::json_lines;

fn refusal() -> Value {
    json!({"choices": [{"finish_reason": "stop", "message": {"content": null, "refusal": "No."}}]})
}

#[test]
fn a_refusal_is_named_and_not_cached() {
    let filtered = json!({"choices": [{"finish_reason": "content_filter", "message": {}}]});
    for (status, body) in [
        (200, refusal()),
        (200, filtered),
        (200, json!({"content": [], "stop_reason": "refusal"})),
        (400, json!({"error": {"code": "content_filter", "message": "Filtered"}})),
    ] {
        let server = ModelServer::start(move |_, number| match number {
            0 => Scripted::Body(status, body.clone()),
            _ => race().into(),
        });
        let fixture = shop();
        let said = generate(&fixture, &server, "one", &[]);
        assert!(said.contains("the model refused a request"), "{said}");
        generate(&fixture, &server, "two", &[]);
        assert_eq!(server.asked()[0].body, server.asked()[1].body);
        assert_eq!(only_issue(&fixture, "two")["origin"], "model");
    }
}

#[test]
fn a_claude_batch_is_said_to_have_openais_shape_and_a_refusal_ends_its_rounds() {
    let (fixture, server) = (shop(), ModelServer::start(always_race));
    let flags = ["--model", "claude-x", "--model-url", &server.url, "--model-requests", "asks"];
    assert!(said(&mut command(&fixture, "one", &flags)).contains("in OpenAI's shape"));
    let id = &json_lines(&fixture.read("asks"))[0]["custom_id"];
    let reply = json!({"custom_id": id, "response": {"status_code": 200, "body": refusal()}});
    fs::write(fixture.path("replies"), reply.to_string()).unwrap();
    let second = said(command(&fixture, "two", &flags).args(["--model-replies", "replies"]));
    assert!(second.contains("refused a request: No.") && fixture.read("asks").is_empty());
    said(&mut command(&fixture, "three", &flags));
    assert_eq!(&json_lines(&fixture.read("asks"))[0]["custom_id"], id);
}

#[test]
fn spent_credit_ends_the_models_part() {
    let words = "Your credit balance is too low to access the Anthropic API.";
    let server = ModelServer::start(move |_, _| Scripted::Error(400, words, None));
    let (fixture, flags) = (shop(), ["--model-api", "anthropic", "--violations", "0..1"]);
    let said = generate(&fixture, &server, "out", &flags);
    assert!(said.contains("carrying on without m") && said.contains("account's credit"), "{said}");
    assert_eq!(server.asked().len(), 1);
}

#[test]
fn azure_gets_its_key_in_its_own_header() {
    let (fixture, server) = (shop(), ModelServer::start(always_race));
    let url = server.url.replace("/v1", "/openai/deployments/m?api-version=1");
    let flags = ["--model", "m", "--model-url", &url];
    said(command(&fixture, "out", &flags).env("AZURE_OPENAI_API_KEY", "az"));
    let asked = &server.asked()[0];
    assert_eq!(asked.path, "/openai/deployments/m/chat/completions?api-version=1");
    assert_eq!([asked.header("api-key"), asked.header("authorization")], [Some("az"), None]);
}

/// Answers over TLS with the new certificate `cert.pem`, and gives its URL.
fn private_server(fixture: &Fixture) -> String {
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=gateway \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE \
        -keyout key.pem -out cert.pem";
    assert_cmd::Command::from_std(fixture.isolated("openssl")).args(make.split(' ')).unwrap();
    let chain = vec![CertificateDer::from_pem_file(fixture.path("cert.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(fixture.path("key.pem")).unwrap();
    #[expect(deprecated, reason = "ring is the provider that the binary has")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = rustls::ServerConfig::builder_with_provider(provider);
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(chain, key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/v1", listener.local_addr().unwrap());
    let answer = move |socket| -> Option<()> {
        let session = rustls::ServerConnection::new(config.clone()).unwrap();
        let mut stream = BufReader::new(rustls::StreamOwned::new(session, socket));
        let head = (&mut stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let head: Vec<String> = head.map(|line| line.to_lowercase()).collect();
        let length = head.iter().find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
        stream.read_exact(&mut vec![0; length?]).ok()?;
        let body = completion(&race().to_string()).to_string();
        write!(stream.get_mut(), "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len())
            .ok()
    };
    std::thread::spawn(move || listener.incoming().flatten().find_map(answer));
    url
}

#[test]
fn a_private_certificate_is_trusted_once_it_is_named() {
    let fixture = shop();
    let flags = ["--model", "m", "--model-url", &private_server(&fixture)];
    let refused = said(&mut command(&fixture, "one", &flags));
    assert!(refused.contains("is not trusted") && refused.contains("SSL_CERT_FILE"), "{refused}");
    said(command(&fixture, "two", &flags).env("SSL_CERT_FILE", "cert.pem"));
    assert_eq!(only_issue(&fixture, "two")["origin"], "model");
}
