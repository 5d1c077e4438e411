package mcpserver

import (
	"maps"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentik/chat/desk"
	"agentik/chat/tick"
)

type properties = map[string]*jsonschema.Schema

func text(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: description}
}

func oneOf[Word ~string](description string, words ...Word) *jsonschema.Schema {
	schema := text(description)
	for _, word := range words {
		schema.Enum = append(schema.Enum, string(word))
	}
	return schema
}

func object(fields properties, required ...string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: fields, Required: required}
}

func closed(schema *jsonschema.Schema) *jsonschema.Schema {
	schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	return schema
}

func tool(name, description string, own properties, required ...string) *mcp.Tool {
	maps.Copy(own, properties{
		"sessionId":    text("The host's real session id. Leave it out if you do not know it: Agentik finds the session."),
		"sessionTitle": text("A short name for this session."),
		"clientName":   text("Who is asking."),
		"contentMode":  oneOf("Ignored: nothing leaves this machine.", "default", "private", "plain"),
	})
	return &mcp.Tool{Name: name, Description: description, InputSchema: closed(object(own, required...))}
}

func requestTool(name, description string, own properties, required ...string) *mcp.Tool {
	maps.Copy(own, properties{
		"title":   text("The question, in one line."),
		"body":    text("What the user needs to know to answer."),
		"timeout": text("How long to wait, such as 90s or 2h. The default is " + tick.DefaultTimeout + "."),
		"localElicitation": oneOf(
			"auto also asks in this client, and the first answer wins. off asks only in Agentik, and only asks only here.",
			elicitAuto, elicitOff, elicitOnly),
	})
	return tool(name, description, own, required...)
}

func statusTool() *mcp.Tool {
	return tool("agent_tick_status_update", "Show the user what you are doing. It returns at once and asks nothing.", properties{
		"message":    text("At most 500 characters."),
		"state":      oneOf("Where the work stands. The default is working.", desk.Phases...),
		"nextStep":   text("What you will do next."),
		"threadId":   text("Groups statuses that belong to no session."),
		"importance": oneOf("high and urgent call for the user's attention.", tick.Low, tick.Normal, tick.High, tick.Urgent),
		"notify":     {Type: "boolean", Description: "Call for the user's attention."},
		"metadata":   {Type: "object", AdditionalProperties: text(""), Description: "Accepted, and not shown."},
	}, "message")
}

func sanctionTool() *mcp.Tool {
	return requestTool("agent_tick_sanction", "Ask the user to approve an action, and wait. Go on only if the result is not an error.",
		properties{"command": text("The command that you mean to run. It is shown, and this tool never runs it.")}, "title")
}

func steeringTool() *mcp.Tool {
	choice := closed(object(properties{
		"label": text("What the user sees."),
		"id":    text("What the result names. The default comes from the label."),
		"kind":  oneOf("deny marks a way to refuse.", tick.Approve, tick.Deny),
	}, "label"))
	return requestTool("agent_tick_steering", "Ask the user to pick one of several choices, and wait.", properties{"choices": {
		Type: "array", MinItems: new(1), Description: "One of them must be of kind deny.",
		Items: &jsonschema.Schema{AnyOf: []*jsonschema.Schema{text("Label, id=Label or id:kind=Label."), choice}},
	}}, "title", "choices")
}
