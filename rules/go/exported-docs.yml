title: Document exported functions
kind: doc-comment
objective: "`go doc` and editors show the comment above a function."
success: A comment stands before each exported function. Methods are free.
failure: An exported function has no comment before it.
lints: {golangci-lint: [revive]}
weighty: true
checker:
  finding: "The exported function `$AT` has no doc comment"
  utils:
    site: {kind: function_declaration, has: {field: name, pattern: $AT, regex: '^[A-Z]'}}
  violation: {matches: site, not: {follows: {kind: comment}}}
  complies: {matches: site, follows: {kind: comment, pattern: $DOC}}
  breaks:
    - where: {follows: {regex: '^// [A-Z]', not: {any: [{regex: Deprecated}, {follows: {kind: comment}}]}}}
      replace: {DOC: ""}
examples:
  broken: [["// Total is the sum.\nfunc Total() {}", "func Total() {}"]]
  kept: ["//go:noinline\nfunc Total() {}\nfunc sum() {}"]
