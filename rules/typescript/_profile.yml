manifests: [package.json]
exempt: >-
  In TypeScript they do not cover `.d.ts` files, stories or tool configuration, nor a line that has or
  follows an `eslint-disable`, `biome-ignore` or `prettier-ignore` comment.
suppression: '(eslint|oxlint)-disable|(biome|prettier|deno-lint)-ignore'
modules:
  import: '\A(?:import|(?P<PUBLIC>export))(?: type)? \{?(?P<NAMES>\*|[\w\s,$]+)(?:\}|\B) from [''"](?P<MODULE>[^''"]+)'
  separator: /
  index: [index]
linters:
  - tool: eslint
    files: ["eslint.config.{js,mjs,cjs,ts,mts}", ".eslintrc.{js,cjs}"]
    enables: '(?P<CODES>[\w-]+)[''"]?: \[?([''"](error|warn)|[12]\b|$)'
    disables: '(?P<CODES>[\w-]+)[''"]?: \[?([''"]off|0\b)'
    presets: &eslint
      - when: '(tseslint|\bts)\.configs\.(recommended|strict)|plugin:@typescript-eslint/(recommended|strict)'
        codes: [ban-ts-comment, no-array-constructor, no-explicit-any, no-var, prefer-const]
      - when: '(tseslint|\bts)\.configs\.stylistic|plugin:@typescript-eslint/stylistic'
        codes: [array-type, no-inferrable-types]
      - when: '\bneostandard\(|eslint-config-standard|extends(=|: \[?[''"])standard\b'
        codes: [camelcase, dot-notation, eqeqeq, no-array-constructor, no-new-object, no-throw-literal, no-undef-init, no-var, object-shorthand, prefer-const, space-before-function-paren, yoda]
  - tool: eslint
    files: [.eslintrc, ".eslintrc.{json,yml,yaml}", .oxlintrc.json, package.json]
    enables: '^(eslintConfig\.)?rules\.(.*/)?(?P<CODES>[\w-]+)=(error|warn|1|2)$'
    disables: '^(eslintConfig\.)?rules\.(.*/)?(?P<CODES>[\w-]+)=(off|0)$'
    presets: *eslint
  - tool: biome
    files: [biome.json, biome.jsonc]
    enables: '^(?:linter\.rules\.\w+\.(?P<CODES>\w+)(?:\.level)?=(?:error|warn|on)$)'
    disables: '^linter\.rules\.\w+\.(?P<CODES>\w+)(?:\.level)?=off$'
    presets:
      - when: '^linter\.(enabled=true|rules\.(recommended=true|preset=recommended))'
        unless: 'recommended=false'
        codes: [noDoubleEquals, noExplicitAny, noTsIgnore, useArrowFunction, useConst, useImportType, useLiteralKeys, useNodejsImportProtocol, useTemplate]
      - {when: '^javascript\.formatter\.quoteStyle=single', codes: [single-quotes]}
      - {when: '^javascript\.formatter\.semicolons=asNeeded', codes: [no-semicolons]}
      - {when: '^formatter\.enabled=true', unless: quoteStyle=single, codes: [double-quotes]}
      - {when: '^formatter\.enabled=true', unless: semicolons=asNeeded, codes: [semicolons]}
      - {when: '^formatter\.enabled=true', unless: arrowParentheses=asNeeded, codes: [arrow-parens]}
  - tool: prettier
    files: [.prettierrc, ".prettierrc.{json,yml,yaml,toml,js,cjs,mjs}", "prettier.config.{js,cjs,mjs,ts}"]
    presets: &prettier
      - {when: 'singleQuote(=|: )true', codes: [single-quotes]}
      - {when: '\bsemi(=|: )false', codes: [no-semicolons]}
      - {when: '\w(=|: )', unless: '\bsingleQuote(=|: )true', codes: [double-quotes]}
      - {when: '\w(=|: )', unless: '\bsemi(=|: )false', codes: [semicolons]}
      - {when: '\w(=|: )', unless: 'arrowParens.*avoid', codes: [arrow-parens]}
  - tool: oxfmt
    files: [".oxfmtrc.{json,jsonc}"]
    presets: *prettier
  - tool: tsc
    files: ["tsconfig*.json"]
    fatal: '^compilerOptions\.(?P<CODES>verbatimModuleSyntax|preserveValueImports|isolatedDeclarations)=true'
utils:
  ambient: {kind: ambient_declaration}
  overload: {kind: function_signature}
  namespace: {kind: internal_module}
  function: {any: [{kind: function_declaration}, {kind: function_expression}, {kind: arrow_function}, {kind: method_definition}]}
  # Uses `this` or `arguments`, which an arrow function does not bind.
  binds-this: {regex: '\b(this|arguments|super|new\.target|yield)\b'}
  top-level: {inside: {any: [{kind: program}, {kind: export_statement, inside: {kind: program}}]}}
  # A `const` that can lose its constness: nothing after it relies on narrowing or on a literal type.
  plain-const:
    kind: lexical_declaration
    regex: '^const '
    not: {has: {kind: variable_declarator, nthChild: 2}}
    all:
      - has:
          kind: variable_declarator
          all:
            - has: {field: name, kind: identifier, pattern: $AT}
            - has: {field: value, any: [{kind: call_expression}, {kind: await_expression}, {kind: new_expression}], not: {regex: '\b(is|has)[A-Z]|^Symbol'}}
      - inside: {kind: statement_block, inside: {matches: function}}
      - not:
          precedes:
            stopBy: end
            has:
              stopBy: end
              any: [{matches: function}, {kind: variable_declarator, has: {field: value, any: [{kind: binary_expression}, {kind: unary_expression}]}}]
              has: {stopBy: end, kind: identifier, pattern: $AT}
  simple-statement:
    any: [{kind: expression_statement}, {kind: lexical_declaration}, {kind: return_statement}, {kind: throw_statement}, {kind: import_statement}]
    not: {inside: {any: [{kind: for_statement}, {matches: ambient}]}}
  plain-string: {kind: string, not: {inside: {regex: '^[\w:-]+=', not: {any: [{kind: variable_declarator}, {kind: assignment_expression}]}}}}
