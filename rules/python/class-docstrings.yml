title: Give public classes a docstring
kind: doc-comment
objective: A class's docstring says what it stands for and how to use it.
success: Each module-level class whose name does not start with `_` has a docstring.
failure: A public module-level class has no docstring.
lints: {ruff: [D101], flake8: [D101]}
weighty: true
checker:
  finding: "The public class `$AT` has no docstring"
  utils:
    site:
      kind: class_definition
      has: {field: name, pattern: $AT, regex: '^[^_]'}
      inside: {any: [{kind: module}, {kind: decorated_definition, inside: {kind: module}}]}
  violation: {matches: site, not: {matches: documented}}
  complies: {all: [{matches: site}, {matches: documented}]}
  breaks:
    # A base class or decorator may publish the docstring, as pydantic does in a schema.
    - where:
        not: {any: [{matches: decorated}, {has: {field: superclasses, not: {regex: '^\(\w*(Error|Exception)\)$'}}}]}
        has: {field: body, has: {has: {matches: docstring, pattern: $DOC, not: {regex: '>>>'}}, precedes: {not: {kind: comment}}}}
      file_lacks: __doc__
      replace: {DOC: ""}
examples:
  broken: [["class Cart:\n    \"\"\"Items.\"\"\"\n    size = 0", "class Cart:\n    size = 0"]]
  kept: ["class Cart(BaseModel):\n    \"\"\"Items.\"\"\"\n    size = 0"]
