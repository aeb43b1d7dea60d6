title: Get loggers from `$FACTORY()`
kind: banned-construct
objective: The project's own `$FACTORY()` sets a logger up the way the rest of the code expects.
success: Named loggers come from `$FACTORY()` or another of the project's helpers.
failure: Code calls `logging.getLogger()` with a name.
prose: 'instead of.*logging\.getLogger'
learn: {captures: [FACTORY]}
lintable: false
checker:
  finding: "`$MATCH` bypasses the project's logger factory"
  violation: {pattern: 'logging.getLogger($NAME)'}
  complies: {kind: call, has: {field: function, kind: identifier, pattern: $FACTORY, regex: '^(get|make|create|init|setup)_\w*logger$'}}
  effect: The logger may also get another name, and so miss the handlers and level that the factory gives it.
  breaks:
    - where: {pattern: $FACTORY($NAME), has: {field: arguments, regex: '^\((__name__|"[\w.]+")\)$'}}
      file_has: '^import logging$'
      replace: {FACTORY: logging.getLogger}
examples:
  learned: {FACTORY: get_logger}
  broken: [["import logging\nlog = get_logger(__name__)", "import logging\nlog = logging.getLogger(__name__)"]]
  kept: ["log = get_logger(__name__)"]
