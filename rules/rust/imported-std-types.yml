title: Import the standard path and collection types
kind: import
objective: These types are used everywhere, and their full paths crowd a signature.
success: "`Path`, `PathBuf`, `HashMap`, `HashSet`, `BTreeMap` and `BTreeSet` are imported with `use` and written by name."
failure: One of them is written with its `std::` path outside a `use`.
compile_errors: {rustc: [unused_qualifications]}
lintable: false
checker:
  finding: "`$MATCH` is written by its full path"
  violation:
    any: [{kind: scoped_type_identifier}, {kind: scoped_identifier}]
    regex: '^std::(path::Path(Buf)?|collections::(Hash|BTree)(Map|Set))$'
    not: {matches: in-use}
  complies: {kind: type_identifier, regex: '^(Path(Buf)?|(Hash|BTree)(Map|Set))$', not: {inside: {kind: scoped_type_identifier}}}
  breaks:
    - where: {regex: ^Path}
      file_has: '^use std::(\{[^;]*\b)?path::(\{[^}]*)?\b$MATCH\b'
      replace: {MATCH: "std::path::$MATCH"}
    - where: {regex: '^[HB]'}
      file_has: '^use std::(\{[^;]*\b)?collections::(\{[^}]*)?\b$MATCH\b'
      replace: {MATCH: "std::collections::$MATCH"}
examples:
  broken:
    - ["use std::path::Path;\nfn f(a: &Path) {}", "use std::path::Path;\nfn f(a: &std::path::Path) {}"]
    - ["use std::{collections::HashSet};\ntype A = HashSet<u8>;", "use std::{collections::HashSet};\ntype A = std::collections::HashSet<u8>;"]
  kept: ["use syn::Path;\nfn f(a: &Path) {}"]
