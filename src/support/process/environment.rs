//! Which of our environment variables a command inherits.

use std::ffi::OsString;
use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Debug)]
pub enum Environment {
    /// Everything, for a tool that needs the user's keys.
    Inherited,
    /// Everything but what looks like a credential, for a repository's own code.
    WithoutSecrets {
        /// Names that the user lets through all the same.
        except: Vec<String>,
    },
}

impl Default for Environment {
    fn default() -> Self {
        Self::WithoutSecrets { except: Vec::new() }
    }
}

impl Environment {
    pub(super) fn variables(&self) -> impl Iterator<Item = (OsString, OsString)> {
        std::env::vars_os()
            .filter(|(name, value)| self.passes(&name.to_string_lossy(), &value.to_string_lossy()))
    }

    fn passes(&self, name: &str, value: &str) -> bool {
        // A git hook sets these, and they would aim the command's git at the user's repository.
        let redirects_git = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"].contains(&name);
        match self {
            _ if redirects_git => false,
            Self::Inherited => true,
            Self::WithoutSecrets { except } => {
                except.iter().any(|allowed| allowed == name) || !is_secret(name, value)
            }
        }
    }
}

fn is_secret(name: &str, value: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let anywhere = "tokens?($|[_0-9])|secret|passw|passphrase|credential|api_?key|askpass";
        let word = "keys?|pat|pass|auth|authorization|jwt|cookie|dsn|webhook";
        Regex::new(&format!(
            "(?i-u){anywhere}|(^|_)({word})(_|$)|_pwd$|^git_config_(count|value|param)"
        ))
        .expect("the pattern is valid")
    });
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        let known = "^(gh[pousr]_|github_pat_|glpat-|sk-|xox[abp]-|hf_|AKIA)[A-Za-z0-9_-]{16}";
        Regex::new(&format!("{known}|://[^/@ ]*:[^/@ ]+@|https?://[^/@ ]+@|PRIVATE KEY-----"))
            .expect("the pattern is valid")
    });
    NAME.is_match(name) || VALUE.is_match(value)
}

#[cfg(test)]
mod tests {
    use super::Environment;

    #[test]
    fn credentials_are_known_by_name_or_by_value() {
        let environment = Environment::WithoutSecrets { except: vec!["NPM_TOKEN".to_owned()] };
        for name in ["GH_TOKEN", "OPENAI_API_KEY", "SSH_AUTH_SOCK", "PGPASSWORD", "x_authToken"] {
            assert!(!environment.passes(name, "x"), "{name}");
            assert!(Environment::Inherited.passes(name, "x"));
        }
        for name in ["PATH", "HOME", "GIT_AUTHOR_NAME", "TOKENIZERS_PARALLELISM", "NPM_TOKEN"] {
            assert!(environment.passes(name, "x"), "{name}");
        }
        assert!(!environment.passes("INDEX", "https://me:word@example.com/simple"));
        assert!(environment.passes("INDEX", "https://example.com/@scope"));
    }
}
