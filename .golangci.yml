version: "2"

run:
  build-tags: [publicdata]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
  exclusions:
    presets: [std-error-handling, common-false-positives]
    rules:
      # Methods such as String and Error need no comment.
      - linters: [revive]
        text: "exported: exported method"
  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
    depguard:
      # Imports point down these layers only:
      #   cmd > internal/app > internal/{jobs,api,web,operator,webhook} > indexer, verifier
      #   > internal/{store,chain,arweave,proof} > bindings, migrations > lineage, finality > internal/text
      rules:
        product:
          files: ["!$test", "!**/anvil/**", "!**/bench/**", "!**/contracts/**", "!**/deploy/**"]
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/anvil, desc: the local world is never linked into the binary }
            - { pkg: github.com/arcv-indexer/arcv-indexer/bench, desc: the local world is never linked into the binary }
        river:
          files: ["!$test", "!**/internal/jobs/**"]
          deny:
            - { pkg: github.com/riverqueue, desc: only internal/jobs knows River }
        services:
          files: ["!$test", "**/internal/{jobs,api,web,operator,webhook}/**"]
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/app, desc: imports point down }
        engines:
          files: ["!$test", "**/{indexer,verifier}/*.go"]
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/app, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/jobs, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/api, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/web, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/operator, desc: imports point down }
        adapters:
          files: ["!$test", "**/internal/{store,chain,arweave,proof}/**"]
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/app, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/jobs, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/api, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/web, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/operator, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/indexer, desc: imports point down }
            - { pkg: github.com/arcv-indexer/arcv-indexer/verifier, desc: imports point down }
        foundations:
          files: ["!$test", "**/{bindings,migrations}/*.go"]
          list-mode: lax
          allow:
            - github.com/arcv-indexer/arcv-indexer/finality
            - github.com/arcv-indexer/arcv-indexer/internal/text
            - github.com/arcv-indexer/arcv-indexer/lineage
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/, desc: imports point down }
        domain:
          files: ["!$test", "**/{lineage,finality}/*.go"]
          list-mode: lax
          allow:
            - github.com/arcv-indexer/arcv-indexer/finality
            - github.com/arcv-indexer/arcv-indexer/internal/text
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/, desc: imports point down }
            - { pkg: database/sql, desc: decisions do no I/O }
            - { pkg: github.com/ethereum/go-ethereum/ethclient, desc: decisions do no I/O }
            - { pkg: github.com/ethereum/go-ethereum/rpc, desc: decisions do no I/O }
            - { pkg: github.com/jmoiron/sqlx, desc: decisions do no I/O }
            - { pkg: log, desc: decisions do no I/O }
            - { pkg: net$, desc: decisions do no I/O }
            - { pkg: net/http, desc: decisions do no I/O }
            - { pkg: os, desc: decisions do no I/O }
        text:
          files: ["!$test", "**/internal/text/**"]
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/, desc: internal/text is a leaf }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/arcv-indexer/arcv-indexer]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
