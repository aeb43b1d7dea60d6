title: Use single backticks for code in docstrings
kind: doc-comment
objective: Docstrings here are Markdown, where inline code takes one backtick on each side.
success: Inline code in a docstring stands between single backticks.
failure: A docstring puts inline code between double backticks.
prose: 'single backticks'
lintable: false
checker:
  finding: "A docstring puts `$CODE` between double backticks"
  violation: {matches: docstring, text: '[^`](?P<AT>``(?P<CODE>[^`\s][^`\r\n]*)``)[^`]'}
  complies: {matches: docstring, text: '[\s(](?P<AT>`(?P<CODE>[^`\s][^`\r\n]*)`)[^`_]'}
  breaks:
    - where: {matches: in-inert-docstring}
      replace: {AT: "``$CODE``"}
examples:
  stated: [Use single backticks for inline code in docstrings]
  broken: [["def f():\n    \"\"\"Return `None` here.\"\"\"", "def f():\n    \"\"\"Return ``None`` here.\"\"\""]]
  kept: ["def f():\n    \"\"\"See:\n    ```python\n    f()\n    ```\n    \"\"\"", "note = 'a ``b`` c'"]
