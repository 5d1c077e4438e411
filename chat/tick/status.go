package tick

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"agentik/chat/desk"
)

const maxMessage = 500 // characters

// Importance says how much a status matters. High and Urgent call for attention.
type Importance string

// The degrees of importance.
const (
	Low    Importance = "low"
	Normal Importance = "normal"
	High   Importance = "high"
	Urgent Importance = "urgent"
)

// Update is a status, in the form that --json prints.
type Update struct {
	ID         string            `json:"statusId"`
	Thread     string            `json:"threadId"`
	Session    string            `json:"sessionId,omitempty"`
	Message    string            `json:"message"`
	State      desk.Phase        `json:"state"`
	Next       string            `json:"nextStep,omitempty"`
	Importance Importance        `json:"importance"`
	Notify     bool              `json:"notify,omitempty"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	Host       string            `json:"host"`
	Cwd        string            `json:"workingDirectory"`
	Client     string            `json:"clientName"`
	Created    Stamp             `json:"createdAt"`
}

// Send checks the update, fills it in and reports it.
func (u *Update) Send(ctx context.Context, client desk.Client, sender desk.Sender) error {
	u.Message = strings.TrimSpace(u.Message)
	u.Importance = cmp.Or(Importance(strings.ToLower(string(u.Importance))), Normal)
	u.State = cmp.Or(desk.Phase(strings.TrimSpace(string(u.State))), desk.Working)
	if known := desk.Phase(strings.ToLower(string(u.State))); slices.Contains(desk.Phases, known) {
		u.State = known
	}
	switch {
	case u.Message == "":
		return errors.New("a status needs a message")
	case utf8.RuneCountInString(u.Message) > maxMessage:
		return fmt.Errorf("the message is longer than the limit of %d characters", maxMessage)
	case !slices.Contains([]Importance{Low, Normal, High, Urgent}, u.Importance):
		return fmt.Errorf("the importance %q is not low, normal, high or urgent", u.Importance)
	}
	u.ID, u.Created, u.Host = rand.Text(), stampOf(time.Now()), hostname()
	u.Thread, u.Session, u.Cwd, u.Client = sender.Thread, sender.Session, sender.Cwd, sender.Client
	return client.Report(ctx, desk.Status{
		Sender: sender, Phase: u.State, Message: u.Message, Next: u.Next,
		Notify: u.Notify || u.Importance == High || u.Importance == Urgent,
	})
}
