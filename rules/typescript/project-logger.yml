title: Do not log with `console`
kind: banned-construct
objective: Messages sent through `$LOGGER` obey the project's log level and format.
success: Code calls none of the logging methods of `console`. It can use `$LOGGER`, or other helpers of the project's own.
failure: Code calls `console.log`, `debug`, `info`, `warn` or `error`.
lints: {eslint: [no-console], biome: [noConsole]}
prose: "(never|avoid|do not|don't|no) (use |using )?`?console\\."
learn: {captures: [LOGGER]}
weighty: true
checker:
  finding: "`$MATCH` bypasses the logger"
  violation: {kind: call_expression, has: {field: function, regex: '^console\.(log|debug|info|warn|error)$'}}
  complies: {kind: call_expression, has: {field: function, regex: '^(this\.)?(log|[lL]ogger|logging)\.(debug|info|warn|error)$', has: {field: object, pattern: $LOGGER}}}
  effect: The message now goes to the console whatever the log level, and no longer reaches the log.
  breaks:
    - where: {regex: '^[\w.]+\.(warn|error)\('}
      replace: {LOGGER: console}
examples:
  learned: {LOGGER: logger}
  broken: [["logger.warn('slow')", "console.warn('slow')"]]
  kept: ["logger.debug('slow')"]
