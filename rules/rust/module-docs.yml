title: Open each Rust file with a module comment
kind: doc-comment
objective: A `//!` comment tells a reader what the file is for before any code does.
success: Each file has a `//!` or `/*!` comment at its top level.
failure: A file has no module comment.
compile_errors: {rustc: [missing_docs]}
weighty: true
checker:
  finding: The file has no module comment
  utils:
    described: {has: {regex: '^(//!|/\*!|#!\[doc\b)'}}
  violation: {kind: source_file, not: {matches: described}, has: {nthChild: {position: 1, ofRule: {not: {kind: line_comment}}}, pattern: $AT}}
  complies: {kind: source_file, matches: described, text: '\A.*'}
  breaks:
    - at: {kind: source_file, text: '\A(//( .*|\r)?\n|\r?\n)*(?P<DOC>(//!([^`\n]|`[^`\n]+`)*\n)+\r?\n)(?P<AT>[^/\s].*)'}
      replace: {DOC: ""}
examples:
  broken: [["//! Carts.\n\nuse a;", "use a;"]]
  kept: ["/*! Carts. */\nuse a;"]
