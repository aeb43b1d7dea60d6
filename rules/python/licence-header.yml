title: Start each Python file with the licence header
kind: licence-header
objective: Each file carries its own licence notice, wherever it is copied.
success: Each file opens with comment lines that hold `$NOTICE`.
failure: A file with code in it does not open with a copyright or licence comment.
learn: {captures: [NOTICE]}
prose: '(licen[sc]e|copyright) header'
weighty: true
checker:
  finding: The file has no licence header
  utils:
    headed: {regex: '\A(\s*#.*\n)*?\s*#.*(SPDX-License-Identifier|Copyright|Licensed under)'}
  violation: {kind: module, not: {matches: headed}, has: {nthChild: 1}, text: '\A.*'}
  complies: {kind: module, text: '\A(?:\s*#.*\n)*\s*#.*?(?P<NOTICE>SPDX-License-Identifier|Copyright|Licensed under)'}
  breaks:
    - at: {kind: module, matches: headed, not: {regex: '\A#!|\A.*coding'}, text: '\A(?P<HEADER>(#.*\n)+\s*)(?P<AT>\S.*)'}
      replace: {HEADER: ""}
examples:
  learned: {NOTICE: Copyright}
  broken: [["# Copyright The Shop\n\nimport os", "import os"]]
  kept: ["#!/bin/python\n# Copyright The Shop\nimport os", ""]
