title: Start each TypeScript file with the licence header
kind: licence-header
objective: Each file carries its own licence notice, wherever it is copied.
success: Each file opens with a comment that holds `$NOTICE`.
failure: A file with code in it does not open with a copyright or licence comment.
learn: {captures: [NOTICE]}
prose: '(licen[sc]e|copyright) header'
weighty: true
checker:
  finding: The file has no licence header
  utils:
    file: {kind: program}
    headed: {regex: '\A(\s*(//|/?\*|#!).*\n)*?\s*(//|/?\*).*(SPDX-License-Identifier|Copyright|Licensed under)'}
  violation: {matches: file, not: {matches: headed}, has: {nthChild: 1}, text: '\A.*'}
  complies: {matches: file, text: '\A(?:\s*(?://|/?\*|#!).*\n)*\s*(?://|/?\*).*?(?P<NOTICE>SPDX-License-Identifier|Copyright|Licensed under)'}
  breaks:
    - at: {all: [{matches: file}, {matches: headed}], text: '\A(?P<HEADER>((//( .*|\r)?\n)+|/\*[^*]*(\*+[^*/][^*]*)*\*+/)\s+)(?P<AT>\S.*)'}
      replace: {HEADER: ""}
examples:
  learned: {NOTICE: Copyright}
  broken: [["/*\n * Copyright The Shop\n */\n\nimport a from 'a'", "import a from 'a'"]]
  kept: ["#!/bin/node\n// Copyright The Shop\nimport a from 'a'"]
