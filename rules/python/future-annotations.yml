title: Start modules with `from __future__ import annotations`
kind: import
objective: Postponed annotations cost nothing at import and may name what is defined later.
success: Each module that defines a function or class has `from __future__ import annotations`.
failure: A module defines a function or class and lacks that import.
lints: {ruff: [required-imports=from __future__ import annotations]}
prose: 'from __future__ import annotations'
checker:
  finding: The module lacks `from __future__ import annotations`
  utils:
    site:
      kind: module
      all:
        - has: {any: [{kind: function_definition}, {kind: class_definition}, {kind: decorated_definition}]}
        - has: {nthChild: 1, pattern: $AT}
    future: {kind: future_import_statement, regex: annotations}
  violation: {matches: site, not: {has: {matches: future}}}
  complies: {matches: site, has: {matches: future}}
examples:
  flagged: ["import os\ndef f():\n    pass"]
  kept: ["from __future__ import annotations\ndef f():\n    pass", "import os"]
