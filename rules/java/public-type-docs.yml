title: Document public top-level types
kind: doc-comment
objective: Javadoc is where users of a type learn what it is for.
success: A `/** ... */` comment stands before each public top-level class, interface, enum and record.
failure: Such a type has no Javadoc comment.
lints: {checkstyle: [MissingJavadocType]}
prose: '(add|write|use|have) javadoc'
weighty: true
checker:
  finding: "The public type `$AT` has no Javadoc comment"
  utils:
    site: {matches: type, inside: {kind: program}, all: [{has: {kind: modifiers, has: {regex: ^public$}}}, {has: {field: name, pattern: $AT}}]}
  violation: {matches: site, not: {matches: complies}}
  complies: {matches: site, follows: {kind: block_comment, regex: '^/\*\*', pattern: $DOC, stopBy: {not: {matches: comment}}}}
  breaks:
    # `@deprecated` speaks to the compiler, and an import may be there for a link alone.
    - where: {follows: {regex: '^/\*\*', not: {regex: '@(deprecated|hide|link|see|throws)|Copyright'}}}
      replace: {DOC: ""}
examples:
  broken: [["/** A cart. */\npublic class Cart {}", "public class Cart {}"]]
  kept: ["/** @deprecated */\npublic class Cart {}\nclass Line {}"]
