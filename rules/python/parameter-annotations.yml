title: Annotate every parameter
kind: annotation
objective: An unannotated parameter is `Any` to the type checker, so wrong calls go unnoticed.
success: Each named parameter of a `def` has a type annotation, apart from `self`, `cls`, `*args` and `**kwargs`.
failure: A named parameter other than `self` or `cls` has no annotation.
lints: {ruff: [ANN001], mypy: [disallow_untyped_defs]}
prose: '(must|should|always|all).*\btype (hints|annotations)|type (hints|annotations) (are|is) required'
weighty: true
checker:
  finding: "The parameter `$AT` has no type annotation"
  violation:
    inside: {kind: parameters}
    any:
      - {kind: identifier, pattern: $AT, not: {regex: '^(self|cls|mcs|mcls)$'}}
      - {kind: default_parameter, has: {field: name, pattern: $AT}}
  complies:
    any: [{kind: typed_parameter}, {kind: typed_default_parameter}]
    has: {kind: identifier, nthChild: 1, pattern: $AT, not: {regex: '^(self|cls|mcs|mcls)$'}}
  breaks:
    - where: {kind: typed_parameter, inside: {inside: {matches: plain-function}}}
      # These read the annotations of functions that are merely passed to them.
      file_lacks: &injected '\b(fastapi|typer|cyclopts|Depends|get_type_hints)\b'
      replace: {MATCH: $AT}
    - where:
        all:
          - {kind: typed_default_parameter, inside: {inside: {matches: plain-function}}}
          - has: {field: value, pattern: $VALUE}
      file_lacks: *injected
      replace: {MATCH: $AT=$VALUE}
examples:
  broken:
    - ["def ship(order: Order):\n    pass", "def ship(order):\n    pass"]
    - ["def ship(fast: bool = True):\n    pass", "def ship(fast=True):\n    pass"]
  kept: ["@flow\ndef ship(self, order: Order, *args):\n    pass", "key = lambda a, b=1: a"]
