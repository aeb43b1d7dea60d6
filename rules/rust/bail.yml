title: Return ad hoc errors with `bail!`
kind: idiom
objective: "`bail!` is the short form of returning a new `anyhow` error."
success: An early return with a new `anyhow` error uses `bail!` or `ensure!`.
failure: Code has `return Err(anyhow!(...))`.
compile_errors: {rustc: [unused_qualifications]}
lintable: false
checker:
  finding: "`return Err(anyhow!(...))` stands in place of `bail!`"
  violation: {kind: return_expression, text: '\Areturn Err\((anyhow::)?anyhow!'}
  complies: {kind: macro_invocation, text: '(?s)\A(?P<PATH>(anyhow::)?)bail!(?P<MESSAGE>\(.*\))\z'}
  breaks:
    - where: {not: {regex: '\n'}}
      file_has: 'anyhow::(\{[^}]*)?\bbail\b'
      replace: {MATCH: "return Err(anyhow::anyhow!$MESSAGE)"}
examples:
  broken: [['fn f() { anyhow::bail!("no"); }', 'fn f() { return Err(anyhow::anyhow!("no")); }']]
  kept: ['fn f() { bail!("no"); }']
