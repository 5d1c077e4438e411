package acp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/internal/plain"
)

// Choice is one value of a setting.
type Choice struct{ ID, Name, Description string }

// Setting is one of a session's settings, whichever of ACP's ways the agent offers it in.
type Setting struct {
	Current string
	Choices []Choice

	method, argument, configID string
}

// Offered reports whether the agent has this setting.
func (s Setting) Offered() bool { return s.method != "" }

// Has reports whether a value is among the choices.
func (s Setting) Has(id string) bool {
	return slices.ContainsFunc(s.Choices, func(c Choice) bool { return c.ID == id })
}

// ModeSetting is the mode of an agent that does not list its modes.
var ModeSetting = Setting{method: "session/set_mode", argument: "modeId"}

// Settings is what Agentik shows or changes of a session's settings.
type Settings struct{ Mode, Model, Effort Setting }

// Offered reports whether the agent has any of them.
func (s Settings) Offered() bool { return s.Mode.Offered() || s.Model.Offered() || s.Effort.Offered() }

// With returns the settings after a report. A report lists every config option, so one that it
// lacks is gone; it never lists what is set in the older ways.
func (s Settings) With(report Settings) Settings {
	if !report.Offered() {
		return s
	}
	return Settings{s.Mode.with(report.Mode), s.Model.with(report.Model), s.Effort.with(report.Effort)}
}

func (s Setting) with(report Setting) Setting {
	if report.Offered() || s.configID != "" {
		return report
	}
	return s
}

func parseSettings(result gjson.Result) Settings {
	var settings Settings
	if modes := result.Get("modes"); modes.IsObject() {
		settings.Mode = ModeSetting
		settings.Mode.Current = modes.Get("currentModeId").Str
		settings.Mode.Choices = parseChoices(modes.Get("availableModes"), "id")
	}
	if models := result.Get("models"); models.IsObject() {
		settings.Model = Setting{method: "session/set_model", argument: "modelId"}
		settings.Model.Current = models.Get("currentModelId").Str
		settings.Model.Choices = parseChoices(models.Get("availableModels"), "modelId")
	}
	for _, option := range result.Get("configOptions").Array() {
		id := option.Get("id").Str
		setting := cmp.Or(settings.named(id), settings.named(option.Get("category").Str))
		if setting != nil && setting.configID == "" && id != "" && option.Get("options").IsArray() {
			*setting = Setting{
				Current: option.Get("currentValue").Str, Choices: parseChoices(option.Get("options"), "value"),
				method: "session/set_config_option", argument: "value", configID: id,
			}
		}
	}
	return settings
}

func (s *Settings) named(name string) *Setting {
	switch name {
	case "mode":
		return &s.Mode
	case "model":
		return &s.Model
	case "thought_level", "reasoning_effort", "effort", "thinking":
		return &s.Effort
	default:
		return nil
	}
}

func parseChoices(list gjson.Result, idKey string) []Choice {
	var choices []Choice
	for _, item := range list.Array() {
		members := []gjson.Result{item}
		if group := item.Get("options"); group.IsArray() {
			members = group.Array()
		}
		for _, member := range members {
			if id := member.Get(idKey); id.Type == gjson.String {
				choices = append(choices, Choice{strings.Clone(id.Str), label(member.Get("name")), label(member.Get("description"))})
			}
		}
	}
	return choices
}

// label is one line of an agent's text, which holds on to nothing of the message around it.
func label(value gjson.Result) string { return strings.Clone(plain.Line(value.Str, 300)) }
