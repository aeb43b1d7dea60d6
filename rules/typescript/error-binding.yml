title: Call a caught error `$AT`
kind: naming
objective: An error goes by one name throughout the code, so that it is known on sight.
success: A `catch` clause that binds the error calls it `$AT`, or starts the name with `_`.
failure: A `catch` clause binds the error to another name.
lints: {eslint: [catch-error-name]}
learn: {captures: [AT]}
slight: true
checker:
  finding: "A caught error is named `$AT`"
  choice: AT
  complies: {kind: identifier, regex: '^[^_]', pattern: $AT, inside: {kind: catch_clause, pattern: $SCOPE}}
  breaks:
    - rename: ex
examples:
  learned: {AT: error}
  broken: [["try {} catch (error) { log(error) }", "try {} catch (ex) { log(ex) }"]]
  kept: ["try {} catch { log() }"]
