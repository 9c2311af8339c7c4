GOLANGCI_LINT := v2.15.0
AIR := v1.67.4
LINTER := .tools/golangci-lint-$(GOLANGCI_LINT)
NPM_TOOLS := node_modules/.package-lock.json

ADDR ?= 127.0.0.1:8080
VERSION ?= $(shell git describe --tags --always --dirty)
DEMO = serve --demo --data data-demo --addr $(ADDR) $(if $(REDIS),--redis '$(REDIS)')

# Test binaries link faster without symbols, and four packages at a time keep the cores busy while some wait.
GO_TEST := env GOGC=400 go test -vet=off -ldflags='-s -w' -count=1 -p 4 -parallel 8 -timeout 30m
# Without inlining, Daka's own packages compile in half the time.
NO_INLINING := -gcflags='daka/...=-l -dwarf=false'
QUICK := $(addprefix ./services/,domain/... core/... boards/... activity/checkins activity/tasks school/rosters) ./views/...
# These packages start goroutines, or share memory between requests.
CONCURRENT := $(addprefix ./services/,platform/batch platform/cache platform/lock storage/... core/... boards/... \
	activity/checkins activity/rewards outcome/bulletin outcome/today partner/webhooks partner/wechat staff/mailer) ./jobs ./handlers/web ./handlers/site ./handlers/api

# The race detector watches Daka and the standard library. Inside SQLite, which is translated C, it only costs time.
# Without intrinsics, its copies of generic code such as atomic.Pointer still tell the detector what they order.
RACE := -race -gcflags='modernc.org/...=-race=false -d=checkptr=0,ssa/intrinsics/off'

.DEFAULT_GOAL := help
.PHONY: help run dev build dist test test-quick race faults bench lint generate check-generated

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' Makefile

run: build ## Start the site with a demo campaign (REDIS=redis://… keeps the boards there)
	./daka $(DEMO)

dev: ## Like run, but regenerate and restart when a file changes
	go run github.com/air-verse/air@$(AIR) -c .air.toml -- $(DEMO)

build: ## Build ./daka
	go build -o daka ./cmd/daka

dist: ## Build static archives for Linux, macOS and Windows, with checksums, into dist/
	.ci/dist '$(VERSION)'

test: $(NPM_TOOLS) ## Run every test, on real Redis, PostgreSQL, Chromium and WebKit (PACKAGES=… or TESTFLAGS=… for some)
	.ci/with-services $(GO_TEST) $(NO_INLINING) $(TESTFLAGS) $(or $(PACKAGES),./...)

test-quick: ## Run the tests of the rules and the check-in, on SQLite; needs only Go
	$(GO_TEST) $(NO_INLINING) -short $(TESTFLAGS) $(QUICK)

race: $(NPM_TOOLS) ## Run the tests of concurrent code under the race detector (PACKAGES=… for others)
	GORACE=atexit_sleep_ms=0 .ci/with-services $(GO_TEST) $(RACE) $(TESTFLAGS) $(or $(PACKAGES),$(CONCURRENT))

faults: ## Kill, hang and starve real servers under load, and look for lost check-ins
	DAKA_TEST_FAULTS=full .ci/with-services go test -count=1 -timeout 30m -v -run '^TestFault' ./cmd/daka

bench: build ## Load the real program, on Linux (BENCH='--help' lists the options)
	bash -c 'source .ci/programs.sh && install_missing bench'
	PATH="$$PATH:/usr/sbin" go run ./cmd/dakabench $(BENCH)

lint: $(LINTER) $(NPM_TOOLS) ## Run go vet, golangci-lint and tsc
	go vet ./...
	$(LINTER) run
	npx tsc

generate: $(NPM_TOOLS) ## Make the templ code and the stylesheet anew
	go tool templ fmt views
	go tool templ generate -path views
	npx tailwindcss --postcss --input static/src/site.css --output static/site.css --minify

check-generated: ## Fail if generate would change a file
	@sums() { find views static -type f -exec cksum {} + | sort; }; \
	before=$$(sums) && $(MAKE) --no-print-directory generate && [ "$$before" = "$$(sums)" ] || \
	{ echo "The generated files were stale: commit what make generate writes." >&2; exit 1; }

$(NPM_TOOLS): package-lock.json
	bash -c 'source .ci/programs.sh && has npm || install_missing'
	npm ci --no-audit --no-fund

$(LINTER):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)
	mv .tools/golangci-lint $@
