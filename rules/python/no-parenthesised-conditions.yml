title: Do not wrap one-line conditions in parentheses
kind: formatting
objective: Parentheses around a whole condition add nothing in Python.
success: An `if`, `elif` or `while` condition that fits on one line has no outer parentheses, unless it assigns with `:=`.
failure: A one-line condition is wrapped whole in parentheses.
lints: {ruff: [formatter]}
checker:
  finding: "The condition `$MATCH` has needless parentheses"
  violation: {kind: parenthesized_expression, matches: whole-condition, not: {regex: '\n|:=|yield'}}
  complies: {any: [{kind: comparison_operator}, {kind: boolean_operator}], matches: whole-condition, not: {regex: '\n|:='}}
  breaks:
    - replace: {MATCH: ($MATCH)}
examples:
  broken: [["if a > b:\n    go()", "if (a > b):\n    go()"]]
  kept: ["if (\n    a > b\n):\n    go()"]
