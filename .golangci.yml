version: "2"

run:
  build-tags: [publicdata, soak]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - lll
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
    lll:
      line-length: 140
      tab-width: 4
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
    depguard:
      # The layers of docs/architecture.md, from the bottom up. Each rule lists which of our packages its files may import.
      rules:
        text:
          files: ["!$test", "${base-path}/{text,throttle}/**"]
          deny: &ours
            - { pkg: github.com/arcv-indexer/arcv-indexer/, desc: "imports point down the layers of docs/architecture.md" }
        rules:
          files: ["!$test", "${base-path}/{lineage,finality}/**"]
          list-mode: lax
          allow:
            - &text github.com/arcv-indexer/arcv-indexer/text
            - &finality github.com/arcv-indexer/arcv-indexer/finality
            - &validators github.com/arcv-indexer/arcv-indexer/validators
          deny: *ours
        validators:
          files: ["!$test", "${base-path}/validators/**"]
          list-mode: lax
          allow: [*text, *finality]
          deny: *ours
        escrow:
          files: ["!$test", "${base-path}/escrow/**"]
          list-mode: lax
          allow: [*text, *finality, github.com/arcv-indexer/arcv-indexer/lineage]
          deny: *ours
        foundations:
          files: ["!$test", "${base-path}/{bindings,migrations}/**"]
          list-mode: lax
          allow: [*text, *finality, &lineage github.com/arcv-indexer/arcv-indexer/lineage]
          deny: *ours
        chain:
          files: ["!$test", "${base-path}/chain/**"]
          list-mode: lax
          allow: [*text, *finality, *validators, *lineage, &throttle github.com/arcv-indexer/arcv-indexer/throttle,
            &bindings github.com/arcv-indexer/arcv-indexer/bindings]
          deny: *ours
        ledger:
          files: ["!$test", "${base-path}/ledger/**"]
          list-mode: lax
          allow: [*text, *finality, *validators, *lineage, *bindings, github.com/arcv-indexer/arcv-indexer/ledger/internal/,
            &escrow github.com/arcv-indexer/arcv-indexer/escrow,
            &migrations github.com/arcv-indexer/arcv-indexer/migrations]
          deny: *ours
        verifier:
          files: ["!$test", "${base-path}/verifier/**"]
          list-mode: lax
          allow: [*text, *finality, *validators, *lineage, *bindings, *throttle, github.com/arcv-indexer/arcv-indexer/verifier,
            &chain github.com/arcv-indexer/arcv-indexer/chain,
            &ledger github.com/arcv-indexer/arcv-indexer/ledger]
          deny: *ours
        indexer:
          files: ["!$test", "${base-path}/indexer/**"]
          list-mode: lax
          allow: [*text, *finality, *validators, *lineage, *bindings, *throttle, *chain, *ledger, *escrow,
            &verifier github.com/arcv-indexer/arcv-indexer/verifier]
          deny: *ours
        services:
          files: ["!$test", "${base-path}/internal/**", "!${base-path}/internal/app/**"]
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/internal/app, desc: only the command uses the wiring }
            - &harness { pkg: github.com/arcv-indexer/arcv-indexer/anvil, desc: the test harness is not linked into the binary }
        wiring:
          files: ["!$test", "${base-path}/{cmd,internal/app}/**"]
          deny: [*harness]
        unplaced:
          files:
            - "!$test"
            - "!${base-path}/{anvil,bench,contracts,deploy}/**"
            - "!${base-path}/{cmd,internal,indexer,verifier,ledger,chain,bindings,migrations,lineage,escrow,validators,finality,text,throttle}/**"
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/, desc: give this package a layer in .golangci.yml }

        pure:
          files: ["!$test", "${base-path}/{lineage,finality,validators,escrow,ledger/internal/plan}/**"]
          deny:
            - { pkg: github.com/arcv-indexer/arcv-indexer/ledger/internal/database, desc: decisions do no I/O }
            - { pkg: github.com/arcv-indexer/arcv-indexer/ledger/internal/tables, desc: decisions do no I/O }
            - { pkg: database/sql, desc: decisions do no I/O }
            - { pkg: github.com/ethereum/go-ethereum/ethclient, desc: decisions do no I/O }
            - { pkg: github.com/ethereum/go-ethereum/rpc, desc: decisions do no I/O }
            - { pkg: github.com/jmoiron/sqlx, desc: decisions do no I/O }
            - { pkg: log, desc: decisions do no I/O }
            - { pkg: net$, desc: decisions do no I/O }
            - { pkg: net/http, desc: decisions do no I/O }
            - { pkg: os, desc: decisions do no I/O }
        json:
          files: ["!${base-path}/chain/**"]
          deny:
            - { pkg: github.com/valyala/fastjson, desc: only RPC replies need more than encoding/json }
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
