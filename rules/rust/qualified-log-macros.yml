title: Call logging macros by their path, as `$CRATE::debug!`
kind: import
objective: The path shows which logging crate a message goes to.
success: The macros `trace!`, `debug!`, `info!`, `warn!` and `error!` are called with their crate's name in front.
failure: One of them is called by its bare name.
learn: {captures: [CRATE]}
lintable: false
checker:
  finding: "`$AT!` is called without its crate's name"
  violation: {kind: macro_invocation, has: {field: macro, matches: log-level, pattern: $AT}}
  complies:
    kind: macro_invocation
    has: {field: macro, all: [{has: {field: path, pattern: $CRATE}}, {has: {field: name, matches: log-level, pattern: $AT}}]}
examples:
  learned: {CRATE: log}
  flagged: ['fn f() { debug!("a"); }']
  kept: ['fn f() { log::debug!("a"); }']
