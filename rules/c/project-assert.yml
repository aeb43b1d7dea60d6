title: Assert with `$CHECK()`, not `assert()`
kind: banned-construct
objective: "`$CHECK()` reports a failure in the project's own way."
success: Invariants are checked with `$CHECK()` or another of the project's macros.
failure: Code calls `assert()`.
learn: {captures: [CHECK]}
lintable: false
checker:
  finding: "`$MATCH` bypasses `$CHECK()`"
  violation: {kind: call_expression, has: {field: function, regex: ^assert$}}
  complies: {kind: call_expression, has: {field: function, pattern: $CHECK, regex: '^\w+(Assert|_assert|ASSERT)$', not: {regex: '(?i)static'}}}
examples:
  learned: {CHECK: shop_assert}
  flagged: ["void f(void) { assert(n); }"]
  kept: ["void f(void) { shop_assert(n); }"]
