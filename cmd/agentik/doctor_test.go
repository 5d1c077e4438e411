package main

import (
	"strings"
	"testing"

	"agentik/internal/demo"
	"agentik/monitor"
)

func TestDoctorReportsAMistakeInTheSettingsAndGoesOn(t *testing.T) {
	stage := onStage(t)
	agents := map[string]*demo.Agent{}
	for _, project := range []string{"shop", "secret"} {
		agent, err := stage.Start(demo.Role{Harness: monitor.Claude, Project: project})
		if err != nil {
			t.Fatal(err)
		}
		agent.Prompt("Hello")
		agents[project] = agent
	}
	writeSettings(t, "excluded_projects = [\"secret\"]\nshow_tusk = true\n")
	var out strings.Builder
	err := execute(t.Context(), &out, "doctor")
	listed := func(project string) bool { return strings.Contains(out.String(), agents[project].ID[:8]) }
	if err == nil || !strings.Contains(out.String(), "show_tusk") || !listed("shop") || listed("secret") {
		t.Errorf("doctor ended with %v, after\n%s", err, out.String())
	}
}
