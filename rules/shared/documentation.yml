title: Keep `$COMPANION` in step with the code
kind: companion-file
objective: Users learn of a change from these pages, so they change with the code that they describe.
success: A pull request that adds or changes behaviour, and makes this source $GROWTH or more lines longer, also adds to `$COMPANION`.
failure: Such a pull request adds nothing to `$COMPANION`.
prose: '\b(add|include|update|write)\w*\b[^.`]{0,40}\b(docs|documentation)\b|\bdocumentation reflects\b'
lintable: false
learn: {captures: [COMPANION], at_most: 2}
checker:
  companion:
    - "{doc,docs,book,guide,website}/**/*.{md,mdx,rst,txt,adoc}"
    - "**/*schema.json"
    - "**/readme.{md,rst}"
