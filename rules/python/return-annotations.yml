title: Annotate every function's return type
kind: annotation
objective: A function without a return annotation hides its result from the type checker.
success: Each `def` has a `->` annotation. `__init__` may leave it out.
failure: A `def` other than `__init__` has no return annotation.
lints: {ruff: [ANN201], mypy: [disallow_untyped_defs]}
prose: '(must|should|always|all).*\btype (hints|annotations)|type (hints|annotations) (are|is) required'
weighty: true
checker:
  finding: "`$AT` has no return annotation"
  utils:
    site: {kind: function_definition, has: {field: name, pattern: $AT, not: {regex: ^__init__$}}}
  violation: {matches: site, not: {has: {field: return_type, kind: type}}}
  complies: {matches: site, has: {field: return_type, kind: type}}
  breaks:
    - at:
        all: [{matches: complies}, {matches: plain-function}]
        text: '\A(?s:[^>]*?)\)(?P<RETURNS> -> [^:\r\n]+):'
      replace: {RETURNS: ""}
examples:
  broken: [["def total(cart: Cart) -> int:\n    return 1", "def total(cart: Cart):\n    return 1"]]
  kept: ["@app.get('/')\ndef home() -> Page:\n    return page", "def __init__(self):\n    pass"]
