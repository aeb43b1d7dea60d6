title: Import logging macros and call them by name
kind: import
objective: Log lines are frequent, and a path in front of each is noise.
success: The macros `trace!`, `debug!`, `info!`, `warn!` and `error!` are imported and called by their bare names.
failure: One of them is called as `tracing::...!` or `log::...!`.
compile_errors: {rustc: [unused_qualifications]}
lintable: false
checker:
  finding: "`$AT!` is called by its path"
  violation: {kind: macro_invocation, has: {field: macro, pattern: $AT, regex: '^(log|tracing)::(trace|debug|info|warn|error)$'}}
  complies: {kind: macro_invocation, has: {field: macro, matches: log-level, pattern: $AT}}
  breaks:
    - file_has: '^use tracing::(\{[^}]*)?\b$AT\b'
      replace: {AT: "tracing::$AT"}
    - file_has: '^use log::(\{[^}]*)?\b$AT\b'
      replace: {AT: "log::$AT"}
examples:
  broken:
    - ["use tracing::{debug, warn};\nfn f() { warn!(\"a\"); }", "use tracing::{debug, warn};\nfn f() { tracing::warn!(\"a\"); }"]
    - ["use log::warn;\nfn f() { warn!(\"a\"); }", "use log::warn;\nfn f() { log::warn!(\"a\"); }"]
  kept: ['fn f() { warn!("a"); }']
