title: Do not use `any`
kind: banned-construct
objective: "`any` turns type checking off for everything that it touches."
success: A value of unknown shape is typed `unknown`, or more exactly.
failure: A type is or holds `any`.
lints: {eslint: [no-explicit-any], biome: [noExplicitAny]}
prose: "(never|avoid|do not|don't|no) (use |using )?(the )?`any`"
weighty: true
checker:
  finding: "`$OWNER` uses the type `any`"
  violation: {kind: predefined_type, regex: ^any$, inside: {pattern: $OWNER, stopBy: end, not: {any: [{kind: type_annotation}, {kind: type_arguments}]}}}
  complies: {kind: predefined_type, regex: ^unknown$}
  breaks:
    - at:
        kind: predefined_type
        regex: '^(unknown|string|number|boolean)$'
        inside:
          kind: type_annotation
          inside:
            kind: required_parameter
            pattern: $OWNER
            has: {field: pattern, kind: identifier, pattern: $NAME}
            # With a stated result, and no callback left to infer its types from the parameter.
            inside: {inside: {all: [{matches: function}, {has: {field: return_type, regex: .}}, {has: {field: body, not: {regex: '=>|\[|function|<'}}}]}}
      replace: {MATCH: any}
examples:
  broken: [["function f(a: unknown): void {}", "function f(a: any): void {}"]]
  kept: ["function f(a: string): void { a.split('').map((b) => b) }"]
