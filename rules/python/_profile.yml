manifests: [pyproject.toml, setup.py, setup.cfg]
exempt: >-
  In Python they do not cover `if TYPE_CHECKING:` and `if __name__ == "__main__":` blocks, nor a line
  that has or follows a `noqa` or `pylint: disable` comment.
suppression: '# *(noqa|pylint: *disable)'
modules:
  import: '\A(?P<PUBLIC>from) (?P<MODULE>[\w.]+) import \(?(?P<NAMES>[\w\s,*]+)\)?\z'
  separator: .
  index: [__init__]
linters:
  - tool: ruff
    files: [pyproject.toml, ruff.toml, .ruff.toml]
    enables: '^(?:tool\.ruff\.)?(?:lint\.)?(?:(?:extend-)?select=|flake8-import-conventions\.(?:extend-)?|pydocstyle\.|isort\.|format\.)(?P<CODES>.+)'
    disables: '^(?:tool\.ruff\.)?(?:lint\.)?(?:extend-)?ignore=(?P<CODES>.+)'
    prefixes: true
    groups:
      ALL: [A, ANN, B, C4, D, E, EM, F, G, I, "N", PGH, PLC, PLR, RET, RSE, RUF, SIM, T20, TID, TRY, UP, W]
      PL: [PLC, PLR]
    presets:
      - {when: '^(tool\.ruff\.|lint\.|line-length=|target-version=)', unless: '(^|\.)select=', codes: [E4, E7, F]}
      - {when: '^(tool\.ruff\.)?format\.', unless: 'quote-style=(single|preserve)', codes: [quote-style=double, formatter]}
  - tool: ruff
    files: &hooks [.pre-commit-config.yaml, ".github/workflows/*.{yml,yaml}"]
    presets:
      - {when: '\bruff[- ]format\b', codes: [quote-style=double, formatter]}
  - tool: flake8
    files: [.flake8, setup.cfg, tox.ini]
    enables: '^flake8\.(?:extend[-_])?select=(?P<CODES>.+)'
    disables: '^flake8\.(?:extend[-_])?ignore=(?P<CODES>.+)'
    prefixes: true
    presets:
      - {when: '^flake8\.', unless: '^flake8\.select=', codes: [E, F]}
  - tool: mypy
    files: [pyproject.toml, mypy.ini, .mypy.ini, setup.cfg]
    enables: '^(?:tool\.)?mypy\.(?P<CODES>\w+)=(?i:true)$'
    disables: '^(?:tool\.)?mypy\.(?P<CODES>\w+)=(?i:false)$'
    groups:
      strict: [disallow_untyped_defs]
  - tool: black
    files: [pyproject.toml]
    presets:
      - {when: '^tool\.black\.', unless: 'skip.string.normalization=true', codes: [double-quotes]}
  - tool: black
    files: *hooks
    presets:
      - {when: 'hooks\.id=black$', codes: [double-quotes]}
utils:
  decorated: {inside: {kind: decorated_definition}}
  # Any other decorator may read the function's annotations or docstring when it runs.
  plain-function:
    kind: function_definition
    not:
      follows:
        stopBy: end
        kind: decorator
        not: {regex: '^@(staticmethod|classmethod)$'}
  in-function: {inside: {kind: function_definition, stopBy: end}}
  docstring:
    kind: string
    inside:
      kind: expression_statement
      nthChild: {position: 1, ofRule: {not: {kind: comment}}}
      inside:
        any:
          - kind: module
          - {kind: block, inside: {any: [{kind: function_definition}, {kind: class_definition}]}}
  documented: {has: {field: body, has: {kind: expression_statement, has: {matches: docstring}}}}
  # In a docstring that no decorator, command line or schema shows to users.
  in-inert-docstring:
    inside:
      kind: expression_statement
      inside: {kind: block, inside: {matches: plain-function}}
  simple-value: {any: [{kind: identifier}, {kind: attribute}]}
  # Evaluated by nothing but a type checker.
  in-inert-annotation:
    inside:
      stopBy: {kind: block}
      kind: type
      inside:
        any:
          - matches: plain-function
          - inside: {kind: parameters, inside: {matches: plain-function}}
  whole-condition:
    inside:
      field: condition
      any: [{kind: if_statement}, {kind: elif_clause}, {kind: while_statement}]
