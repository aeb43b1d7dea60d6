title: Document public methods
kind: doc-comment
objective: Editors and generated references show a method's XML comment.
success: A `///` comment stands before each `public` method of a public class, unless it is an `override`.
failure: Such a method has no `///` comment.
lints: {roslyn: [SA1600, CS1591]}
compile_errors: {csc: [TreatWarningsAsErrors]}
prose: '(add|write|use|have) xml (doc|comment)'
weighty: true
checker:
  finding: "The public method `$AT` has no XML comment"
  utils:
    public: {has: {kind: modifier, regex: ^public$}, not: {has: {kind: modifier, regex: ^override$}}}
    site: {kind: method_declaration, matches: public, has: {field: name, pattern: $AT}, inside: {inside: {kind: class_declaration, matches: public}}}
  violation: {matches: site, not: {matches: complies}}
  complies: {matches: site, follows: {regex: ^///, pattern: $DOC, stopBy: {not: {regex: '^\s*(/[/*]|#)'}}}}
  breaks:
    # The comment of a marked method may be published as API documentation.
    - where: {regex: ^public, follows: {regex: ^///, not: {follows: {kind: comment}}}}
      replace: {DOC: ""}
examples:
  broken: [["public class A {\n  /// <summary>Sums.</summary>\n  public void F() {}\n}", "public class A {\n  public void F() {}\n}"]]
  kept: ["public class A {\n  public override void F() {}\n}"]
