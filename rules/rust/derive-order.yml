title: List `$FIRST` first of `Clone` and `Debug` in derives
kind: formatting
objective: Derives in one order are quick to scan and compare.
success: A `#[derive(...)]` that has both `Clone` and `Debug` lists `$FIRST` before the other.
failure: A derive has the two in the opposite order.
learn: {captures: [FIRST]}
slight: true
lintable: false
checker:
  finding: "A derive lists `$FIRST` before `$SECOND`"
  choice: FIRST
  complies: {kind: attribute_item, text: '\A#\[derive\([^)]*?\b(?P<FIRST>Clone|Debug)\b[^)]*\b(?P<SECOND>Clone|Debug)\b'}
  breaks:
    - replace: {FIRST: $SECOND, SECOND: $FIRST}
examples:
  learned: {FIRST: Clone}
  broken: [["#[derive(Clone, Copy, Debug)]\nstruct A;", "#[derive(Debug, Copy, Clone)]\nstruct A;"]]
  kept: ["#[derive(Debug)]\nstruct A;"]
