title: Write `$MODULE::Result<T>` for a result with `$MODULE::Error`
kind: idiom
objective: The alias keeps signatures short, and names the error type in one place.
success: A result whose error is `$MODULE::Error` is written with the alias.
failure: A type is spelled `Result<T, $MODULE::Error>`.
learn: {captures: [MODULE], at_most: 2}
compile_errors: {rustc: [unused_qualifications]}
lintable: false
checker:
  finding: "`$MATCH` spells out `$MODULE::Result`"
  violation: {kind: generic_type, text: '(?s)\A(std::result::)?Result<.*,\s*(?P<MODULE>[\w:]+)::Error,?\s*>\z'}
  complies: {kind: generic_type, has: {field: type_arguments, not: {has: {nthChild: 2}}}, text: '(?s)\A(?P<MODULE>[\w:]+)::Result<(?P<VALUE>.*)>\z'}
  breaks:
    # Only where the alias is known to mean this: a crate's own is proved by its use of `crate::Error`.
    - where: {regex: '^(anyhow|io|std::io|serde_json)::Result'}
      replace: &spelled {MATCH: "std::result::Result<$VALUE, $MODULE::Error>"}
    - where: {regex: '^crate::Result'}
      file_has: 'Err\(crate::Error::'
      replace: *spelled
examples:
  learned: {MODULE: crate}
  broken:
    - ["fn f() -> crate::Result<u8> { Err(crate::Error::No) }", "fn f() -> std::result::Result<u8, crate::Error> { Err(crate::Error::No) }"]
    - ["fn f() -> crate::Result<()> { Err(crate::Error::No) }", "fn f() -> std::result::Result<(), crate::Error> { Err(crate::Error::No) }"]
  kept: ["fn f() -> Result<u8, io::Error> { g() }", "fn f() -> crate::Result<u8> { g() }"]
