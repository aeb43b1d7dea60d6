title: State the return type of exported functions
kind: annotation
objective: A stated return type keeps a change in the body from changing the module's interface unseen.
success: Each `export function`, and each arrow function assigned to an untyped `export const`, has a return type.
failure: Such a function has no return type.
lints: {eslint: [explicit-module-boundary-types, explicit-function-return-type], tsc: [isolatedDeclarations]}
prose: 'explicit return types?'
weighty: true
checker:
  finding: "The exported function `$AT` has no return type"
  utils:
    site:
      any:
        - {kind: function_declaration, inside: {kind: export_statement}, has: {field: name, pattern: $AT}}
        - kind: arrow_function
          inside: {kind: variable_declarator, not: {has: {kind: type_annotation}}, has: {field: name, pattern: $AT}, inside: {inside: {kind: export_statement}}}
  violation: {matches: site, not: {has: {field: return_type, regex: .}}}
  complies: {matches: site, has: {field: return_type, pattern: $RETURNS}}
  breaks:
    - where:
        has: {field: return_type, regex: '^: (void|string|number|boolean|Promise<(void|string|boolean)>)$'}
        not: {has: {field: body, has: {stopBy: end, kind: identifier, pattern: $AT}}}
      replace: {RETURNS: ""}
examples:
  broken: [["export const f = (a: A): string => a.name", "export const f = (a: A) => a.name"]]
  kept: ["export function f(a: A): a is B { return true }", "export const f: F = (a) => a\nconst g = () => 1"]
