title: Create an empty vector with `Vec::new()`
kind: idiom
objective: The code has one spelling for an empty vector.
success: An empty vector is `Vec::new()`.
failure: Code has an empty `vec![]`.
slight: true
lintable: false
checker:
  finding: An empty vector is written `vec![]`
  violation: {kind: macro_invocation, regex: '^vec!\[\]$'}
  complies: {kind: call_expression, regex: '^Vec::new\(\)$'}
  breaks:
    - replace: {MATCH: "vec![]"}
examples:
  broken: [["fn f() { let a = Vec::new(); }", "fn f() { let a = vec![]; }"]]
  kept: ["fn f() { let a = vec![1]; }"]
