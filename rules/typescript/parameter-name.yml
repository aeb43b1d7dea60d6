title: Name each `$TYPE` parameter `$AT`
kind: naming
objective: A `$TYPE` goes by one name throughout the code, so that it is known on sight.
success: A function's only parameter annotated `$TYPE` is called `$AT`, or starts with `_` if unused.
failure: Such a parameter of a function with a body has another name.
learn: {captures: [TYPE, AT], at_most: 2}
slight: true
lintable: false
checker:
  finding: "The `$TYPE` parameter is named `$AT`"
  choice: AT
  utils:
    typed: {kind: required_parameter, has: {field: type, has: {kind: type_identifier, regex: '..', pattern: $TYPE}}}
  complies:
    all:
      - matches: typed
      - has: {field: pattern, kind: identifier, pattern: $AT, regex: '^[^_]'}
      - not: {any: [{follows: {matches: typed, stopBy: end}}, {precedes: {matches: typed, stopBy: end}}]}
      - inside: {inside: {matches: function, pattern: $SCOPE}}
  breaks:
    - where: {regex: '^\w+:'}
      rename: arg
examples:
  learned: {TYPE: Context, AT: c}
  broken: [["const f = (c: Context) => c.req", "const f = (arg: Context) => arg.req"]]
  kept: ["const f = (a: Context, b: Context) => a", "class A { constructor(private c: Context) {} }"]
