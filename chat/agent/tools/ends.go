package tools

import (
	"fmt"
	"strings"

	"agentik/chat/agent"
)

const (
	// maxKeyLength is above any key that fits in an HTTP header.
	maxKeyLength = 16 << 10

	headSize = maxOutput/4 + maxKeyLength
	tailSize = maxOutput - maxOutput/4 + maxKeyLength
)

// ends keeps the start and the end of a stream of any length, each with room to spare for a key.
type ends struct {
	head, tail []byte
	dropped    int
}

func (e *ends) Write(data []byte) (int, error) {
	forHead := min(len(data), headSize-len(e.head))
	e.head, e.tail = append(e.head, data[:forHead]...), append(e.tail, data[forHead:]...)
	if over := len(e.tail) - tailSize; over > 0 {
		e.tail, e.dropped = e.tail[over:], e.dropped+over
	}
	return len(data), nil
}

// text gives up the spare room after redacting, and with it any key that the gap has cut.
func (e *ends) text(redact func(string) string) string {
	valid := func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
	if e.dropped == 0 {
		return agent.Abridge(valid(redact(string(e.head)+string(e.tail))), maxOutput)
	}
	head, tail := redact(string(e.head)), redact(string(e.tail))
	head, tail = head[:max(0, len(head)-maxKeyLength)], tail[min(len(tail), maxKeyLength):]
	return valid(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, e.dropped+2*maxKeyLength, tail))
}
