title: Create an empty vector with `vec![]`
kind: idiom
objective: The code has one spelling for an empty vector.
success: An empty vector is `vec![]`.
failure: Code calls `Vec::new()`.
slight: true
lintable: false
checker:
  finding: An empty vector is written `Vec::new()`
  violation: {kind: call_expression, regex: '^Vec::new\(\)$'}
  complies: {kind: macro_invocation, regex: '^vec!\[\]$'}
  breaks:
    - replace: {MATCH: "Vec::new()"}
examples:
  broken: [["fn f() { let a = vec![]; }", "fn f() { let a = Vec::new(); }"]]
  kept: ["fn f() { let a = Vec::with_capacity(1); }"]
