package main

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// schema is raw text, so that its fields are not in the order of their names.
const schema = `{"type":"object","required":["store"],"properties":{
"store":{"type":"string","title":"Database","oneOf":[
	{"const":"sqlite","title":"SQLite","description":"One file"},{"const":"postgres","title":"Postgres"}]},
"name":{"type":"string","title":"Table name","maxLength":20},
"copies":{"type":"integer","title":"Copies","minimum":1.0,"default":2},
"extras":{"type":"array","title":"Extras","items":{"enum":["backups","metrics"]}},
"migrate":{"type":"boolean","title":"Migrate now"}}}`

var options = []object{
	{"optionId": "once", "name": "Allow once", "kind": "allow_once"},
	{"optionId": "always", "name": "Always allow", "kind": "allow_always"},
	{"optionId": "reject", "name": "Reject", "kind": "reject_once"},
}

func (t *turn) ask(verb, rest string) bool {
	switch verb {
	case "run":
		id := t.announce("execute", object{"command": rest})
		t.permit(object{"toolCallId": id}, "Ran: "+rest, "Not run: "+rest)
	case "edit":
		id := t.announce("edit", object{"path": rest})
		diff := object{
			"type": "diff", "path": rest,
			"oldText": "total := net * 1.2\nreturn total\n", "newText": "total := round(net * 1.2)\nreturn total\n",
		}
		t.permit(object{"toolCallId": id, "title": "Edit " + rest, "content": []object{diff}}, "Edited: "+rest, "Not edited: "+rest)
	case "subagent":
		t.subagent(rest)
	case "form":
		t.form(rest)
	default:
		return false
	}
	return true
}

func (t *turn) requestPermission(call object) (id int64, answer <-chan gjson.Result) {
	return t.request("session/request_permission", object{"sessionId": t.session, "toolCall": call, "options": options})
}

// permit waits for the answer even after a cancellation, as Gemini CLI does.
func (t *turn) permit(call object, done, refused string) {
	id, _ := call["toolCallId"].(string)
	_, answer := t.requestPermission(call)
	switch (<-answer).Get("outcome.optionId").Str {
	case "once", "always":
		t.conclude(id, "completed", "done")
		t.say(done)
	case "reject":
		t.conclude(id, "failed", "rejected")
		t.say(refused)
	}
}

func (t *turn) form(variant string) {
	params := object{
		"sessionId": t.session, "mode": "form", "message": "How should the cart be stored?", "requestedSchema": json.RawMessage(schema),
	}
	switch variant {
	case "url":
		params = object{"sessionId": t.session, "mode": "url", "message": "Sign in", "url": "https://example.com/login"}
	case "nested":
		params["requestedSchema"] = object{"type": "object", "properties": object{"address": object{"type": "object"}}}
	case "async":
		params["_meta"] = object{"codex": object{"delivery": "async"}}
	}
	_, answer := t.request("elicitation/create", params)
	report := func(result gjson.Result) { t.say(result.Raw) }
	if variant == "async" {
		go func() { report(<-answer) }()
		return
	}
	report(<-answer)
}
