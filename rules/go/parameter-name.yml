title: Name each `$TYPE` parameter `$AT`
kind: naming
objective: With one name throughout the code, a parameter of the type `$TYPE` is known on sight.
success: A function's only parameter of the type `$TYPE` is called `$AT`, or starts with `_` if unused.
failure: Such a parameter of a function, method or function literal has another name.
learn: {captures: [TYPE, AT], at_most: 3}
slight: true
lintable: false
checker:
  finding: "The `$TYPE` parameter is named `$AT`"
  choice: AT
  utils:
    typed: {kind: parameter_declaration, has: {field: type, regex: '^\*?(\w+\.)?[A-Z]\w+$', pattern: $TYPE}}
  complies:
    all:
      - matches: typed
      - regex: '^\w+ +[^ ,]+$'
      - has: {field: name, pattern: $AT, regex: '^[^_]'}
      - not: {any: [{follows: {matches: typed, stopBy: end}}, {precedes: {matches: typed, stopBy: end}}]}
      - inside: {inside: {field: parameters, any: [{matches: function}, {kind: func_literal}], pattern: $SCOPE}}
  breaks:
    - file_lacks: '\b$AT:'
      rename: param
examples:
  learned: {TYPE: context.Context, AT: ctx}
  broken: [["func f(ctx context.Context) { g(ctx) }", "func f(param context.Context) { g(param) }"]]
  kept: ["func f(a, b context.Context) {}\nfunc g(_ context.Context) {}"]
