title: Give public functions a docstring
kind: doc-comment
objective: Callers learn what a function does from its docstring.
success: Each module-level function whose name does not start with `_` has a docstring. `@overload` signatures need none.
failure: A public module-level function has no docstring.
lints: {ruff: [D103], flake8: [D103]}
prose: 'public.*(must|should|need).*docstring|docstrings? (for|on) (all )?public'
weighty: true
checker:
  finding: "The public function `$AT` has no docstring"
  utils:
    site:
      kind: function_definition
      has: {field: name, pattern: $AT, regex: '^[^_]'}
      inside: {any: [{kind: module}, {kind: decorated_definition, inside: {kind: module}}]}
      not: {follows: {stopBy: end, regex: '^@[\w.]*overload$'}}
  violation: {matches: site, not: {matches: documented}}
  complies: {all: [{matches: site}, {matches: documented}]}
  breaks:
    - where:
        matches: plain-function
        has: {field: body, has: {has: {matches: docstring, pattern: $DOC, not: {regex: '>>>'}}, precedes: {not: {kind: comment}}}}
      file_lacks: __doc__
      replace: {DOC: ""}
examples:
  broken: [["def ship():\n    \"\"\"Send it.\"\"\"\n    go()", "def ship():\n    go()"]]
  kept: ["def ship():\n    \"\"\"Only this.\"\"\"", "@command\ndef ship():\n    \"\"\"Help.\"\"\"\n    go()", "def _ship():\n    go()"]
