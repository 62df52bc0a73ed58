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
      # The layers of docs/architecture.md, from the bottom up. Each rule lists which of our packages its files may import.
      rules:
        text:
          files: ["!$test", "${base-path}/internal/text/**"]
          deny: &ours
            - { pkg: github.com/arcv-indexer/arcv-indexer/, desc: "imports point down the layers of docs/architecture.md" }
        domain:
          files: ["!$test", "${base-path}/{lineage,finality}/**"]
          list-mode: lax
          allow:
            - &text github.com/arcv-indexer/arcv-indexer/internal/text
            - &finality github.com/arcv-indexer/arcv-indexer/finality
          deny: *ours
        foundations:
          files: ["!$test", "${base-path}/{bindings,migrations}/**"]
          list-mode: lax
          allow: [*text, *finality, &lineage github.com/arcv-indexer/arcv-indexer/lineage]
          deny: *ours
        adapters:
          files: ["!$test", "${base-path}/internal/{store,chain,arweave}/**"]
          list-mode: lax
          allow: [*text, *finality, *lineage,
            &bindings github.com/arcv-indexer/arcv-indexer/bindings,
            &migrations github.com/arcv-indexer/arcv-indexer/migrations]
          deny: *ours
        proof:
          files: ["!$test", "${base-path}/internal/proof/**"]
          list-mode: lax
          allow: [*text, *finality, *lineage, *bindings, *migrations,
            &store github.com/arcv-indexer/arcv-indexer/internal/store,
            &chain github.com/arcv-indexer/arcv-indexer/internal/chain]
          deny: *ours
        engines:
          files: ["!$test", "${base-path}/{indexer,verifier}/**"]
          list-mode: lax
          allow: [*text, *finality, *lineage, *bindings, *migrations, *store, *chain,
            &arweave github.com/arcv-indexer/arcv-indexer/internal/arweave,
            &proof github.com/arcv-indexer/arcv-indexer/internal/proof]
          deny: *ours
        services:
          files: ["!$test", "${base-path}/internal/{jobs,web,export,metrics,operator,webhook}/**"]
          list-mode: lax
          allow: [*text, *finality, *lineage, *bindings, *migrations, *store, *chain, *arweave, *proof,
            &indexer github.com/arcv-indexer/arcv-indexer/indexer,
            &verifier github.com/arcv-indexer/arcv-indexer/verifier]
          deny: *ours
        api:
          files: ["!$test", "${base-path}/internal/api/**"]
          list-mode: lax
          allow: [*text, *finality, *lineage, *bindings, *migrations, *store, *chain, *arweave, *proof, *indexer, *verifier,
            github.com/arcv-indexer/arcv-indexer/internal/export,
            github.com/arcv-indexer/arcv-indexer/internal/operator]
          deny: *ours
        wiring:
          files: ["!$test", "${base-path}/{cmd,internal/app}/**"]
          list-mode: lax
          allow: [*finality, *lineage, *bindings, *migrations, *indexer, *verifier, github.com/arcv-indexer/arcv-indexer/internal/]
          deny: *ours
        unplaced:
          files:
            - "!$test"
            - "!${base-path}/{anvil,bench,contracts,deploy}/**"
            - "!${base-path}/{cmd,indexer,verifier,bindings,migrations,lineage,finality}/**"
            - "!${base-path}/internal/{app,api,jobs,web,export,metrics,operator,webhook,proof,store,chain,arweave,text}/**"
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/, desc: give this package a layer in .golangci.yml }

        pure:
          files: ["!$test", "${base-path}/{lineage,finality}/**"]
          deny:
            - { pkg: database/sql, desc: decisions do no I/O }
            - { pkg: github.com/ethereum/go-ethereum/ethclient, desc: decisions do no I/O }
            - { pkg: github.com/ethereum/go-ethereum/rpc, desc: decisions do no I/O }
            - { pkg: github.com/jmoiron/sqlx, desc: decisions do no I/O }
            - { pkg: log, desc: decisions do no I/O }
            - { pkg: net$, desc: decisions do no I/O }
            - { pkg: net/http, desc: decisions do no I/O }
            - { pkg: os, desc: decisions do no I/O }
        river:
          files: ["!$test", "!${base-path}/internal/jobs/**"]
          deny:
            - { pkg: github.com/riverqueue, desc: only internal/jobs knows River }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/arcv-indexer/arcv-indexer]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
