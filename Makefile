VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
FUZZTIME ?= 30s

# Tests on public files run when ARCV_TEST_DATA names the folder that holds them.
TAGS := $(if $(ARCV_TEST_DATA),-tags publicdata)

# SQLite's engine is C, translated to Go. The race detector cannot see its memory, and instrumenting it makes a test on SQLite
# about three times slower. Name no other package here: the linker could take its uninstrumented copy of generic code such as
# sync.Map's, and races would be reported that are none.
RACE := -race -gcflags='modernc.org/sqlite/lib=-race=false -d=checkptr=0'

LINT_VERSION := v2.15.0
LINT_DIR := $(CURDIR)/.tools/golangci-lint-$(LINT_VERSION)
GOLANGCI_LINT ?= $(LINT_DIR)/golangci-lint

.PHONY: help build demo sandbox test test-quick lint generate check-generated fuzz soak bench dist

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the static binary bin/arcv-indexer
	CGO_ENABLED=0 go build -trimpath -ldflags '-X main.version=$(VERSION)' -o bin/arcv-indexer ./cmd/arcv-indexer

demo: build ## Run the indexer against a local chain and gateway
	go build -o bin/demo ./anvil/demo
	@exec bin/demo

sandbox: build ## Start the local chain and gateway of docs/tutorial.md
	go build -o bin/sandbox ./anvil/sandbox
	@exec bin/sandbox

# The tests on go-ethereum's node go without it, which spares compiling all of that node a second time.
test: ## Run every test, most with the race detector, installing missing tools
	go run ./anvil/postgres/with go test $(RACE) -count 1 -parallel 4 -timeout 60m $(TAGS) $$(go list $(TAGS) ./... | grep -v /anvil/geth)
	go run ./anvil/postgres/with go test -count 1 ./anvil/geth

QUICK := ./text ./throttle ./finality ./lineage ./escrow ./bindings ./ledger/... ./indexer ./verifier/manifest ./anvil/simulation

test-quick: ## Run the rules' tests, the ledger's and the simulation, without the race detector
	go run ./anvil/postgres/with go test -count 1 $(QUICK)

lint: $(GOLANGCI_LINT) ## Run golangci-lint and go vet, on tests too
	$(GOLANGCI_LINT) run --allow-parallel-runners ./...
	go vet -tags publicdata,soak ./...

generate: ## Compile contracts/ into the ABI, the bindings and the harness's bytecode, and write docs/flags.md
	go run ./contracts/generate
	go test ./cmd/arcv-indexer -run TestTheFlagReferenceIsFresh -write-reference

check-generated: ## Fail if make generate would change a file
	go run ./contracts/generate -check
	go test -count 1 ./cmd/arcv-indexer -run TestTheFlagReferenceIsFresh

fuzz: ## Run each fuzz target for FUZZTIME
	@grep -r -o --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' . | while IFS=': ' read -r file _ target; do \
		echo "$$target in $$(dirname $$file)"; \
		go test $(TAGS) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x "$$(dirname $$file)" || exit 1; \
	done

soak: ## Run the simulation on 10,000 seeds, and the real binary through a bad day
	go test ./anvil/simulation -run TestSimulation -seeds 10000 -timeout 0
	go test -tags soak ./anvil/scenarios -run 'TestABadDay|TestTheWorstCase' -v -timeout 0

bench: ## Run the benchmarks; pass flags with BENCH="-only backfill"
	go run ./bench $(BENCH)

dist: ## Build the release archives into dist/
	go run ./deploy/dist

$(LINT_DIR)/golangci-lint:
	GOBIN=$(LINT_DIR) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
