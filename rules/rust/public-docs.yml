title: Document public functions
kind: doc-comment
objective: A public function's doc comment is all that its callers see of it.
success: Each `pub fn` has a doc comment. `pub(crate)` and private functions need none.
failure: A `pub fn` has no doc comment.
lints: {rustc: [missing_docs]}
prose: 'public.*(must|should).*(documented|doc comment)|document (all |every )?public'
weighty: true
checker:
  finding: "The public function `$AT` has no doc comment"
  utils:
    site: {kind: function_item, all: [{has: {kind: visibility_modifier, regex: ^pub$}}, {has: {field: name, pattern: $AT}}]}
  violation: {matches: site, not: {matches: documented}}
  complies: {all: [{matches: site}, {matches: documented}]}
  breaks:
    # A comment with a code fence is left alone, as it holds a test.
    - at:
        kind: source_file
        text: '(?m)^[^/#\]\n]*\n(?P<DOC>([ \t]*///([^`\n]|`[^`\n]+`)*\n)+)[ \t]*pub (const |async )?fn (?P<AT>\w+)'
      replace: {DOC: ""}
examples:
  broken: [["impl Cart {\n    /// The `sum`.\n    ///\n    /// More.\n    pub fn total() {}\n}", "impl Cart {\n    pub fn total() {}\n}"]]
  kept: ["\n/// Help.\n#[command]\npub fn run() {}\nfn inner() {}", "\n/// ```\n/// run()\n/// ```\npub fn run() {}"]
