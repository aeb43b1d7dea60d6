title: Name the type in its own `impl`, not `Self`
kind: idiom
objective: A signature that names its type can be read without finding the `impl` line.
success: In the `impl` of a type without generic parameters, a bare return type or struct literal of that type uses its name.
failure: Such a return type or struct literal is written `Self`.
lintable: false
checker:
  finding: "`Self` stands in place of the type's name"
  utils:
    site: {kind: type_identifier, inside: {any: [{kind: function_item}, {kind: struct_expression}]}}
  violation: {regex: ^Self$, all: [{matches: site}, {matches: in-plain-impl}]}
  complies: {all: [{matches: site}, {matches: in-plain-impl}, {pattern: $TYPE}]}
  breaks:
    - where: {not: {inside: {kind: function_item, inside: {kind: block}, stopBy: end}}}
      replace: {MATCH: Self}
examples:
  broken: [["impl Cart { fn new() -> Cart { make() } }", "impl Cart { fn new() -> Self { make() } }"]]
  kept: ["trait New { fn new() -> Self { make() } }"]
