title: Import `std::$MODULE` and write `$MODULE::...`
kind: import
objective: The code reaches `std::$MODULE` one way, so its items look the same in every file.
success: Outside `use` declarations, paths start at `$MODULE::` or at an imported name.
failure: A path outside a `use` starts with `std::$MODULE::`.
learn: {captures: [MODULE], at_most: 2}
compile_errors: {rustc: [unused_qualifications]}
lintable: false
checker:
  finding: "`$MATCH` is written by its full path"
  utils:
    path: {any: [{kind: scoped_type_identifier}, {kind: scoped_identifier}]}
  violation: {matches: path, regex: '^std::\w+::\w+$', not: {matches: in-use}, text: '\Astd::(?P<MODULE>\w+)::\w+'}
  complies: {matches: path, regex: '^(fs|io|fmt|env|mem|cmp|thread|process)::\w+$', not: {matches: in-use}, text: '\A(?P<MODULE>\w+)::\w+'}
  breaks:
    - file_has: '^use std::(\{([^;]*[\s,])?)?$MODULE(;|,|\}|::\{self)'
      replace: {MATCH: "std::$MATCH"}
examples:
  learned: {MODULE: fs}
  broken: [["use std::fs;\nfn f() { fs::read(a); }", "use std::fs;\nfn f() { std::fs::read(a); }"]]
  kept: ["use tokio::fs;\nfn f() { fs::read(a); std::mem::take(a); }"]
