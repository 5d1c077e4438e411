package mockmodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// The tokens that every reply reports. Input excludes the cached ones.
const (
	InputTokens  = 100
	CachedTokens = 40
	OutputTokens = 7
)

type object = map[string]any

type events struct {
	w      http.ResponseWriter
	number int
}

func (e events) refuse(reply Reply) {
	e.w.Header().Set("Content-Type", "application/json")
	e.w.WriteHeader(reply.Status)
	_ = json.NewEncoder(e.w).Encode(reply.fault())
}

func (r Reply) fault() object {
	return object{"type": "error", "error": object{"type": cmp.Or(r.ErrorType, "api_error"), "message": r.Error}}
}

func (e events) send(kind string, data object) {
	e.w.Header().Set("Content-Type", "text/event-stream")
	if kind != "" {
		data["type"] = kind
		fmt.Fprintf(e.w, "event: %s\n", kind)
	}
	encoded, _ := json.Marshal(data) // it holds only plain values
	fmt.Fprintf(e.w, "data: %s\n\n", encoded)
	e.w.(http.Flusher).Flush()
}

func (e events) callID(i int) string { return fmt.Sprintf("call_%d_%d", e.number, i) }

func (e events) anthropic(reply Reply) {
	usage := object{"input_tokens": InputTokens, "cache_read_input_tokens": CachedTokens, "output_tokens": 1}
	message := object{"id": "msg", "type": "message", "role": "assistant", "content": []object{}, "usage": usage}
	e.send("message_start", object{"message": message})
	index, reason := 0, "end_turn"
	block := func(start object, deltas ...object) {
		e.send("content_block_start", object{"index": index, "content_block": start})
		for _, delta := range deltas {
			e.send("content_block_delta", object{"index": index, "delta": delta})
		}
		e.send("content_block_stop", object{"index": index})
		index++
	}
	if reply.Thinking != "" {
		block(object{"type": "thinking", "thinking": ""},
			object{"type": "thinking_delta", "thinking": reply.Thinking}, object{"type": "signature_delta", "signature": "signed"})
	}
	if reply.Text != "" {
		var words []object
		for word := range strings.SplitAfterSeq(reply.Text, " ") {
			words = append(words, object{"type": "text_delta", "text": word})
		}
		block(object{"type": "text", "text": ""}, words...)
	}
	if reply.Error != "" {
		e.send("error", reply.fault())
		return
	}
	if reply.Cut {
		return
	}
	for i, call := range reply.Calls {
		reason = "tool_use"
		block(object{"type": "tool_use", "id": e.callID(i), "name": call.Name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": call.Arguments})
	}
	e.send("message_delta", object{"delta": object{"stop_reason": cmp.Or(reply.Finish, reason)}, "usage": object{"output_tokens": OutputTokens}})
	e.send("message_stop", object{})
}

func (e events) openAI(reply Reply) {
	chunk := func(choice object) {
		choice["index"] = 0
		e.send("", object{"id": "chat", "object": "chat.completion.chunk", "choices": []object{choice}})
	}
	chunk(object{"delta": object{"role": "assistant"}})
	if reply.Thinking != "" {
		chunk(object{"delta": object{"reasoning_content": reply.Thinking}})
	}
	for word := range strings.SplitAfterSeq(reply.Text, " ") {
		chunk(object{"delta": object{"content": word}})
	}
	if reply.Error != "" {
		e.send("", reply.fault())
		return
	}
	if reply.Cut {
		return
	}
	reason := "stop"
	for i, call := range reply.Calls {
		reason = "tool_calls"
		function := object{"name": call.Name, "arguments": call.Arguments}
		chunk(object{"delta": object{"tool_calls": []object{{"index": i, "id": e.callID(i), "type": "function", "function": function}}}})
	}
	chunk(object{"delta": object{}, "finish_reason": cmp.Or(reply.Finish, reason)})
	e.send("", object{"id": "chat", "choices": []object{}, "usage": object{
		"prompt_tokens": InputTokens + CachedTokens, "prompt_tokens_details": object{"cached_tokens": CachedTokens},
		"completion_tokens": OutputTokens, "total_tokens": InputTokens + CachedTokens + OutputTokens,
	}})
	fmt.Fprint(e.w, "data: [DONE]\n\n")
}
