//! Where a model is served, and which key may go there.

use anyhow::Result;
use url::Url;

use crate::support::error::usage;

/// A key for whichever server the user names.
const OWN_KEY: &str = "PRSMITH_MODEL_KEY";
const AZURE_KEY: &str = "AZURE_OPENAI_API_KEY";
const OPENAI: &str = "api.openai.com";
const ANTHROPIC: &str = "api.anthropic.com";
const OPENROUTER: &str = "openrouter.ai";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Api {
    /// Chat Completions, as also served by llama.cpp, vLLM, Ollama and OpenRouter
    Openai,
    /// Anthropic's Messages
    Anthropic,
}

pub struct Endpoint {
    pub(super) api: Api,
    pub(super) url: Url,
    pub(super) key: Option<String>,
    /// The variable from which the key is taken, or would be.
    pub(super) key_variable: &'static str,
}

impl Endpoint {
    /// What `url` and `api` leave open is taken from the environment and the model's name.
    pub fn new(model: &str, url: Option<&str>, api: Option<Api>) -> Result<Self> {
        Self::resolve(model, url, api, |name| std::env::var(name).ok())
    }

    fn resolve(
        model: &str,
        url: Option<&str>,
        api: Option<Api>,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let variable =
            |name| environment(name).map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let given = url.map(parse).transpose()?;
        let is_anthropic = given.as_ref().map_or(model.starts_with("claude"), |url| {
            url.host_str() == Some(ANTHROPIC) || url.path().ends_with("/messages")
        });
        let api = api.unwrap_or(if is_anthropic { Api::Anthropic } else { Api::Openai });
        let (base_variable, host, route, usual_key) = match api {
            Api::Openai => ("OPENAI_BASE_URL", OPENAI, "/chat/completions", "OPENAI_API_KEY"),
            Api::Anthropic => ("ANTHROPIC_BASE_URL", ANTHROPIC, "/messages", "ANTHROPIC_API_KEY"),
        };
        let mut url = match given {
            Some(url) => url,
            None => parse(&variable(base_variable).unwrap_or(format!("https://{host}")))?,
        };
        let base = url.path().trim_end_matches('/');
        let base = base.strip_suffix(route).unwrap_or(base);
        // Anthropic's base URLs leave the version out, and OpenAI's include it.
        let lacks_version = base.is_empty() || api == Api::Anthropic && !base.ends_with("/v1");
        url.set_path(&format!("{base}{}{route}", if lacks_version { "/v1" } else { "" }));

        let is_private = url.scheme() == "https" || crate::support::address::is_loopback(&url);
        let is_provider = [OPENAI, ANTHROPIC].map(Some).contains(&url.host_str());
        let key_variable = match url.host_str() {
            _ if !is_private || variable(OWN_KEY).is_some() && !is_provider => OWN_KEY,
            Some(OPENROUTER) => "OPENROUTER_API_KEY",
            Some(ANTHROPIC) => "ANTHROPIC_API_KEY",
            _ if is_azure(&url) && variable(AZURE_KEY).is_some() => AZURE_KEY,
            _ => usual_key,
        };
        Ok(Self { api, url, key: variable(key_variable), key_variable })
    }

    /// The host and port alone, since the rest of a URL may hold a secret.
    pub(super) fn host(&self) -> String {
        let port = self.url.port().map(|port| format!(":{port}")).unwrap_or_default();
        format!("{}{port}", self.url.host_str().unwrap_or_default())
    }

    pub(super) fn is_openai(&self) -> bool {
        self.url.host_str() == Some(OPENAI)
    }

    pub(super) fn is_azure(&self) -> bool {
        is_azure(&self.url)
    }

    /// Whether a request would send code only to be turned away.
    pub(super) fn lacks_key(&self) -> bool {
        self.key.is_none()
            && [OPENAI, ANTHROPIC, OPENROUTER].map(Some).contains(&self.url.host_str())
    }
}

/// By its host, or by its routes where a gateway stands before it.
fn is_azure(url: &Url) -> bool {
    let hosts = [".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com"];
    url.host_str().is_some_and(|host| hosts.iter().any(|end| host.ends_with(end)))
        || url.path().contains("/openai/deployments/")
}

/// Errors do not repeat the text, which may hold a secret.
fn parse(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| {
        usage("the model's URL is not an http or https URL", "write it as http://localhost:8080/v1")
    })?;
    if !url.username().is_empty() || url.password().is_some() {
        let hint = format!("take them out, and put the key in {OWN_KEY}");
        return Err(usage("the model's URL holds credentials", hint));
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The provider's variables are set, each to its own name.
    fn resolved(model: &str, url: Option<&str>) -> (String, Option<String>) {
        let environment = |name: &str| name.ends_with("_API_KEY").then(|| name.to_owned());
        let endpoint = Endpoint::resolve(model, url, None, environment).unwrap();
        (endpoint.url.into(), endpoint.key)
    }

    #[test]
    fn the_name_chooses_the_provider_unless_there_is_a_url() {
        let anthropic = "https://api.anthropic.com/v1/messages";
        assert_eq!(
            resolved("claude-x", None),
            (anthropic.into(), Some("ANTHROPIC_API_KEY".into()))
        );
        assert_eq!(resolved("gpt-x", None).0, "https://api.openai.com/v1/chat/completions");
        for path in ["", "/", "/v1", "/v1/", "/v1/chat/completions"] {
            let (url, _) = resolved("claude-x", Some(&format!("http://localhost:1{path}")));
            assert_eq!(url, "http://localhost:1/v1/chat/completions");
        }
    }

    #[test]
    fn a_providers_key_never_crosses_a_network_in_clear_text() {
        assert_eq!(resolved("m", Some("http://gpu.example/v1")).1, None);
        let (_, key) = resolved("m", Some("https://openrouter.ai/api/v1"));
        assert_eq!(key.as_deref(), Some("OPENROUTER_API_KEY"));
    }
}
