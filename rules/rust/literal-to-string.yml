title: Turn string literals into `String` with `.$METHOD()`
kind: idiom
objective: The code has one spelling for this, of the several that do the same.
success: A string literal becomes a `String` through `.$METHOD()`, or `.into()`.
failure: Code uses `String::from`, or the other of `.to_string()` and `.to_owned()`, on a literal.
learn: {captures: [METHOD]}
slight: true
lintable: false
checker:
  finding: "`$MATCH` is not how the project makes a `String`"
  choice: METHOD
  violation: {pattern: 'String::from($TEXT)', constraints: {TEXT: {kind: string_literal}}}
  complies: {pattern: $TEXT.$METHOD(), constraints: {TEXT: {kind: string_literal}, METHOD: {regex: '^to_(string|owned)$'}}}
  breaks:
    - replace: {MATCH: 'String::from($TEXT)'}
examples:
  learned: {METHOD: to_string}
  broken: [['fn f() { g("a".to_string()); }', 'fn f() { g(String::from("a")); }']]
  flagged: ['fn f() { g("a".to_owned()); }']
  kept: ['fn f() { g(name.to_owned(), "a".into()); }']
