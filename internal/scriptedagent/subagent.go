package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/tidwall/gjson"
)

// subagent lists a request on a loopback API, and says nothing of it over ACP. Without a command it serves no API.
func (t *turn) subagent(command string) {
	replied := make(chan string, 1)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /permission", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode([]object{
			{"id": "own", "sessionID": t.session, "permission": "edit"},
			{
				"id": "per_1", "sessionID": "child", "permission": "bash",
				"patterns": []string{command}, "metadata": object{"command": command},
			},
		})
	})
	routes.HandleFunc("POST /permission/per_1/reply", func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		_, _ = io.WriteString(w, "true")
		replied <- gjson.GetBytes(body, "reply").Str
	})
	if command != "" {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if _, password, _ := request.BasicAuth(); password != os.Getenv("OPENCODE_SERVER_PASSWORD") {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			routes.ServeHTTP(w, request)
		}))
		defer server.Close()
	}
	id := t.announce("think", object{"subagent_type": "general"})
	select {
	case reply := <-replied:
		t.conclude(id, "completed", "done")
		t.say("Subagent: " + reply)
	case <-t.ctx.Done():
	}
}
