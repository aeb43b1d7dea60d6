title: Release memory with `$PREFIXfree()`, not `free()`
kind: banned-construct
objective: A block from the project's own allocator must go back to it.
success: Memory is released by `$PREFIXfree()` or another of the project's functions.
failure: Code calls `free()`, outside a function with `alloc`, `free` or `dup` in its name.
learn: {captures: [PREFIX]}
lintable: false
checker:
  finding: "`$MATCH` bypasses the project's allocator"
  violation: {kind: call_expression, has: {field: function, regex: ^free$}, not: {matches: in-allocator}}
  complies: {kind: call_expression, text: '\A(?P<PREFIX>[a-zA-Z]|[a-zA-Z]{1,7}_)free\('}
examples:
  learned: {PREFIX: x}
  flagged: ["void f(void) { free(p); }"]
  kept: ["void f(void) { xfree(p); }", "void xfree(void *p) { free(p); }"]
