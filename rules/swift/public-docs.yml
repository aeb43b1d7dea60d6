title: Document public functions
kind: doc-comment
objective: Xcode and generated references show a function's documentation comment.
success: A `///` or `/** */` comment stands before each function that is marked `public` or `open` and is no `override`.
failure: Such a function has no documentation comment.
lints: {swiftlint: [missing_docs], swift-format: [AllPublicDeclarationsHaveDocumentation]}
weighty: true
checker:
  finding: "The public function `$AT` has no documentation comment"
  utils:
    site: {kind: function_declaration, all: [{has: {kind: modifiers, has: {regex: '^(public|open)$'}, not: {regex: '\boverride\b'}}}, {has: {field: name, pattern: $AT}}]}
  violation: {matches: site, not: {matches: complies}}
  complies: {matches: site, follows: {regex: '^(///|/\*\*)', pattern: $DOC, stopBy: {not: {regex: '^\s*(/[/*]|#)'}}}}
  breaks:
    - where: {follows: {regex: '^(///|/\*\*)', not: {follows: {matches: comment}}}}
      replace: {DOC: ""}
examples:
  broken: [["/// Sums.\npublic func total() {}", "public func total() {}"]]
  kept: ["func total() {}"]
