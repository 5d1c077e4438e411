package acp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/internal/plain"
)

const (
	// MaxLine has room for the largest attachment, which an agent may send back in base64.
	MaxLine = 24 << 20
	// maxSDKLine stays below the size at which the SDK drops the connection without a word.
	maxSDKLine  = 9 << 20
	maxNoise    = 8 << 20 // bytes that are no messages, in a row
	maxRequests = 10_000  // in one turn
)

// read handles updates itself, since the SDK's queue for them overflows in a burst, and passes
// the other messages on. It returns why the stream ended.
func (a *Agent) read(sdk io.Writer) error {
	lines := bufio.NewScanner(a.process.output)
	lines.Buffer(make([]byte, 64<<10), MaxLine)
	noise := 0
	for lines.Scan() {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if strings.HasPrefix(line, "{") && gjson.Valid(line) {
			noise = 0
			if err := a.route(line, sdk); err != nil {
				return err
			}
			continue
		}
		if noise += len(lines.Bytes()) + 1; noise > maxNoise {
			return fmt.Errorf("printed more than %d MiB that is not ACP%s", maxNoise>>20, a.LastWords())
		}
		a.passOver(line)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("sent a line longer than the limit of %d MiB", MaxLine>>20)
	}
	return fmt.Errorf("%s%s", a.process.fate(), a.LastWords())
}

func (a *Agent) route(line string, sdk io.Writer) error {
	message := gjson.Parse(line)
	method := message.Get("method").Str
	if method == "session/update" {
		return a.update(message.Get("params"))
	}
	hasID := message.Get("id").Exists()
	switch {
	case !hasID && method != "$/cancel_request":
		return nil
	case len(line) > maxSDKLine:
		return fmt.Errorf("sent a request or a response longer than the limit of %d MiB", maxSDKLine>>20)
	case method == "":
		a.calls.unclaimed.Add(1)
	case a.requests.Add(1) > maxRequests:
		return fmt.Errorf("sent more than the limit of %d requests in one turn", maxRequests)
	}
	_, err := io.WriteString(sdk, line+"\n")
	return err
}

func (a *Agent) update(params gjson.Result) error {
	// Until the session is named, every update is for it: a fork replays before its id is known.
	if own := a.session.Load(); own != nil && params.Get("sessionId").Str != *own {
		return nil
	}
	if update, known := parseUpdate(params.Get("update"), &a.tools); known {
		return a.client.Update(update)
	}
	return nil
}

func (a *Agent) passOver(line string) {
	if line == "" {
		return
	}
	excerpt := strings.Clone(plain.Line(line, 200))
	fmt.Fprintln(a.log, "not ACP:", excerpt)
	if a.noise.Swap(&excerpt) == nil {
		a.client.Notice("The agent printed text that is not ACP, which is ignored: " + excerpt)
	}
}
