package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentik/internal/loginenv"
)

const (
	openCodeRulesVariable   = "OPENCODE_PERMISSION"
	openCodeOverlayVariable = "OPENCODE_CONFIG_CONTENT"
)

// makeOpenCodeAsk has OpenCode say what its settings come to in this project, and adds rules to them.
func (r *run) makeOpenCodeAsk(ctx context.Context) error {
	output, err := r.query(ctx, "debug", "config")
	config := gjson.ParseBytes(output[max(0, bytes.IndexByte(output, '{')):]) // a plugin may print first
	switch {
	case err != nil:
	case len(output) == 0:
		r.Notice("The command did not show OpenCode's settings, so what they deny for edit, bash and webfetch is asked instead.")
	case !config.IsObject() || !gjson.Valid(config.Raw):
		err = errors.New("its output is not JSON")
	}
	if err != nil {
		return fmt.Errorf("did not show its permission rules with `debug config`: %w. Nothing was sent", err)
	}
	env := loginenv.Env(r.command.Env)
	overlay, agentsErr := withAskingAgents(config, env.Value(openCodeOverlayVariable))
	rules, rulesErr := askingRules(gjson.Parse(env.Value(openCodeRulesVariable)), config, everyRule(config.Get("permission")))
	if err := cmp.Or(agentsErr, rulesErr); err != nil {
		return fmt.Errorf("could not be made to ask: %w. Nothing was sent", err)
	}
	r.command.Env = append(r.command.Env, openCodeRulesVariable+"="+rules, openCodeOverlayVariable+"="+overlay)
	return nil
}

// withAskingAgents adds to an overlay of settings the rules for each agent that has some of its own, which outrank the general ones.
func withAskingAgents(config gjson.Result, overlay string) (string, error) {
	for _, section := range []string{"agent", "mode"} { // an older name, which OpenCode lays over the other
		for name, agent := range config.Get(section).ForEach {
			own := config.Get("agent." + gjson.Escape(name.Str) + ".permission")
			if !agent.IsObject() || len(everyRule(own).Map()) == 0 {
				continue
			}
			if overlay != "" && !gjson.Valid(overlay) {
				return "", fmt.Errorf("%s is not plain JSON, so no rules can be added to it", openCodeOverlayVariable)
			}
			place := gjson.Escape(name.Str) + ".permission"
			given := everyRule(gjson.Get(overlay, section+"."+place))
			rules, err := askingRules(given, config, everyRule(config.Get("permission")), everyRule(own))
			if err != nil {
				return "", err
			}
			if overlay, err = sjson.SetRaw(overlay, section+".:"+place, rules); err != nil {
				return "", err
			}
		}
	}
	return overlay, nil
}

// askingRules adds to own so that the tools that act ask, wherever the layers of the user's rules do not deny them.
// OpenCode obeys the last rule that matches, and a key that exists keeps its place. So ours are new keys:
// "bash *" matches what "bash" does. If the last layer, which they join, has one already, a rule behind it could allow.
func askingRules(own, config gjson.Result, layers ...gjson.Result) (string, error) {
	const (
		sameTools = " *"
		deny      = `"deny"`
	)
	var rules orderedObject
	if own.IsObject() {
		for key, rule := range own.ForEach {
			rules.put(key.Str, rule.Raw)
		}
	}
	tools, servers := []string{"edit", "bash", "webfetch"}, config.Get("mcp.@keys").Array()
	for _, server := range servers {
		tools = append(tools, regexp.MustCompile(`[^\w-]`).ReplaceAllString(server.Str, "_")+"_*")
	}
	for _, tool := range tools {
		if key := gjson.Escape(tool + sameTools); layers[len(layers)-1].Get(key).Exists() && !own.Get(key).Exists() {
			return "", fmt.Errorf("its settings have a permission named %q; name it %q", tool+sameTools, tool)
		}
		rules.put(tool+sameTools, askOrDeny(layers, tool).String())
	}
	// A rule for some of a server's tools has to follow the one for all of them.
	for key, rule := range members(layers) {
		coversATool := func(tool string) bool { return wildcardMatches(key.Str, tool) }
		mayNameOne := len(servers) > 0 && strings.ContainsAny(key.Str, "_*?") && key.Str != "external_directory"
		if mayNameOne && !slices.ContainsFunc(tools, coversATool) && tightened(everyRule(rule).Get(`\*`)) == deny {
			rules.put(key.Str+sameTools, deny)
		}
	}
	return rules.String(), nil
}

// askOrDeny is the user's rules for a tool, in their order, with none that allows.
func askOrDeny(layers []gjson.Result, tool string) (patterns orderedObject) {
	patterns.put("*", `"ask"`)
	for key, rule := range members(layers) {
		if wildcardMatches(key.Str, tool) {
			for pattern, action := range everyRule(rule).ForEach {
				if pattern.Str == "*" {
					patterns = nil // it outranks all before it
				}
				patterns.put(pattern.Str, tightened(action))
			}
		}
	}
	return patterns
}

// tightened also denies where `debug config` has masked the action, as it does if a pattern looks like a secret's name.
func tightened(action gjson.Result) string {
	if !action.Exists() || action.Str == "allow" || action.Str == "ask" {
		return `"ask"`
	}
	return `"deny"`
}

// everyRule spells out the short form, in which one action stands for all.
func everyRule(rule gjson.Result) gjson.Result {
	if rule.Type == gjson.String {
		return gjson.Parse(`{"*":` + rule.Raw + `}`)
	}
	return gjson.Parse(cmp.Or(rule.Raw, "{}"))
}

// members yields those of each object in turn.
func members(objects []gjson.Result) iter.Seq2[gjson.Result, gjson.Result] {
	return func(yield func(key, value gjson.Result) bool) {
		for _, object := range objects {
			for key, value := range object.ForEach {
				if !yield(key, value) {
					return
				}
			}
		}
	}
}

func wildcardMatches(pattern, tool string) bool {
	matches, _ := path.Match(pattern, tool) // a malformed pattern names no tool
	return matches
}

// orderedObject is a JSON object's members. A key that is put again moves to the end.
type orderedObject []string

func (o *orderedObject) put(key, value string) {
	quoted, _ := json.Marshal(key) // a string always encodes
	start := string(quoted) + ":"
	*o = append(slices.DeleteFunc(*o, func(member string) bool { return strings.HasPrefix(member, start) }), start+value)
}

func (o orderedObject) String() string { return "{" + strings.Join(o, ",") + "}" }
