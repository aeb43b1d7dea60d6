title: Document exported functions
kind: doc-comment
objective: Editors show a function's JSDoc comment wherever it is called.
success: A `/** ... */` comment stands before each `export function` and each exported arrow function.
failure: An exported function that is not an overload has no JSDoc comment.
lints: {eslint: [require-jsdoc]}
prose: '(add|write|use|have) (jsdoc|tsdoc)'
weighty: true
checker:
  finding: "The exported function `$AT` has no JSDoc comment"
  utils:
    site:
      kind: export_statement
      not: {follows: {has: {matches: overload}}}
      has:
        any:
          - {kind: function_declaration, has: {field: name, pattern: $AT}}
          - {kind: lexical_declaration, has: {all: [{has: {field: name, pattern: $AT}}, {has: {field: value, kind: arrow_function}}]}}
  violation: {matches: site, not: {matches: complies}}
  complies: {matches: site, follows: {kind: comment, regex: '^/\*\*', pattern: $DOC, stopBy: {not: {kind: comment}}}}
  breaks:
    - where: {follows: {regex: '^/\*\*', not: {regex: '@(internal|deprecated|jsx|__)'}}}
      replace: {DOC: ""}
examples:
  broken: [["/** The sum. */\nexport function total() {}", "export function total() {}"]]
  kept: ["function total() {}\nexport const size = 1"]
