package acp

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/chat/inbox"
	"agentik/internal/plain"
)

// formRequest reads an elicitation from its raw text, which alone keeps the order of its fields.
func formRequest(params gjson.Result) (inbox.Request, error) {
	message, schema := params.Get("message").Str, params.Get("requestedSchema")
	request := inbox.Request{Title: cmp.Or(plain.Line(message, maxTitle), "A question"), Body: schema.Get("description").Str}
	if request.Title != message {
		request.Body = strings.TrimSpace(message + "\n\n" + request.Body)
	}
	switch {
	case cmp.Or(params.Get("mode").Str, "form") != "form":
		return request, errors.New("it is not a form")
	case !schema.IsObject() || cmp.Or(schema.Get("type").Str, "object") != "object":
		return request, errors.New("its form has no fields")
	}
	required := stringsOf(schema.Get("required"))
	var err error
	schema.Get("properties").ForEach(func(name, property gjson.Result) bool {
		field := parseField(property)
		field.Name, field.Required = name.Str, slices.Contains(required, name.Str)
		request.Fields = append(request.Fields, field)
		err = field.Supported()
		return err == nil && len(request.Fields) <= inbox.MaxFields
	})
	return request, err
}

func parseField(property gjson.Result) inbox.Field {
	preset := property.Get("default")
	field := inbox.Field{
		Title:       property.Get("title").Str,
		Description: property.Get("description").Str,
		Secret:      property.Get("_meta.codex.isSecret").Bool(),
	}
	bound := func(least, most string) {
		field.Min, field.Max = number(property.Get(least)), number(property.Get(most))
	}
	choices := parseFieldChoices(property)
	switch kind := property.Get("type").Str; {
	case kind == "string" && choices != nil:
		field.Kind, field.Choices, field.Default.Chosen = inbox.OneOf, choices, stringsOf(preset)
	case kind == "string":
		field.Kind, field.Default.Text = inbox.Text, preset.Str
		field.Format, field.Pattern = inbox.Format(property.Get("format").Str), property.Get("pattern").Str
		bound("minLength", "maxLength")
	case (kind == "number" || kind == "integer") && choices == nil:
		field.Kind, field.Default.Text = inbox.FieldKind(kind), preset.String()
		bound("minimum", "maximum")
	case kind == "boolean":
		field.Kind, field.Default.On = inbox.Toggle, preset.Bool()
	case kind == "array":
		field.Kind, field.Choices, field.Default.Chosen = inbox.AnyOf, parseFieldChoices(property.Get("items")), stringsOf(preset)
		bound("minItems", "maxItems")
	}
	return field
}

func parseFieldChoices(schema gjson.Result) []inbox.Option {
	var choices []inbox.Option
	for _, value := range stringsOf(schema.Get("enum")) {
		choices = append(choices, inbox.Option{ID: value, Label: value})
	}
	for _, item := range slices.Concat(schema.Get("oneOf").Array(), schema.Get("anyOf").Array()) {
		value := item.Get("const").String()
		label := cmp.Or(item.Get("title").Str, value)
		choices = append(choices, inbox.Option{ID: value, Label: label, Description: item.Get("description").Str})
	}
	return choices
}

func stringsOf(list gjson.Result) []string {
	var values []string
	for _, item := range list.Array() {
		values = append(values, item.String())
	}
	return values
}

func number(value gjson.Result) *float64 {
	if value.Type != gjson.Number {
		return nil
	}
	return &value.Num
}

// formContent gives checked values their JSON types, and leaves out the blank ones.
func formContent(fields []inbox.Field, values inbox.Values) object {
	content := object{}
	for _, field := range fields {
		value := values[field.Name]
		if field.Blank(value) {
			continue
		}
		switch field.Kind {
		case inbox.Text:
			content[field.Name] = value.Text
		case inbox.Number, inbox.Integer:
			content[field.Name], _ = field.Number(value)
		case inbox.Toggle:
			content[field.Name] = value.On
		case inbox.OneOf:
			content[field.Name] = value.Chosen[0]
		case inbox.AnyOf:
			content[field.Name] = value.Chosen
		}
	}
	return content
}
