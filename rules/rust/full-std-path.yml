title: Write `std::$MODULE::...` in full
kind: import
objective: The code reaches `std::$MODULE` one way, so its items look the same in every file.
success: Where code names the module `$MODULE` of the standard library, the path starts with `std::`.
failure: A path outside a `use` starts with a bare `$MODULE::`.
learn: {captures: [MODULE], at_most: 2}
lintable: false
checker:
  finding: "`$MATCH` leaves out `std::`"
  utils:
    path: {any: [{kind: scoped_type_identifier}, {kind: scoped_identifier}]}
  violation: {matches: path, regex: '^(fs|io|fmt|env|mem|cmp|thread)::\w+$', not: {matches: in-use}, text: '\A(?P<MODULE>\w+)::\w+'}
  complies: {matches: path, regex: '^std::(fs|io|fmt|env|mem|cmp|thread)::\w+$', not: {matches: in-use}, text: '\Astd::(?P<MODULE>\w+)::\w+'}
examples:
  learned: {MODULE: fmt}
  flagged: ["impl fmt::Debug for A {}"]
  kept: ["impl std::fmt::Debug for A {}\nfn f() { fs::read(a); }"]
