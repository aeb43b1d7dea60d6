title: Document public types
kind: doc-comment
objective: A type's doc comment says what its values stand for.
success: Each `pub struct`, `pub enum` and `pub trait` has a doc comment.
failure: A `pub` struct, enum or trait has no doc comment.
lints: {rustc: [missing_docs]}
weighty: true
checker:
  finding: "The public type `$AT` has no doc comment"
  utils:
    site:
      any: [{kind: struct_item}, {kind: enum_item}, {kind: trait_item}]
      all: [{has: {kind: visibility_modifier, regex: ^pub$}}, {has: {field: name, pattern: $AT}}]
  violation: {matches: site, not: {matches: documented}}
  complies: {all: [{matches: site}, {matches: documented}]}
  breaks:
    # Other derives turn the comment into help text, a schema or an error message.
    - at:
        kind: source_file
        text: '(?m)^[^/#\]\n]*\n(?P<DOC>(///([^`\n]|`[^`\n]+`)*\n)+)(#\[derive\(((Clone|Copy|Debug|Default|Eq|PartialEq|Hash|Ord|PartialOrd),? ?)+\)\]\s+)?pub (struct|enum|trait) (?P<AT>\w+)'
      replace: {DOC: ""}
examples:
  broken: [["use a;\n/// Items.\n#[derive(Debug)]\npub struct Cart;", "use a;\n#[derive(Debug)]\npub struct Cart;"]]
  kept: ["use a;\n/// Help.\n#[derive(Parser)]\npub struct Args;"]
