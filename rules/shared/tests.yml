title: Add tests with each change
kind: companion-file
objective: New behaviour that no test covers can be broken by the next change, unnoticed.
success: A pull request that adds or changes behaviour, and makes the source $GROWTH or more lines longer, also adds to the tests, such as those in `$TESTS`.
failure: Such a pull request adds nothing to any test.
prose: '\b(add|include|write|accompan)\w*\b[^.`]{0,40}\btest(s| cases?| coverage)\b|\btests? (for the changes )?(exist|are added|have been added)'
lintable: false
checker:
  companion:
    - "**/{test,tests,testing,testdata,__tests__,__tests_dts__,__snapshots__,e2e,spec,specs,playground,acceptance}/**"
    - "**/*[-_.]{test,tests}/**"
    - "**/*[-_.]{test,tests,spec,test-d}.*"
    - "**/{test,tests,conftest}.*"
    - "**/test_*"
