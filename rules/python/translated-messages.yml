title: Wrap `$ERROR` messages in `_()`
kind: annotation
objective: Users read these messages, so they must be open to translation.
success: A message written in a `raise $ERROR(...)` goes through `_()` or `ngettext()`.
failure: "`$ERROR` is raised with a bare string literal or f-string as its first argument."
learn: {captures: [ERROR], at_most: 2}
lintable: false
checker:
  finding: "A `$ERROR` message is not marked for translation"
  utils:
    site: {kind: call, inside: {kind: raise_statement}, has: {field: function, pattern: $ERROR}}
  violation: {matches: site, has: {field: arguments, has: {nthChild: 1, pattern: $AT, any: [{kind: string}, {kind: concatenated_string}]}}}
  complies: {matches: site, has: {field: arguments, has: {nthChild: 1, pattern: $AT, regex: '^(_|gettext|ngettext)\('}}}
  breaks:
    - where: {has: {field: arguments, has: {nthChild: 1, pattern: _($TEXT), regex: '^_\("'}}}
      replace: {AT: $TEXT}
examples:
  learned: {ERROR: UsageError}
  broken: [['raise UsageError(_("No such item."))', 'raise UsageError("No such item.")']]
  kept: ['raise TypeError("Internal.")']
