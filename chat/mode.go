package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agentik/chat/acp"
)

// For an agent that Agentik does not know, a mode's id is all there is to go by.
var (
	commonAskingModes = []string{"default", "manual", "approve", "ask", "read-only", "workspace-write", "plan"}
	approvingWords    = []string{"auto", "yolo", "bypass", "accept", "dontask", "fullaccess", "danger", "unrestricted"}
)

func (p profile) asks(mode string, offered acp.Setting) bool {
	if p.askingModes != nil {
		return slices.Contains(p.askingModes, mode)
	}
	folded := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(mode))
	codexReview := mode == "agent" && offered.Has("workspace-write")
	return !codexReview && !slices.ContainsFunc(approvingWords, func(word string) bool { return strings.Contains(folded, word) })
}

// makeItAsk leaves the session in a mode that approves nothing by itself, or fails.
func (r *run) makeItAsk(ctx context.Context) error {
	setting := &r.chat.settings.Mode
	offered, mode := r.read(setting), r.chat.start.Mode
	switch {
	case mode != "" && !r.profile.asks(mode, offered):
		return fmt.Errorf("would approve by itself in mode %q", mode)
	case mode != "" && !offered.Has(mode):
		return fmt.Errorf("has no mode %q", mode)
	case mode != "":
	case offered.Current == "workspace-write" && offered.Has("read-only"): // it edits unasked, so only the user may choose it
		mode = "read-only"
	case r.profile.asks(offered.Current, offered), !offered.Offered() && !r.profile.startsApproving:
		return nil
	default:
		candidates := slices.Concat(r.profile.askingModes, commonAskingModes)
		usable := func(id string) bool { return r.profile.asks(id, offered) && (offered.Has(id) || !offered.Offered()) }
		i := slices.IndexFunc(candidates, usable)
		if i < 0 {
			return fmt.Errorf("is in mode %q, which approves by itself, and offers none that asks", offered.Current)
		}
		mode = candidates[i]
	}
	if !offered.Offered() {
		offered = acp.ModeSetting
	}
	return r.set(ctx, "mode", setting, offered, mode)
}
