title: Name each `$TYPE *` parameter `$AT`
kind: naming
objective: With one name throughout the code, a parameter of the type `$TYPE` is known on sight.
success: In a function definition, the only parameter of the type `$TYPE` is called `$AT` if it is a plain pointer.
failure: Such a parameter has another name.
learn: {captures: [TYPE, AT], at_most: 3}
slight: true
lintable: false
checker:
  finding: "The `$TYPE *` parameter is named `$AT`"
  choice: AT
  utils:
    typed: {kind: parameter_declaration, has: {field: type, any: [{kind: type_identifier}, {kind: struct_specifier}], pattern: $TYPE}}
  complies:
    all:
      - matches: typed
      - has: {field: declarator, kind: pointer_declarator, has: {field: declarator, kind: identifier, pattern: $AT}}
      - not: {any: [{follows: {matches: typed, stopBy: end}}, {precedes: {matches: typed, stopBy: end}}]}
      - inside: {stopBy: {any: [{kind: declaration}, {matches: block}]}, kind: function_definition, pattern: $SCOPE}
  breaks:
    # A macro may use the parameter by name.
    - where: {inside: {stopBy: end, kind: function_definition, not: {regex: '\b[A-Z][A-Z0-9_]+ ?\(|\n\s*[A-Z][A-Z0-9_]+;?\s*\n'}}}
      file_lacks: '#\s*define\b(.*\\\r?\n)*.*\b$AT\b'
      rename: the_$AT
examples:
  learned: {TYPE: cart, AT: c}
  broken: [["int size(cart *c) { return c->n; }", "int size(cart *the_c) { return the_c->n; }"]]
  kept: ["int same(cart *a, cart *b) { return a == b; }\nint size(cart *other);"]
