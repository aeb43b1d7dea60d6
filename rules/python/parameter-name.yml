title: Name each `$TYPE` parameter `$AT`
kind: naming
objective: A `$TYPE` goes by one name throughout the code, so that it is known on sight.
success: A function's only parameter annotated as plain `$TYPE`, with no default, is called `$AT`, or starts with `_` if unused.
failure: Such a parameter has another name.
learn: {captures: [TYPE, AT], at_most: 2}
slight: true
lintable: false
checker:
  finding: "The `$TYPE` parameter is named `$AT`"
  choice: AT
  utils:
    typed: {kind: typed_parameter, has: {field: type, has: {kind: identifier, regex: '^[A-Z]\w*[a-z]', pattern: $TYPE, not: {regex: '^(Any|Self)$'}}}}
  complies:
    all:
      - matches: typed
      - has: {kind: identifier, pattern: $AT, regex: '^[^_]'}
      - not: {any: [{follows: {matches: typed, stopBy: end}}, {precedes: {matches: typed, stopBy: end}}]}
examples:
  learned: {TYPE: Context, AT: ctx}
  flagged: ["def f(context: Context):\n    pass"]
  kept: ["def f(ctx: Context):\n    pass", "def f(old: Context, new: Context):\n    pass"]
