package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"charm.land/fantasy"
	"github.com/tidwall/gjson"

	"agentik/internal/plain"
)

// Model is a language model and its limits.
type Model struct {
	Name   string // the provider's
	Choice string // the user's, if that is another
	// Connect is called before each request, so that it can use a key that is short-lived.
	Connect   func(context.Context) (fantasy.LanguageModel, error)
	Context   int64 // tokens; zero means that it is compacted only when the provider refuses
	MaxOutput int64 // zero leaves it to the provider
	Options   fantasy.ProviderOptions
	// Redact, if set, takes keys out of the provider's errors.
	Redact func(string) string
}

// Retry says how a call that may yet succeed is repeated. The wait doubles each time.
type Retry struct {
	Attempts  int           // zero means 5
	FirstWait time.Duration // zero means a second
}

const (
	maxRetryWait = time.Minute
	maxSilence   = 10 * time.Minute // a local model may take minutes over a long prompt
)

// ModelError is a failed call of a model.
type ModelError struct {
	Status   int // of HTTP, if there was one
	Message  string
	Overflow bool // the conversation does not fit the context

	passing    bool
	retryAfter time.Duration
}

func (e *ModelError) Error() string { return e.Message }

// Fantasy knows only some providers' words for it.
var overflowWords = regexp.MustCompile(`(?i)context[ _](length|window|size|limit)|prompt is too long|request_too_large`)

func (m Model) explain(err error) *ModelError {
	failure, detail, cause := new(ModelError), err.Error(), "the model call failed"
	provider, known := errors.AsType[*fantasy.ProviderError](err)
	if known {
		if provider.StatusCode != http.StatusOK { // that of the stream in which the fault came
			failure.Status = provider.StatusCode
		}
		failure.Overflow = provider.IsContextTooLarge()
		failure.passing = provider.IsRetryable() && !rejected(provider.StatusCode)
		if detail = provider.Message; strings.Contains(detail, "{") {
			detail = cmp.Or(gjson.Get(detail[strings.Index(detail, "{"):], "error.message").Str, detail)
		}
		for name, value := range provider.ResponseHeaders {
			if seconds, err := strconv.Atoi(value); err == nil && strings.EqualFold(name, "Retry-After") {
				failure.retryAfter = time.Duration(seconds) * time.Second
			}
		}
	}
	_, unreachable := errors.AsType[*net.OpError](err)
	switch status := failure.Status; {
	case status == http.StatusUnauthorized:
		cause, failure.passing = "the provider refused the API key", false
	case known && provider.ErrorType == "insufficient_quota":
		cause, failure.passing = "the account's quota is used up", false
	case status == http.StatusTooManyRequests:
		cause = "the provider's rate limit is reached"
	case failure.Overflow || overflowWords.MatchString(detail):
		cause, failure.Overflow, failure.passing = "the conversation does not fit the model's context", true, false
	case unreachable:
		cause, failure.passing = "the connection to the provider failed", true
	case status == 0 && strings.Contains(detail, "unexpected"): // "EOF", or "end of JSON input" inside an event
		cause, failure.passing = "the stream was cut off before the reply ended", true
	}
	if failure.Status != 0 {
		cause += fmt.Sprintf(" (%d)", failure.Status)
	}
	if m.Redact != nil {
		detail = m.Redact(detail)
	}
	failure.Message = cause + ": " + plain.Line(detail, 400)
	return failure
}

// complete calls the model until it answers, or fails in a way that waiting does not mend.
func (a *Agent) complete(ctx context.Context, call fantasy.Call, emit func(Event)) (Message, error) {
	model, wait := a.config.Model, cmp.Or(a.config.Retry.FirstWait, time.Second)
	if call.ProviderOptions = model.Options; model.MaxOutput > 0 {
		call.MaxOutputTokens = &model.MaxOutput
	}
	for left := cmp.Or(a.config.Retry.Attempts, 5) - 1; ctx.Err() == nil; left, wait = left-1, 2*wait {
		connected, err := model.Connect(ctx)
		if err != nil {
			return Message{}, err
		}
		reply, err := stream(ctx, connected, call, emit)
		if reply.Model = model.Name; err == nil || ctx.Err() != nil {
			return reply, err
		}
		failure := model.explain(err)
		// Text that a script has been given cannot be withdrawn, and a second reply after it would pass for one.
		if !failure.passing || reply.Text() != "" || left <= 0 || failure.retryAfter > maxRetryWait {
			return reply, failure
		}
		pause := min(cmp.Or(failure.retryAfter, wait), maxRetryWait)
		a.emit(Retrying{failure, pause})
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return Message{}, ctx.Err()
}
