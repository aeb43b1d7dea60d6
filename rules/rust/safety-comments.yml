title: Justify each `unsafe` block
kind: doc-comment
objective: A reader cannot check an `unsafe` block without knowing what its author relied on.
success: A `SAFETY:` comment stands before each `unsafe` block, or before a statement that holds it.
failure: An `unsafe` block has no such comment.
lints: {clippy: [undocumented_unsafe_blocks]}
prose: 'SAFETY:? .?comment'
weighty: true
checker:
  finding: An `unsafe` block has no `SAFETY:` comment
  utils:
    justified: {follows: {regex: '(?i)safety:', matches: attached, stopBy: {not: {matches: attached}}}}
  violation: {kind: unsafe_block, not: {matches: complies}, text: '\Aunsafe'}
  complies: {kind: unsafe_block, any: [{matches: justified}, {inside: {matches: justified, stopBy: {kind: function_item}}}]}
  breaks:
    - at: {kind: source_file, text: '(?m)^(?P<NOTE>[ \t]*// SAFETY:.*\n([ \t]*//.*\n)*).*(?P<AT>unsafe) \{'}
      replace: {NOTE: ""}
examples:
  broken: [["fn f() {\n    // SAFETY: checked.\n    let a = unsafe { g() };\n}", "fn f() {\n    let a = unsafe { g() };\n}"]]
  kept: ["unsafe fn f() {}"]
