title: Use double backticks for code in docstrings
kind: doc-comment
objective: Docstrings here are reStructuredText, where single backticks do not mark code.
success: Inline code in a docstring stands between double backticks, or in a role such as `:class:`.
failure: A docstring puts a name or expression between single backticks, outside a role or link.
prose: '\buse double backticks'
lintable: false
checker:
  finding: "A docstring puts `$CODE` between single backticks"
  violation: {matches: docstring, text: '[\s(](?P<AT>`(?P<CODE>[^`\s]+)`)[^`_]'}
  complies: {matches: docstring, text: '[\s(](?P<AT>``(?P<CODE>[^`\s]+)``)[^`_]'}
  breaks:
    - where: {matches: in-inert-docstring}
      replace: {AT: "`$CODE`"}
examples:
  broken: [["def f():\n    \"\"\"Return ``None`` here.\"\"\"", "def f():\n    \"\"\"Return `None` here.\"\"\""]]
  kept: ["def f():\n    \"\"\"See :class:`Cart` and `docs`_ now.\"\"\""]
