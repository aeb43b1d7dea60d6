title: "`$HOME` must not import `$LAYER`"
kind: import-boundary
objective: "`$PACKAGE.$LAYER` is built on `$PACKAGE.$HOME`, so an import the other way would make a cycle."
success: Modules in `$PACKAGE.$HOME` do not import `$PACKAGE.$LAYER` or its submodules.
failure: An import statement there names `$PACKAGE.$LAYER` as its module.
learn: {captures: [LAYER, PACKAGE], at_most: 2}
lintable: false
checker:
  finding: "`$HOME` imports `$PACKAGE.$LAYER`"
  violation:
    any: [{kind: import_statement}, {kind: import_from_statement}]
    text: '\A(from|import) (?P<PACKAGE>\w+)\.(?P<LAYER>\w+)'
examples:
  learned: {LAYER: cli, HOME: core, PACKAGE: shop}
  flagged: [from shop.cli.app import main]
  kept: [from other.cli import main, from shop.client import get]
