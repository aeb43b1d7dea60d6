title: Start each Rust file with the licence header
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
    headed: {regex: '\A(\s*(//|/?\*).*\n)*?\s*(//|/?\*).*(SPDX-License-Identifier|Copyright|Licensed under)'}
  violation: {kind: source_file, not: {matches: headed}, has: {nthChild: 1}, text: '\A.*'}
  complies: {kind: source_file, text: '\A(?:\s*(?://|/?\*).*\n)*\s*(?://|/?\*).*?(?P<NOTICE>SPDX-License-Identifier|Copyright|Licensed under)'}
  breaks:
    - at: {kind: source_file, matches: headed, text: '\A(?P<HEADER>(//( .*|\r)?\n)+\s+)(?P<AT>\S.*)'}
      replace: {HEADER: ""}
examples:
  learned: {NOTICE: SPDX-License-Identifier}
  broken: [["// Copyright The Shop\n// SPDX-License-Identifier: MIT\n\nuse a;", "use a;"]]
  kept: ["/* SPDX-License-Identifier: MIT */\nuse a;"]
