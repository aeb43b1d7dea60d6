title: Call a matched error `$AT`
kind: naming
objective: An error goes by one name throughout the code, so that it is known on sight.
success: A `match` arm `Err(...)` that binds the whole error calls it `$AT`, or starts the name with `_`.
failure: Such an arm binds the error to another name.
learn: {captures: [AT]}
slight: true
lintable: false
checker:
  finding: "A matched error is named `$AT`"
  choice: AT
  complies:
    kind: tuple_struct_pattern
    regex: '^Err\([a-z]\w*\)$'
    has: {kind: identifier, nthChild: 2, pattern: $AT}
    inside: {kind: match_pattern, inside: {kind: match_arm, pattern: $SCOPE}}
  breaks:
    - rename: problem
examples:
  learned: {AT: err}
  broken: [["fn f() { match a { Err(err) => g(err) } }", "fn f() { match a { Err(problem) => g(problem) } }"]]
  kept: ["fn f() { match a { Err(_) => Err(other) } }"]
