manifests: [Cargo.toml]
exempt: >-
  In Rust they do not cover items under `#[test]` or `#[cfg(test)]`, code inside a macro's definition
  or arguments, nor a line that has or follows an `#[allow(...)]` or `#[expect(...)]` attribute.
suppression: '#\[(allow|expect)\('
modules:
  import: '\A(?P<PUBLIC>pub(?:\(\w+\))? )?use (?P<MODULE>\w+(?:::\w+)*)::\{?(?P<NAMES>\*|[\w\s,]+)\}?;'
  separator: "::"
  index: [mod, lib, main]
inline_tests: "#[cfg(test)]\nmod "
linters:
  - tool: rustc
    files: [lib.rs, main.rs]
    statement: '#!\[[^\]]*\]'
    enables: '^#!\[warn\((?P<CODES>[^)]*)'
    disables: '^#!\[allow\((?P<CODES>[^)]*)'
    fatal: '\b(?:deny|forbid)\((?P<CODES>[^)]*)'
    groups: &rustc
      warnings: [non_snake_case, unused_parens, while_true]
      nonstandard_style: [non_snake_case]
      unused: [unused_parens]
  - tool: rustc
    files: [Cargo.toml]
    enables: 'lints\.rust\.(?P<CODES>\w+)(?:\.level)?=warn$'
    disables: 'lints\.rust\.(?P<CODES>\w+)(?:\.level)?=allow$'
    fatal: 'lints\.rust\.(?P<CODES>\w+)(?:\.level)?=(?:deny|forbid)$'
    groups: *rustc
  - tool: clippy
    files: [lib.rs, main.rs]
    statement: '#!\[[^\]]*\]'
    enables: '^#!\[(?:warn|deny|forbid)\((?P<CODES>[^)]*)'
    disables: '^#!\[allow\((?P<CODES>[^)]*)'
    namespace: "clippy::"
    groups: &clippy
      all: &default
        [assign_op_pattern, bool_comparison, get_first, len_zero, needless_return, nonminimal_bool,
         redundant_field_names, redundant_static_lifetimes, single_match, unused_unit]
      pedantic: [explicit_iter_loop, uninlined_format_args, wildcard_imports]
  - tool: clippy
    files: [Cargo.toml]
    enables: 'lints\.clippy\.(?P<CODES>\w+)(?:\.level)?=(?:warn|deny|forbid)$'
    disables: 'lints\.clippy\.(?P<CODES>\w+)(?:\.level)?=allow$'
    groups: *clippy
  - tool: clippy
    files: [".github/workflows/*.{yml,yaml}", .gitlab-ci.yml]
    presets:
      - {when: '(run|script)=(?s:.*)\b(cargo|cross)( \+\S+)? clippy|command=clippy', codes: *default}
utils:
  whole-condition: {inside: {field: condition, any: [{kind: if_expression}, {kind: while_expression}]}}
  attached: {any: [{kind: attribute_item}, {kind: line_comment}, {kind: block_comment}]}
  # An attribute macro may read the item's names and documentation.
  has-attribute: {follows: {kind: attribute_item, stopBy: {not: {matches: attached}}}}
  documented: {follows: {regex: '^(///|/\*\*|#\[(cfg_attr\(.*)?doc\b)', matches: attached, stopBy: {not: {matches: attached}}}}
  in-use: {inside: {kind: use_declaration, stopBy: {any: [{kind: block}, {kind: declaration_list}]}}}
  log-level: {regex: '^(trace|debug|info|warn|error)$'}
  in-plain-impl:
    inside:
      stopBy: {any: [{kind: impl_item}, {kind: trait_item}]}
      kind: impl_item
      has: {field: type, kind: type_identifier, pattern: $TYPE}
