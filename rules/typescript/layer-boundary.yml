title: "`$HOME` must not import `$LAYER`"
kind: import-boundary
objective: The folder `$LAYER` is built on `$HOME`, so an import the other way would make a cycle.
success: Code in `$HOME` imports nothing from its neighbour `$LAYER`.
failure: An `import` statement there has a path into `$LAYER`.
learn: {captures: [LAYER], at_most: 2}
lintable: false
checker:
  finding: "`$HOME` imports from `$LAYER`"
  violation: {kind: string, inside: {kind: import_statement}, text: '\A.((\.\./)+|[@~#]/)(?P<LAYER>[\w-]+)[/''"]'}
examples:
  learned: {LAYER: pages, HOME: utils}
  flagged: ["import a from '../../pages/a'", "import a from '@/pages'"]
  kept: ["import a from 'pages'\nimport b from '../pages-b'"]
