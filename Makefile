export CGO_ENABLED := 0

# Each folder under internal/bench is a benchmark. `make bench BENCH=pill` runs one.
BENCH ?= $(notdir $(patsubst %/,%,$(wildcard internal/bench/*/)))

.PHONY: build run demo test race lint bench clean

build:
	go build -o bin/ ./cmd/...

run: build
	bin/agentik $(ARGS)

demo: build
ifdef WAYLAND_DISPLAY
	bin/agentik demo $(ARGS)
else
	bin/agentik demo --screenshot demo.png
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

clean:
	rm -rf bin dist demo.png
