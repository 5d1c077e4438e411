package hook

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/chat/inbox"
)

// questionsOf mirrors AskUserQuestion: one plain question as buttons, and anything more as a form.
// Claude Code knows a question by its text, and an option by its label.
func questionsOf(input gjson.Result) (asked prompt, mirrored bool) {
	var fields []inbox.Field
	for _, question := range input.Get("questions").Array() {
		text := question.Get("question").Str
		field := inbox.Field{Name: text, Title: text, Kind: inbox.OneOf, Required: true}
		if question.Get("multiSelect").Bool() {
			field.Kind = inbox.AnyOf
		}
		for _, option := range question.Get("options").Array() {
			label := option.Get("label").Str
			field.Choices = append(field.Choices, inbox.Option{ID: label, Label: label, Description: option.Get("description").Str})
		}
		if text == "" || len(field.Choices) == 0 {
			return prompt{}, false
		}
		fields = append(fields, field)
	}
	var updated map[string]json.RawMessage
	if len(fields) == 0 || json.Unmarshal([]byte(input.Raw), &updated) != nil {
		return prompt{}, false
	}
	request := inbox.Request{Title: fmt.Sprintf("%d questions", len(fields)), Fields: fields}
	if first := fields[0]; len(fields) == 1 && first.Kind == inbox.OneOf {
		request = inbox.Request{Title: first.Title, Options: first.Choices}
	} else if len(fields) == 1 {
		request.Title, fields[0].Title = first.Title, "Choose any"
	}
	return prompt{request, func(answer inbox.Answer) decision {
		answers := map[string]string{}
		switch answer.Action {
		case inbox.Choose:
			answers[fields[0].Name] = answer.Option
		case inbox.Submit:
			for _, field := range fields {
				answers[field.Name] = strings.Join(answer.Values[field.Name].Chosen, ", ")
			}
		default:
			return refusal
		}
		updated["answers"], _ = json.Marshal(answers) // strings always encode
		return decision{Behavior: allow, Input: updated}
	}}, true
}
