# Where repositories write their rules down, and how to tell an instruction about code.

files:
  - "**/{agents,claude,gemini,contributing,hacking,conventions,copilot-instructions,pull_request_template}{,.md,.mdx,.rst,.txt}"
  - "**/{agents,claude,contributing,hacking,conventions}"
  - "**/{style,styleguide,style[-_]guide,styles-*,*[-_]style,coding[-_]*,code[-_]conventions}.{md,mdx,rst,txt}"
  - "**/.cursor/rules/**"
  - "**/{.cursorrules,.windsurfrules,.clinerules}"
  - "**/.github/instructions/*.md"

directive: >-
  (?i)^([^:—]{0,30}(: |— ))?(please |generally,? )?(never|always|avoid|prefer|do not|don't|use .* (instead of|rather than|over|not) )|^[^,.]{0,70}\b(must|should)\b

about_code: >-
  (?i)`[\w.@]+(\(\))?`|\b(functions?|methods?|class(es)?|variables?|parameters?|imports?|types?|docstrings?|comments?|exceptions?|errors?|dependenc(y|ies)|components?|logg(er|ing)|api|modules?)\b

# Process, tooling and tests, and sentences that point at something outside themselves. Headings count too.
not_about_code: >-
  (?ix) \b(commit\w*|branch|push|merg\w+|rebase|pull\ requests?|prs?|issues?|tickets?|releas\w+|review\w*|approval
  |install\w*|run|running|ci|tests?|testing|stor(y|ies|ybook)|reproduc\w+|bugs?|report\w*|ask|check|verify|markdown|documentation
  |you|your|we|they|npm|pip|git)\b | ^(this|that|these|it)\b | \b(above|below|following|here)\b

# Sentences that forbid a piece of code without a condition. `$BANNED` and `$INSTEAD` are quoted code.
prohibitions:
  - '(?i)^([^:`]{0,30}: )?(always |please )?(use|prefer|call|(?P<IMPORT>import from)) $INSTEAD( \([^)]*\)| from `[^`]*`)?[,;]? (— )?(instead of|rather than|over|not|never)( raw| bare| plain| from| using| calling)? $BANNED( directly)?(\.?$| [—(]|[;:,] (it|which|because|as|since|so) )'
  - '(?i)^([^:`]{0,30}: )?(please )?(never|do not|don''t|avoid)( use| call| using| calling|(?P<IMPORT> import(ing)?( from)?))? $BANNED( directly)?(\.?$| \(|( —|[;:,]) ((always )?(use|prefer|call|import from) $INSTEAD|it |which |because ))'
