title: Name a type parameter bounded by `$BOUND` `$AT`
kind: naming
objective: The same letter stands for `$BOUND` in every signature, so that generic code can be read at a glance.
success: "An item's only type parameter declared as `<_: $BOUND>` is called `$AT`."
failure: Such a type parameter has another name.
learn: {captures: [BOUND, AT], at_most: 2}
slight: true
lintable: false
checker:
  finding: "A type parameter bounded by `$BOUND` is named `$AT`"
  choice: AT
  utils:
    bounded: {kind: type_parameter, regex: '^\w+: \w+$', has: {kind: trait_bounds, has: {kind: type_identifier, pattern: $BOUND}}}
  complies:
    all:
      - matches: bounded
      - has: {field: name, pattern: $AT}
      - not: {any: [{follows: {matches: bounded, stopBy: end}}, {precedes: {matches: bounded, stopBy: end}}]}
      - inside: {inside: {pattern: $SCOPE}}
  breaks:
    - where: {inside: {inside: {kind: function_item, not: {matches: has-attribute}}}}
      rename: Kind
examples:
  learned: {BOUND: Runtime, AT: R}
  broken: [["fn f<R: Runtime>(a: App<R>) {}", "fn f<Kind: Runtime>(a: App<Kind>) {}"]]
  kept: ["fn f<A: Runtime, B: Runtime>() {}", "struct App<R: Runtime>(R);"]
