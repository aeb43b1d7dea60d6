title: Document parameters with `:param` fields
kind: doc-comment
objective: The API documentation is built from Sphinx field lists.
success: A docstring that describes parameters uses `:param name:` fields.
failure: A docstring has an `Args:` or `Arguments:` section, or `@param` fields.
lintable: false
checker:
  finding: "A docstring describes parameters with `$AT`"
  violation: {matches: docstring, text: '(?m)^ *(?P<AT>Args:|Arguments:|@param)'}
  complies: {matches: docstring, text: '(?m)^ *(?P<AT>:param) '}
  breaks:
    - where: {matches: in-inert-docstring}
      replace: {AT: "@param"}
examples:
  broken: [["def f(a):\n    \"\"\"Go.\n\n    :param a: One.\n    \"\"\"", "def f(a):\n    \"\"\"Go.\n\n    @param a: One.\n    \"\"\""]]
  flagged: ["def f(a):\n    \"\"\"Go.\n\n    Args:\n        a: One.\n    \"\"\""]
  kept: ["usage = '''\nArgs:\n'''"]
