title: Name the exception that a handler catches
kind: banned-construct
objective: A bare `except:` hides that it also catches `KeyboardInterrupt` and `SystemExit`.
success: Each `except` clause names an exception class.
failure: A handler is a bare `except:`.
lints: {ruff: [E722], flake8: [E722]}
prose: 'bare .?except'
weighty: true
checker:
  finding: A bare `except:` names no exception class
  violation: {kind: except_clause, text: '\Aexcept\s*:'}
  complies: {kind: except_clause, text: '\Aexcept\s*[\w(*]'}
  breaks:
    - at: {kind: except_clause, not: {precedes: {kind: except_clause}}, text: '\Aexcept BaseException:'}
      replace: {MATCH: "except:"}
examples:
  broken: [["try:\n    go()\nexcept BaseException:\n    raise", "try:\n    go()\nexcept:\n    raise"]]
  kept: ["try:\n    go()\nexcept Exception:\n    pass"]
