title: Import one name per `from` statement
kind: import
objective: One name a line keeps diffs of imports small and free of conflicts.
success: Each `from ... import` statement imports a single name.
failure: A `from ... import` statement lists several names.
lints: {ruff: [force-single-line=true]}
checker:
  finding: One statement imports several names from `$MODULE`
  violation: {kind: import_from_statement, has: {field: module_name, pattern: $MODULE}, regex: ',\s*\w'}
  complies: {kind: import_from_statement, not: {regex: ',\s*\w'}}
  breaks:
    - at:
        kind: import_from_statement
        regex: '\w$'
        has: {field: module_name, pattern: $MODULE}
        not: {matches: violation}
        precedes:
          pattern: $NEXT
          kind: import_from_statement
          regex: '\w$'
          all: [{has: {field: module_name, pattern: $MODULE}}, {has: {field: name, pattern: $NAME}}]
          not: {any: [{matches: violation}, {precedes: {kind: comment}}]}
      replace: {MATCH: "$MATCH, $NAME", NEXT: ""}
examples:
  broken: [["from .a import b\nfrom .a import c", "from .a import b, c"]]
  kept: ["from .a import b\nfrom .c import d"]
