package panel

import (
	"slices"
	"strconv"
	"strings"

	"gioui.org/layout"
	"gioui.org/unit"
	"gioui.org/widget"

	"agentik/internal/settings"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// settingsTab edits the settings file, one key at a time.
type settingsTab struct {
	view     *View
	list     scroller
	excluded widget.Editor
	shown    string // the excluded projects as the editor last got them
}

// setting is one row of the tab: a heading, a switch, a set of choices or the excluded projects.
type setting struct {
	name, hint string
	heading    bool
	choices    []choice // the first is "off" for a switch
	isSwitch   bool
}

type choice struct {
	name   string
	chosen bool
	change func() settings.Change
}

func newSettingsTab(v *View) *settingsTab {
	return &settingsTab{view: v, excluded: widget.Editor{SingleLine: true, Submit: true}}
}

func option[T bool | int | ~string](name, key string, value, current T) choice {
	return choice{name, value == current, func() settings.Change { return settings.Set(key, value) }}
}

func onOff(name, hint, key string, on bool) setting {
	return setting{name: name, hint: hint, isSwitch: true, choices: []choice{option("", key, false, on), option("", key, true, on)}}
}

// followsDesktop is a setting that the desktop decides until the user does.
func followsDesktop(name, hint, key string, chosen *bool) setting {
	off, on := option("Off", key, false, chosen == nil || *chosen), option("On", key, true, chosen != nil && *chosen)
	auto := choice{"Auto", chosen == nil, func() settings.Change { return settings.Unset(key) }}
	return setting{name: name, hint: hint, choices: []choice{auto, off, on}}
}

func cooldown(seconds int) setting {
	row := setting{name: "Notification cooldown", hint: "For each session"}
	offered := []int{0, 60, 300, 900}
	if !slices.Contains(offered, seconds) {
		offered[len(offered)-1] = seconds
	}
	for _, value := range offered {
		name := strconv.Itoa(value) + " s"
		if value > 0 && value%60 == 0 {
			name = strconv.Itoa(value/60) + " min"
		}
		row.choices = append(row.choices, option(name, "notify_cooldown", value, seconds))
	}
	return row
}

func settingRows(s *settings.Settings) []setting {
	return []setting{
		{name: "Sessions", heading: true},
		onOff("Show current task", "", "show_task", s.ShowTask),
		onOff("Show attention state", "", "show_state", s.ShowState),
		{name: "Primary label", choices: []choice{
			option("Project", "primary_label", settings.LabelProject, s.PrimaryLabel),
			option("Session", "primary_label", settings.LabelSession, s.PrimaryLabel),
			option("Model", "primary_label", settings.LabelModel, s.PrimaryLabel),
		}},
		{name: "Sort order", choices: []choice{
			option("Running time", "sort", settings.SortRunningTime, s.Sort),
			option("Attention first", "sort", settings.SortAttention, s.Sort),
		}},
		onOff("Needs attention only", "List only blocked and waiting sessions", "attention_only", s.AttentionOnly),
		{name: "Excluded projects", hint: "Names or full paths, with commas. Enter saves."},
		onOff("Enable coding session chat", "When off, nothing can be sent to an agent", "chat", s.Chat),
		{name: "Appearance", heading: true},
		{name: "Theme", choices: []choice{
			option("Auto", "theme.mode", settings.ModeAuto, s.Theme.Mode),
			option("Dark", "theme.mode", settings.ModeDark, s.Theme.Mode),
			option("Light", "theme.mode", settings.ModeLight, s.Theme.Mode),
		}},
		followsDesktop("Reduce motion", "Still orbs and no rotation", "reduce_motion", s.ReduceMotion),
		followsDesktop("Increase contrast", "", "increase_contrast", s.IncreaseContrast),
		onOff("Presentation mode", "Slower motion, longer labels, stronger contrast", "presentation", s.Presentation),
		{name: "Pill and notifications", heading: true},
		onOff("Show displayed-agent number", "", "show_number", s.ShowNumber),
		onOff("Show intent state", "When off, the pill names the session", "show_work_state", s.ShowWorkState),
		onOff("Sit over the bar", "When off, the pill lies beside any bar", "pill.over_bar", s.Pill.OverBar),
		onOff("Notify on attention needed", "", "notify", s.Notify),
		cooldown(int(s.NotifyCooldown)),
		onOff("Privacy", "No project or task names in the pill and notifications", "privacy", s.Privacy),
	}
}

func (s setting) id() theme.ID {
	if s.heading {
		return theme.ID{}
	}
	return theme.ID{Name: s.name}
}

func (t *settingsTab) move(by step) {
	rows := settingRows(t.view.model.Settings())
	t.list.moveCursor(t.view.Theme, by, len(rows), func(i int) theme.ID { return rows[i].id() })
}

func (t *settingsTab) layout(gtx layout.Context) layout.Dimensions {
	rows := settingRows(t.view.model.Settings())
	return t.list.layout(gtx, t.view.Theme, len(rows), func(gtx layout.Context, i int) layout.Dimensions {
		if rows[i].heading {
			return layout.Inset{Top: 10 * unit.Dp(min(i, 1)), Bottom: 6}.Layout(gtx, t.view.heading(rows[i].name))
		}
		card := t.view.Theme.CardBox()
		card.FlatTop, card.FlatBottom = !rows[i-1].heading, i+1 < len(rows) && !rows[i+1].heading
		card.Padding = theme.Pad(6, 12)
		return t.row(rows[i], card)(gtx)
	})
}

// row is one setting. Pressing it takes the next choice.
func (t *settingsTab) row(row setting, card theme.Box) layout.Widget {
	th := t.view.Theme
	current := slices.IndexFunc(row.choices, func(c choice) bool { return c.chosen })
	control := theme.Control{ID: row.id(), Box: card, OnClick: func() {
		t.list.cursor = row.id()
		th.FocusEditor(&t.excluded)
	}}
	if len(row.choices) > 0 {
		control.OnClick = func() { t.choose(row.choices[(current+1)%len(row.choices)]) }
	}
	label := theme.Column(0, th.Label(theme.Body, th.Text, row.name), th.Label(theme.Caption, th.Muted, row.hint))
	return t.list.row(th, control, func(bool) layout.Widget {
		switch {
		case row.isSwitch:
			return theme.Sized(0, 28, theme.Spread(12, label, th.Switch(current == 1)))
		case len(row.choices) == 0:
			return theme.Column(6, label, t.excludedField)
		}
		var segments []theme.Segment
		for _, choice := range row.choices {
			id := theme.ID{Name: choice.name, Item: row.name}
			segments = append(segments, theme.Segment{ID: id, Selected: choice.chosen, OnClick: func() { t.choose(choice) }})
		}
		return theme.Spread(12, label, th.Choices(segments...))
	})
}

func (t *settingsTab) choose(chosen choice) { t.view.act(state.ChangeSetting{Change: chosen.change()}) }

func (t *settingsTab) excludedField(gtx layout.Context) layout.Dimensions {
	if saved := strings.Join(t.view.model.Settings().ExcludedProjects, ", "); saved != t.shown {
		t.shown = saved
		t.excluded.SetText(saved)
		t.excluded.SetCaret(t.excluded.Len(), t.excluded.Len())
	}
	if t.view.entered(gtx, &t.excluded) {
		projects := []string{}
		for project := range strings.SplitSeq(t.excluded.Text(), ",") {
			if project = strings.TrimSpace(project); project != "" {
				projects = append(projects, project)
			}
		}
		t.view.Theme.Later(func() { t.view.act(state.ChangeSetting{Change: settings.Set("excluded_projects", projects)}) })
	}
	return t.view.Theme.Field(&t.excluded, "No project is excluded")(gtx)
}
