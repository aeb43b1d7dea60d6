title: Name a type parameter that extends `$BOUND` `$AT`
kind: naming
objective: The same letter stands for `$BOUND` in every signature, so that generic code can be read at a glance.
success: A declaration's only type parameter that extends `$BOUND` is called `$AT`.
failure: Such a type parameter has another name.
learn: {captures: [BOUND, AT], at_most: 2}
slight: true
lintable: false
checker:
  finding: "A type parameter that extends `$BOUND` is named `$AT`"
  choice: AT
  utils:
    bounded: {kind: type_parameter, has: {kind: constraint, has: {kind: type_identifier, regex: '..', pattern: $BOUND}}}
  complies:
    all:
      - matches: bounded
      - has: {field: name, pattern: $AT}
      - not: {any: [{follows: {matches: bounded, stopBy: end}}, {precedes: {matches: bounded, stopBy: end}}]}
      - inside: {inside: {pattern: $SCOPE}}
  breaks:
    # The declarations of a merged interface must agree on their parameters' names.
    - where: {inside: {inside: {any: [{matches: function}, {kind: type_alias_declaration}]}}}
      rename: T$BOUND
examples:
  learned: {BOUND: Env, AT: E}
  broken: [["type App<E extends Env> = Box<E>", "type App<TEnv extends Env> = Box<TEnv>"]]
  kept: ["type Pair<E extends Env, F extends Env> = [E, F]", "interface App<E extends Env> {}"]
