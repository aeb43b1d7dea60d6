title: Do not write diagnostics with `eprintln!`
kind: banned-construct
objective: A message written straight to standard error cannot be filtered or redirected, as one sent through `$CRATE` can.
success: Code calls none of `eprintln!`, `eprint!` and `dbg!`. It can use `$CRATE`'s macros, or helpers of the project's own.
failure: Code calls `eprintln!`, `eprint!` or `dbg!`.
lints: {clippy: [print_stderr]}
learn: {captures: [CRATE]}
weighty: true
checker:
  finding: "`$MATCH` bypasses the logger"
  violation: {kind: macro_invocation, has: {field: macro, regex: '^(eprint(ln)?|dbg)$'}}
  complies:
    kind: macro_invocation
    has: {field: macro, pattern: $MACRO, all: [{has: {field: path, pattern: $CRATE}}, {has: {field: name, matches: log-level}}]}
  effect: The message now goes to standard error whatever the log level, and no longer reaches the log.
  breaks:
    - where: {regex: '^\w+::(warn|error)!\(\s*"'}
      replace: {MACRO: eprintln}
examples:
  learned: {CRATE: log}
  broken: [['fn f() { log::warn!("slow"); }', 'fn f() { eprintln!("slow"); }']]
  kept: ['fn f() { log::debug!("slow"); }']
