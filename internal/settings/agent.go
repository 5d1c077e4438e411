package settings

import (
	"errors"
	"strings"
)

// Agent is the [agent] table, for the built-in agent.
type Agent struct {
	Model     string                `toml:"model"` // AGENTIK_MODEL outranks it
	Steering  Delivery              `toml:"steering"`
	FollowUps Delivery              `toml:"follow_ups"`
	Models    map[string]AgentModel `toml:"models"`
}

// AgentModel is one [agent.models.NAME] table.
type AgentModel struct {
	Model       string   `toml:"model"` // PROVIDER/NAME; by default the table's name
	BaseURL     string   `toml:"base_url"`
	KeyVariable string   `toml:"key_variable"`
	KeyCommand  []string `toml:"key_command"`
	Context     uint32   `toml:"context"` // this and the rest are in tokens
	MaxOutput   uint32   `toml:"max_output"`
	Thinking    uint32   `toml:"thinking"`
}

// Delivery says how many queued messages the agent takes at once. Empty means one.
type Delivery string

// The deliveries.
const (
	DeliverOne Delivery = "one-at-a-time"
	DeliverAll Delivery = "all"
)

func (d *Delivery) normalise() error {
	*d = Delivery(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(string(*d))), "_", "-"))
	if *d != "" && *d != DeliverOne && *d != DeliverAll {
		return errors.New(`must be "one-at-a-time" or "all"`)
	}
	return nil
}
