// Package settings reads, edits and watches config.toml.
// Reading never changes the file, and an edit changes one value and no other byte.
package settings

// Settings is the whole settings file. The zero value is not useful: start from Default.
type Settings struct {
	ShowTask         bool     `toml:"show_task"`
	ShowState        bool     `toml:"show_state"`
	PrimaryLabel     Label    `toml:"primary_label"`
	Sort             Sort     `toml:"sort"`
	AttentionOnly    bool     `toml:"attention_only"`
	ExcludedProjects Projects `toml:"excluded_projects"`
	Chat             bool     `toml:"chat"`
	ReduceMotion     *bool    `toml:"reduce_motion"`     // nil follows the desktop
	IncreaseContrast *bool    `toml:"increase_contrast"` // nil follows the desktop
	Presentation     bool     `toml:"presentation"`
	ShowNumber       bool     `toml:"show_number"`
	ShowWorkState    bool     `toml:"show_work_state"`
	Notify           bool     `toml:"notify"`
	NotifyCooldown   uint32   `toml:"notify_cooldown"` // seconds
	Privacy          bool     `toml:"privacy"`

	Pill    Pill               `toml:"pill"`
	Panel   Panel              `toml:"panel"`
	Desktop Desktop            `toml:"desktop"`
	Theme   Theme              `toml:"theme"`
	Usage   Usage              `toml:"usage"`
	Harness map[string]Harness `toml:"harness"`
	Remote  []Remote           `toml:"remote"`
	Notes   Notes              `toml:"notes"`
	Agent   Agent              `toml:"agent"`
}

// Placement says where a surface lies.
type Placement struct {
	Anchor Anchor `toml:"anchor"`
	Margin Margin `toml:"margin"`
	Layer  Layer  `toml:"layer"`
	Output Output `toml:"output"`
}

// Pill is the [pill] table.
type Pill struct {
	Placement
	OverBar bool `toml:"over_bar"` // ignore the room that bars reserve
}

// Panel is the [panel] table.
type Panel struct {
	Placement
	NearClick bool `toml:"near_click"` // a click opens it on that pill's output
}

// Desktop is the [desktop] table.
type Desktop struct {
	Placement
	Width  Length `toml:"width"`
	Height Length `toml:"height"`
}

// Theme is the [theme] table.
type Theme struct {
	Mode    Mode   `toml:"mode"`
	Accent  Color  `toml:"accent"`
	Palette Path   `toml:"palette"` // a shell's name or a file
	Font    string `toml:"font"`
}

// Harness is one [harness.NAME] table.
type Harness struct {
	Enabled *bool    `toml:"enabled"`
	Home    Path     `toml:"home"`
	Command []string `toml:"command"`
	Socket  *bool    `toml:"socket"` // false keeps the monitor off the harness's daemon
}

// Disabled reports whether the user switched the harness off.
func (h Harness) Disabled() bool { return h.Enabled != nil && !*h.Enabled }

// Remote is one [[remote]] table.
type Remote struct {
	Host    string   `toml:"host"`
	Command []string `toml:"command"`
}

// Notes is the [notes] table: how tasks are delegated, and where the daily journal goes.
type Notes struct {
	Harness string `toml:"harness"`
	Model   string `toml:"model"`
	Effort  string `toml:"effort"`
	Mode    string `toml:"mode"`
	Cwd     Path   `toml:"cwd"`
	Prefix  string `toml:"prefix"`
	Suffix  string `toml:"suffix"`
	Folder  Path   `toml:"folder"` // empty means no journal
}

// Default is what an absent file means.
func Default() Settings {
	return Settings{
		ShowTask:       true,
		ShowState:      true,
		PrimaryLabel:   LabelProject,
		Sort:           SortRunningTime,
		Chat:           true,
		ShowNumber:     true,
		ShowWorkState:  true,
		NotifyCooldown: 300,
		Pill: Pill{
			Placement: Placement{Anchor: AnchorTop, Margin: Margin{6, 6}, Layer: LayerTop, Output: OutputAll},
		},
		Panel: Panel{
			Placement: Placement{Anchor: AnchorAuto, Margin: Margin{8, 8}, Layer: LayerOverlay, Output: OutputFocused},
			NearClick: true,
		},
		Desktop: Desktop{
			Placement: Placement{Anchor: AnchorTopRight, Margin: Margin{24, 24}, Layer: LayerBottom},
			Width:     420,
			Height:    560,
		},
		Theme: Theme{Mode: ModeAuto},
	}
}
