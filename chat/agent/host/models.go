package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/anthropic"
	"charm.land/fantasy/providers/openaicompat"

	"agentik/chat/agent"
	"agentik/internal/settings"
)

var errNoModel = errors.New("no model is set: set AGENTIK_MODEL to anthropic/NAME with ANTHROPIC_API_KEY, " +
	"or to openai/NAME with OPENAI_API_KEY or OPENAI_BASE_URL, or set model under [agent] in the settings")

// leastThinking is the smallest budget that Anthropic takes.
const leastThinking = 1024

// wire is one of the two protocols that models are reached over.
type wire struct {
	keyVariable, urlVariable, url string
	context, maxOutput            int64
	open                          func(url, key string) (fantasy.Provider, error)
}

// Left to themselves, the SDKs make a new pool of connections for each call.
var wires = map[string]wire{
	"anthropic": {
		anthropicKey, "ANTHROPIC_BASE_URL", "https://api.anthropic.com", 200_000, 32_000,
		func(url, key string) (fantasy.Provider, error) {
			return anthropic.New(anthropic.WithBaseURL(url), anthropic.WithAPIKey(key), anthropic.WithHTTPClient(http.DefaultClient))
		},
	},
	"openai": {
		"OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1", 128_000, 0,
		func(url, key string) (fantasy.Provider, error) {
			return openaicompat.New(openaicompat.WithBaseURL(url), openaicompat.WithAPIKey(key), openaicompat.WithHTTPClient(http.DefaultClient))
		},
	},
}

// Choices lists the models that the user has named, the default first.
func (h *Host) Choices() []string {
	var choices []string
	named := []string{strings.TrimSpace(os.Getenv("AGENTIK_MODEL")), h.settings.Model}
	for _, choice := range append(named, slices.Sorted(maps.Keys(h.settings.Models))...) {
		if choice != "" && !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	return choices
}

// model resolves a name from the settings, or PROVIDER/NAME. An empty choice means the default.
func (h *Host) model(choice string) (agent.Model, error) {
	if choices := h.Choices(); choice == "" && len(choices) > 0 {
		choice = choices[0]
	}
	if choice == "" {
		return agent.Model{}, errNoModel
	}
	table := h.settings.Models[choice]
	full := cmp.Or(table.Model, choice)
	if strings.HasPrefix(full, "claude") {
		full = "anthropic/" + full
	}
	provider, name, _ := strings.Cut(full, "/")
	way, known := wires[strings.ToLower(provider)]
	if !known || name == "" {
		return agent.Model{}, fmt.Errorf("the model %q is not anthropic/NAME, openai/NAME or a name under [agent.models]", full)
	}
	url := cmp.Or(table.BaseURL, strings.TrimSpace(os.Getenv(way.urlVariable)), way.url)
	key, err := h.keySource(table, way, url)
	if err != nil {
		return agent.Model{}, fmt.Errorf("the model %s has no key: %w", choice, err)
	}
	model := agent.Model{
		Name: name, Choice: choice, Redact: h.keys.redact,
		Context: cmp.Or(int64(table.Context), way.context), MaxOutput: cmp.Or(int64(table.MaxOutput), way.maxOutput),
	}
	if model.Options, err = thinkingOptions(provider, int64(table.Thinking), model.MaxOutput); err != nil {
		return agent.Model{}, fmt.Errorf("the model %s: %w", choice, err)
	}
	model.Connect = func(ctx context.Context) (fantasy.LanguageModel, error) {
		current, err := key(ctx)
		if err != nil {
			return nil, err
		}
		provider, err := way.open(url, current)
		if err != nil {
			return nil, err
		}
		return provider.LanguageModel(ctx, name)
	}
	return model, nil
}

func thinkingOptions(provider string, budget, maxOutput int64) (fantasy.ProviderOptions, error) {
	if budget <= 0 {
		return nil, nil
	}
	if !strings.EqualFold(provider, "anthropic") || budget < leastThinking || budget >= maxOutput {
		return nil, fmt.Errorf("thinking needs an anthropic model, and a budget of at least %d that is below max_output", leastThinking)
	}
	thinking := &anthropic.ThinkingProviderOption{BudgetTokens: budget}
	return fantasy.ProviderOptions{anthropic.Name: &anthropic.ProviderOptions{Thinking: thinking}}, nil
}

// keySource never gives the provider's usual key to a server that the settings name.
func (h *Host) keySource(table settings.AgentModel, way wire, url string) (func(context.Context) (string, error), error) {
	if len(table.KeyCommand) > 0 {
		return func(ctx context.Context) (string, error) { return h.keys.fetch(ctx, table.KeyCommand) }, nil
	}
	variable := table.KeyVariable
	if table.BaseURL == "" {
		variable = cmp.Or(variable, way.keyVariable)
	}
	key := h.keys.variables[variable]
	if key == "" && (table.KeyVariable != "" || url == way.url) {
		return nil, fmt.Errorf("set %s", cmp.Or(variable, "its key_variable or key_command"))
	}
	return func(context.Context) (string, error) { return key, nil }, nil
}
