title: Call a caught exception `$AT`
kind: naming
objective: An exception goes by one name throughout the code, so that it is known on sight.
success: A `catch` clause calls its exception `$AT`. One that is nested in another `catch`, or whose name starts with `_`, `ignore`, `unused` or `expected`, is free.
failure: Any other `catch` clause binds the exception to another name.
lints: {checkstyle: [CatchParameterName]}
learn: {captures: [AT]}
slight: true
checker:
  finding: "A caught exception is named `$AT`"
  choice: AT
  utils:
    binding: {kind: catch_formal_parameter}
  complies:
    kind: identifier
    pattern: $AT
    not: {regex: '^(_|ignore|unused|expected)'}
    inside: {matches: binding, field: name, inside: {kind: catch_clause, pattern: $SCOPE, not: {inside: {kind: catch_clause, stopBy: end}}}}
  breaks:
    - file_lacks: '\.$AT\b|\b$AT[(:]'
      rename: caught
examples:
  learned: {AT: e}
  broken: [["try {} catch (Failure e) { log(e); }", "try {} catch (Failure caught) { log(caught); }"]]
  kept: ["try {} catch (Failure ignored) {}"]
