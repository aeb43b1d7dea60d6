title: Start function doc comments with a capital letter
kind: doc-comment
objective: The first line of a doc comment is shown as a sentence in the item's summary.
success: A function's `///` comment starts with a capital letter, or with code or markup.
failure: A function's `///` comment starts with a plain lower-case word.
lintable: false
checker:
  finding: "A doc comment starts with the lower-case word `$WORD`"
  utils:
    first-line:
      kind: line_comment
      not: {follows: {regex: ^///, matches: attached, stopBy: {not: {matches: attached}}}}
      precedes: {kind: function_item, stopBy: {not: {matches: attached}}}
  violation: {regex: '^/// [a-z]', matches: first-line, text: '\A/// (?P<WORD>[a-z]+) '}
  complies: {regex: '^/// [A-Z]', matches: first-line, text: '\A/// (?P<WORD>[A-Z])'}
  breaks:
    - at:
        matches: complies
        pattern: $LINE
        precedes: {kind: function_item, stopBy: {not: {kind: line_comment}}}
        text: '\A/// (?P<WORD>[A-Z][a-z]+) '
        transform:
          FIRST: {replace: {source: $LINE, replace: '(?s)^/// (\w+).*', by: $1}}
          LOWER: {convert: {source: $FIRST, toCase: lowerCase}}
      replace: {WORD: $LOWER}
examples:
  broken: [["/// Adds it up.\nfn total() {}", "/// adds it up.\nfn total() {}"]]
  kept: ["/// `Cart`s and\n/// more words.\nfn total() {}"]
