title: Record each change in `$COMPANION`
kind: companion-file
objective: Release notes are written with the change, by the person who knows it.
success: A pull request that adds or changes behaviour, and makes the source $GROWTH or more lines longer, also adds to `$COMPANION`.
failure: Such a pull request adds nothing to `$COMPANION`.
prose: '\b(add|update|include|describe|log|need|create|write)\w*\b.*(change ?log|changeset|change file|news (file|fragment)|\b(CHANGES|NEWS)\b)|\.changes/'
lintable: false
checker:
  companion:
    - "**/{changelog,changes,news,history}{,.md,.rst,.txt}"
    - "{.changeset,.changes,changes,changelog,changelog.d,news,newsfragments,releasenotes/notes}/*"
