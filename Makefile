export CGO_ENABLED := 0
# Without this tag agentik-agent is much larger: see docs/agent.md.
export GOFLAGS := $(shell go env GOFLAGS) -tags=grpcnotrace

# Each folder under internal/bench is a benchmark. `make bench BENCH=pill` runs one.
BENCH ?= $(notdir $(patsubst %/,%,$(wildcard internal/bench/*/)))

PREFIX ?= /usr/local
VERSION ?= 0.1.0$(shell git log -1 --format=+g%h 2>/dev/null)
BIN ?= bin
NFPM ?= go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.49.1
PROGRAMS := $(notdir $(wildcard cmd/*))
# Only bash expands the tilde of PREFIX=~/.local.
expand_home = $(if $(filter ~ ~/%,$(firstword $1)),$(HOME)$(patsubst ~%,%,$1),$1)
ROOT = $(call expand_home,$(DESTDIR))$(call expand_home,$(PREFIX))

.PHONY: build run demo test race lint bench soak share install install-built uninstall dist clean

build:
	go build -ldflags "-s -w -X agentik/internal/version.release=$(VERSION)" -o $(BIN)/ ./cmd/...

run: build
	bin/agentik $(ARGS)

demo: build
ifdef WAYLAND_DISPLAY
	bin/agentik demo $(ARGS)
else
	bin/agentik demo --screenshot demo.png $(ARGS)
	@echo "There is no Wayland display, so the demo was drawn into demo.png."
endif

# The end-to-end tests build the binary themselves, which Go's test cache cannot see.
test:
	go test -count=1 ./...
	@command -v sway >/dev/null || echo "sway is not installed, so the tests that need a compositor were skipped."

race:
	CGO_ENABLED=1 go test -race -count=1 ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "Run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run ./...

bench:
	@for name in $(BENCH); do go run ./internal/bench/$$name || exit 1; done

soak:
	go run ./internal/soak

# Everything that is installed besides the programs, laid out as under PREFIX.
share:
	rm -rf dist/share dist/lib
	mkdir -p $(addprefix dist/share/,man/man1 bash-completion/completions zsh/site-functions fish/vendor_completions.d doc/agentik)
	go build -tags manual -o dist/describe ./cmd/agentik
	dist/describe manual dist/share/man/man1
	dist/describe completion bash > dist/share/bash-completion/completions/agentik
	dist/describe completion zsh > dist/share/zsh/site-functions/_agentik
	dist/describe completion fish > dist/share/fish/vendor_completions.d/agentik.fish
	internal/packaging/licenses.sh > dist/share/doc/agentik/LIBRARY_LICENSES
	cp -R README.md CHANGELOG.md LICENSE THIRD_PARTY_LICENSES docs dist/share/doc/agentik/
	cp -R --parents assets/snippets assets/agentik.service dist/share/doc/agentik/
	install -Dm644 -t dist/share/applications assets/*.desktop
	install -Dm644 -t dist/share/icons/hicolor/scalable/apps assets/agentik.svg
	install -Dm644 -t dist/lib/systemd/user assets/agentik.service

install: build share
	@$(MAKE) --no-print-directory install-built
	@test -n "$(DESTDIR)" || ! command -v update-desktop-database >/dev/null || update-desktop-database -q "$(ROOT)/share/applications"

install-built:
	install -Dm755 -t "$(ROOT)/bin" $(addprefix $(BIN)/,$(PROGRAMS))
	(cd dist && find share lib -type f) | while read -r file; do install -Dm644 "dist/$$file" "$(ROOT)/$$file" || exit 1; done

uninstall:
	cd "$(ROOT)" && rm -rf $(addprefix bin/,$(PROGRAMS)) share/doc/agentik share/man/man1/agentik.1 share/man/man1/agentik-*.1 \
		share/applications/agentik.desktop share/applications/agentik-link.desktop share/icons/hicolor/scalable/apps/agentik.svg \
		share/bash-completion/completions/agentik share/zsh/site-functions/_agentik share/fish/vendor_completions.d/agentik.fish \
		lib/systemd/user/agentik.service

ARCHES ?= amd64 arm64
dist: share
	set -e; for arch in $(ARCHES); do \
		rm -rf dist/root; \
		GOARCH=$$arch $(MAKE) build BIN=dist/$$arch; \
		$(MAKE) install-built BIN=dist/$$arch DESTDIR=dist/root PREFIX=/usr; \
		tar -czf dist/agentik-$(VERSION)-linux-$$arch.tar.gz -C dist/root --owner=0 --group=0 --transform 's/^usr/agentik/' usr; \
		ARCH=$$arch VERSION=$(VERSION) $(NFPM) package --config internal/packaging/nfpm.yaml --packager deb --target dist; \
	done

clean:
	rm -rf bin dist demo.png
