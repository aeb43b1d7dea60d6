title: Name each `$TYPE` parameter `$AT`
kind: naming
objective: With one name throughout the code, a parameter of the type `$TYPE` is known on sight.
success: In a method or constructor with a body, the only parameter of the type `$TYPE` is called `$AT`.
failure: Such a parameter has another name.
learn: {captures: [TYPE, AT], at_most: 3}
slight: true
lintable: false
checker:
  finding: "The `$TYPE` parameter is named `$AT`"
  choice: AT
  utils:
    parameter: {kind: formal_parameter}
    typed: {matches: parameter, has: {field: type, regex: '^[A-Z]\w+$', pattern: $TYPE}}
    # Nothing else knows the parameter by its name: no framework, and no documentation.
    unnamed-elsewhere: {not: {any: [{regex: '^[^{]*@([^O]|O[^v])'}, {follows: {regex: '@param|\{@code'}}]}}
  complies:
    all:
      - matches: typed
      - has: {field: name, pattern: $AT}
      - not: {any: [{follows: {matches: typed, stopBy: end}}, {precedes: {matches: typed, stopBy: end}}]}
      - inside: {inside: {matches: function, pattern: $SCOPE, has: {field: body, regex: .}}}
  breaks:
    - where: {inside: {inside: {kind: method_declaration, matches: unnamed-elsewhere}}}
      file_lacks: '(\.|::)\s*$AT\b|\b$AT[(:]|nameof\($AT\)|new\s*\{[^}]*\b$AT\b'
      rename: arg
examples:
  learned: {TYPE: Reader, AT: in}
  broken: [["class A { int f(Reader in) { return in.read(); } }", "class A { int f(Reader arg) { return arg.read(); } }"]]
  kept: ["class A { void f(Reader a, Reader b) {} }", "class A { @Get void f(Reader in) {} }"]
