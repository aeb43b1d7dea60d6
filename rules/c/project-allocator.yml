title: Allocate with `$PREFIXmalloc()` and its family, not `malloc()`
kind: banned-construct
objective: The project's own allocator accounts for memory and handles failure in one place, and its blocks cannot be mixed with the C library's.
success: Memory comes from `$PREFIXmalloc()` or another of the project's wrappers.
failure: Code calls `malloc()`, `calloc()` or `realloc()`, outside a function with `alloc`, `free` or `dup` in its name.
prose: '(never|avoid|do not|don''t|instead of) (use |using |call )?`?malloc'
learn: {captures: [PREFIX]}
lintable: false
checker:
  finding: "`$MATCH` bypasses the project's allocator"
  # Never planted: a block must go back to the allocator that gave it, and a wrapper may abort where `malloc` returns NULL.
  violation: {kind: call_expression, has: {field: function, regex: '^(m|c|re)alloc$'}, not: {matches: in-allocator}}
  complies: {kind: call_expression, text: '\A(?P<PREFIX>[a-zA-Z]|\w+_)malloc\('}
examples:
  learned: {PREFIX: x}
  flagged: ["void f(void) { p = malloc(8); }"]
  kept: ["void f(void) { p = xmalloc(8); }", "void *xmalloc(size_t n) { return malloc(n); }"]
