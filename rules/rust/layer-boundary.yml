title: "`$HOME` must not import `$LAYER`"
kind: import-boundary
objective: The module `$LAYER` is built on `$HOME`, so a dependency the other way would make a cycle.
success: Code in `$HOME` does not import from `crate::$LAYER`.
failure: A `use crate::...` there names `$LAYER` at the start of a path.
learn: {captures: [LAYER], at_most: 2}
lintable: false
checker:
  finding: "`$HOME` imports `crate::$LAYER`"
  violation:
    kind: identifier
    pattern: $LAYER
    any:
      - follows: {kind: crate, stopBy: end}
        inside: {kind: use_declaration, stopBy: {kind: block}}
      - nthChild: 1
        inside:
          stopBy: {kind: use_list}
          any: [{kind: scoped_identifier}, {kind: scoped_use_list}]
          regex: '^[a-z]'
          inside: {kind: use_list, follows: {kind: crate, stopBy: end}}
        not: {inside: {kind: use_list}}
examples:
  learned: {LAYER: cli, HOME: core}
  flagged: ["use crate::cli::Args;", "use crate::{cli::{a, b}, c};"]
  kept: ["use crate::{core::cli, c::{cli::A}};\nuse other::cli::A;"]
