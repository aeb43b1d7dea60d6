title: Name each `$TYPE` parameter `$AT`
kind: naming
objective: A `$TYPE` goes by one name throughout the code, so that it is known on sight.
success: A function's only parameter of type `$TYPE`, or a reference to one, is called `$AT`, or starts with `_` if unused.
failure: Such a parameter has another name.
prose: 'parameters should be.*type name'
learn: {captures: [TYPE, AT], at_most: 2}
slight: true
lintable: false
checker:
  finding: "The `$TYPE` parameter is named `$AT`"
  choice: AT
  utils:
    typed:
      kind: parameter
      has:
        field: type
        any:
          - {kind: type_identifier, pattern: $TYPE}
          - {kind: reference_type, has: {field: type, kind: type_identifier, pattern: $TYPE}}
        not: {regex: '\b(Self|String|[A-Z])$'}
  complies:
    all:
      - matches: typed
      - has: {field: pattern, kind: identifier, pattern: $AT, regex: '^[^_]'}
      - not: {any: [{follows: {matches: typed, stopBy: end}}, {precedes: {matches: typed, stopBy: end}}]}
      - inside: {inside: {kind: function_item, pattern: $SCOPE}}
  breaks:
    - where: {inside: {inside: {not: {matches: has-attribute}}}}
      rename: input
examples:
  learned: {TYPE: Options, AT: options}
  broken: [["fn f(options: &Options) { g(options); }", "fn f(input: &Options) { g(input); }"]]
  kept: ["fn f(old: &Options, new: &Options) {}", "fn f(_options: Options, cart: Cart) {}"]
