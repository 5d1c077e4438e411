package panel

import (
	"cmp"
	"path/filepath"
	"slices"

	"gioui.org/layout"

	"agentik/chat"
	"agentik/internal/paths"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

func (v *View) pickHarness() {
	v.openPicker(&picker{
		title: "Agent",
		pick: func(name string) {
			v.model.NewChat = chat.Start{Harness: monitor.Harness(name), Cwd: v.model.NewChat.Cwd}
		},
		entries: func() []pickerEntry {
			var installed, missing []pickerEntry
			for _, harness := range v.model.Chats().Harnesses {
				entry := pickerEntry{value: string(harness.Name), name: harness.Name.Name(), detail: harness.Hint}
				entry.current, entry.disabled = harness.Name == v.model.NewChatOrDefaults().Harness, !harness.Installed
				if entry.disabled {
					entry.buttons = v.Theme.Chip(v.Theme.Muted, "Not installed")
					missing = append(missing, entry)
				} else {
					installed = append(installed, entry)
				}
			}
			return append(installed, missing...)
		},
	})
}

func (v *View) pickFolder() {
	entry := func(folder string) pickerEntry {
		return pickerEntry{value: folder, name: filepath.Base(folder), detail: folder, current: folder == v.model.NewChatOrDefaults().Cwd}
	}
	v.openPicker(&picker{
		title:  "Project",
		advice: "Type a folder's full path, such as ~/src/shop.",
		pick:   func(folder string) { v.model.NewChat.Cwd = folder },
		typed: func(text string) (pickerEntry, bool) {
			folder := filepath.Clean(paths.Expand(text))
			return entry(folder), filepath.IsAbs(folder)
		},
		entries: func() (entries []pickerEntry) {
			for _, folder := range v.model.Folders() {
				entries = append(entries, entry(folder))
			}
			return entries
		},
	})
}

// tuning is a model or an effort, as a chat or the form for one has it.
type tuning struct {
	name    string
	harness monitor.Harness
	offered chat.Picker
	pick    func(id string)
}

const modelTuning, effortTuning = "Model", "Effort"

// tuningChooser is nil where the harness offers no such choice. A new chat can always name a model.
func (v *View) tuningChooser(t tuning, newChat bool) layout.Widget {
	if len(t.offered.Choices) == 0 && (!newChat || t.name != modelTuning) {
		return nil
	}
	page := &picker{title: t.name, pick: t.pick, entries: func() []pickerEntry { return v.tuningEntries(t) }}
	if newChat && len(t.offered.Choices) == 0 {
		page.typed = func(text string) (pickerEntry, bool) { return pickerEntry{value: text, name: text}, true }
		page.entries = func() []pickerEntry {
			const why = "Its models are listed after its first chat."
			return []pickerEntry{{name: "The agent's default", detail: why, current: t.offered.Current == ""}}
		}
	}
	label := cmp.Or(t.offered.Chosen().Label(), t.offered.Current, t.name)
	return v.chooser(t.name, label, func() { v.openPicker(page) })
}

// tuningEntries lists favourites first.
func (v *View) tuningEntries(t tuning) []pickerEntry {
	harness, _ := v.model.Chats().Harness(t.harness)
	var favourites, others []pickerEntry
	for _, choice := range t.offered.Choices {
		entry := pickerEntry{value: choice.ID, name: choice.Label(), detail: choice.Description, current: choice.ID == t.offered.Current}
		entry.buttons = v.preferenceButtons(t, harness.Preferences, choice)
		if t.name == modelTuning && slices.Contains(harness.Favourites, choice.ID) {
			favourites = append(favourites, entry)
		} else {
			others = append(others, entry)
		}
	}
	return append(favourites, others...)
}

func (v *View) preferenceButtons(t tuning, preferences chat.Preferences, choice chat.Choice) layout.Widget {
	th := v.Theme
	save := func() { v.act(state.SetChatPreferences{Harness: t.harness, Preferences: preferences}) }
	usual := &preferences.DefaultEffort
	if t.name == modelTuning {
		usual = &preferences.DefaultModel
	}
	name, ink, next := "Make default", th.Muted, choice.ID
	if *usual == choice.ID {
		name, ink, next = "Default", th.Accent, ""
	}
	makeDefault := th.TextButton(theme.ID{Name: name, Item: choice.ID}, nil, ink, func() {
		*usual = next
		save()
	})
	at := slices.Index(preferences.Favourites, choice.ID)
	icon, ink, favourites := theme.IconNoStar, th.Muted, append(slices.Clone(preferences.Favourites), choice.ID)
	if at >= 0 {
		icon, ink, favourites = theme.IconStar, th.Waiting, slices.Delete(slices.Clone(preferences.Favourites), at, at+1)
	}
	star := th.IconButton(theme.ID{Name: "Favourite", Item: choice.ID}, icon, 24, ink, func() {
		preferences.Favourites = favourites
		save()
	})
	return theme.Row(0, makeDefault, theme.If(t.name == modelTuning, star))
}
