title: Do not call `unwrap()`
kind: banned-construct
objective: A panic from `unwrap()` does not say what was expected, or why.
success: A failure is passed on with `?`, handled, or explained with `.expect("...")`.
failure: Code calls `.unwrap()`.
lints: {clippy: [unwrap_used]}
prose: "(avoid|never|do not|don't|no) (use |using |call )?`?\\.?unwrap"
weighty: true
checker:
  finding: "`.unwrap()` is called on `$VALUE`"
  violation: {pattern: $VALUE.$AT(), has: {field: function, has: {field: field, regex: ^unwrap$}}}
  complies: {any: [{kind: try_expression}, {pattern: $VALUE.expect($WHY)}]}
  effect: If it panics, it now does so without the explanation.
  breaks:
    - at: {pattern: $VALUE.expect($WHY), text: '\.(?P<AT>expect\("[^"]*"\))\z'}
      replace: {AT: unwrap()}
examples:
  broken: [['fn f() { a.get().expect("set"); }', "fn f() { a.get().unwrap(); }"]]
  kept: ["fn f() { a.unwrap_or(1)?; }", "#[test]\nfn f() { a.unwrap(); }"]
