//! Commands for a Go project.

use super::project::{Project, all_of, on_files};
use crate::verify::Commands;

/// Fails on any change that gofmt would make to code. It has laid comments out anew since 1.19, so
/// that few older files would pass `gofmt -l`.
const GOFMT: &str = r#"! grep -hzE '\.go$' "$PRSMITH_FILE_LIST" "$PRSMITH_TEST_LIST" | xargs -0r gofmt -d 2>&1 | grep -vE '^([ @]|diff |--- |\+\+\+ |[-+][[:space:]]*//)'"#;

pub fn commands(projects: &[&Project<'_>]) -> Option<Commands> {
    let newest = projects.first()?;
    let manifest = newest.read("go.mod")?;
    let is_plain =
        |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "./_-".contains(c));
    let module = manifest.lines().find_map(|line| line.strip_prefix("module ")).map(str::trim);
    // A PR from before modules gets one, under the rules of the language at that time.
    let has_older = projects.iter().any(|it| !it.has("go.mod"));
    let create = module.filter(|name| has_older && is_plain(name)).map(|name| {
        format!(
            "[ -e go.mod ] || {{ go mod init {name} && go mod edit -go=1.16 && go mod tidy; }}; "
        )
    });
    let mut linters = vec![GOFMT.to_owned()];
    if newest.ci().iter().any(|line| line.starts_with("go vet")) {
        linters.push("go vet ./...".to_owned());
    }
    // Today's golangci-lint refuses the settings of version 1, and finds more in old code than CI did.
    if newest.files.iter().any(|file| file.path.starts_with(".golangci.y")) {
        linters.push(
            "! grep -qs '^version' .golangci.y*ml || golangci-lint run --new-from-rev=main"
                .to_owned(),
        );
    }
    let packages =
        r#"grep -zE '\.go$' "$PRSMITH_TEST_LIST" | xargs -0rn1 dirname | sort -u | tr '\n' '\0'"#;
    Some(Commands {
        setup: Some(create.unwrap_or_default() + "go mod download"),
        format: Some(on_files("PRSMITH_FILE_LIST", "go", "gofmt -w")),
        build: Some("go build ./...".into()),
        lint: all_of(linters),
        test: Some("go test -v ./...".into()),
        quick_test: Some(format!("{packages} | xargs -0r go test -v -vet=off")),
    })
}
