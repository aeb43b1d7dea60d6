title: Call a caught exception `$AT`
kind: naming
objective: An exception goes by one name throughout the code, so that it is known on sight.
success: An `except ... as` clause that is not inside another handler binds the name `$AT`.
failure: Such a clause binds another name.
learn: {captures: [AT]}
slight: true
lintable: false
checker:
  finding: "A caught exception is named `$AT`"
  choice: AT
  complies:
    kind: identifier
    pattern: $AT
    inside:
      kind: as_pattern_target
      inside: {inside: {kind: except_clause, pattern: $SCOPE, not: {inside: {kind: except_clause, stopBy: end}}}}
  breaks:
    - file_lacks: '\b(locals|vars)\(\)|\{$AT\s*='
      rename: caught
examples:
  learned: {AT: e}
  broken: [["try:\n    go()\nexcept OSError as e:\n    log(e)", "try:\n    go()\nexcept OSError as caught:\n    log(caught)"]]
  kept: ["with open(a) as f:\n    go(f)"]
