// Package mockmodel is a scripted model on the loopback interface. It speaks Anthropic's Messages
// and OpenAI's Chat Completions, and like them refuses a tool call that has no result.
package mockmodel

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Key is the API key in Env.
const Key = "mock-key-0123456789"

// Providers are the prefixes of a model's name, one for each wire format.
var Providers = []string{"anthropic", "openai"}

// Reply is the answer to one request.
type Reply struct {
	Thinking, Text string
	Calls          []Call
	Status         int    // with Error, a refusal
	Error          string // its message; without Status it comes inside the stream, after the text
	ErrorType      string // by default "api_error"
	Finish         string // a reason to stop, in place of the usual one
	Cut            bool   // the stream ends after the text
	Hold           <-chan struct{}
}

// Call is a use of a tool. Its arguments need not be valid.
type Call struct{ Name, Arguments string }

// Use is a reply of one call.
func Use(name, arguments string) Reply { return Reply{Calls: []Call{{name, arguments}}} }

// Request is what a client sent.
type Request struct {
	Body, Key string
	Header    http.Header
	From      string // the client's end of the connection
}

// Server gives its replies in order, and then "done" for ever.
type Server struct {
	*httptest.Server

	mu       sync.Mutex // guards the rest
	replies  []Reply
	requests []Request
}

// Start returns a server, which must be closed.
func Start(replies ...Reply) *Server {
	s := &Server{replies: replies}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Env points the built-in agent at the server.
func (s *Server) Env(provider string) []string {
	prefix, url := strings.ToUpper(provider), s.URL
	if provider == "openai" {
		url += "/v1"
	}
	return []string{"AGENTIK_MODEL=" + provider + "/mock", prefix + "_BASE_URL=" + url, prefix + "_API_KEY=" + Key}
}

// Requests returns all that came so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) next(request Request) (reply Reply, number int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests, reply = append(s.requests, request), Reply{Text: "done"}
	if len(s.replies) > 0 {
		reply, s.replies = s.replies[0], s.replies[1:]
	}
	return reply, len(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a client that has gone needs no answer
	key := r.Header.Get("X-Api-Key") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	reply, number := s.next(Request{Body: string(body), Key: key, Header: r.Header, From: r.RemoteAddr})
	if !callsAnswered(gjson.GetBytes(body, "messages")) {
		reply = Reply{Status: http.StatusBadRequest, Error: "tool calls and their results do not match"}
	}
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
			return
		}
	}
	out := events{w, number}
	switch {
	case reply.Status != 0:
		out.refuse(reply)
	case strings.HasSuffix(r.URL.Path, "/messages"):
		out.anthropic(reply)
	default:
		out.openAI(reply)
	}
}

func callsAnswered(messages gjson.Result) bool {
	var calls, results []string
	add := func(to *[]string, ids gjson.Result) {
		for _, id := range ids.Array() {
			*to = append(*to, id.Str)
		}
	}
	for _, message := range messages.Array() {
		add(&calls, message.Get("tool_calls.#.id"))
		add(&calls, message.Get(`content.#(type=="tool_use")#.id`))
		add(&results, message.Get("tool_call_id"))
		add(&results, message.Get("content.#.tool_use_id"))
	}
	return slices.Equal(calls, results)
}
