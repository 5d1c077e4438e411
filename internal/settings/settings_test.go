package settings

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func mustParse(t *testing.T, text string) Settings {
	t.Helper()
	parsed, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return parsed
}

func TestAbsentFileMeansDefaults(t *testing.T) {
	loaded, err := Load(filepath.Join(t.TempDir(), "config.toml"))
	if diff := cmp.Diff(Default(), loaded); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
}

func TestSpellingsOfOneFileAgree(t *testing.T) {
	clean := "sort = \"attention\"\nexcluded_projects = [\"a\", \"~/b\"]\n[pill]\nanchor = \"top_left\"\nmargin = [4, 4]\n"
	want := mustParse(t, clean)
	if want.Sort != SortAttention || want.ExcludedProjects[1] != filepath.Join(xdg.Home, "b") || want.Pill.Layer != LayerTop {
		t.Fatalf("read %+v", want)
	}
	for name, text := range map[string]string{
		"BOM":    "\uFEFF" + clean,
		"CRLF":   strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		"commas": strings.Replace(clean, `["a", "~/b"]`, `" a, ~/b/ ,"`, 1),
		"case":   strings.NewReplacer("sort", "Sort", "attention", "Attention", "top_left", "Top-Left").Replace(clean),
		"margin": strings.Replace(clean, "[4, 4]", "4", 1),
	} {
		if diff := cmp.Diff(want, mustParse(t, text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMistakesNameLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"\nshow_tasks = true":                 "line 2: show_tasks: unknown key; did you mean show_task?",
		"[pill]\nancor = 'top'":               "line 2: pill.ancor: unknown key; did you mean pill.anchor?",
		"[pill]\nnotify = true":               "line 2: pill.notify: unknown key; did you mean notify, above the first table?",
		"[pil]\nanchor = 'top'":               "line 1: pil: unknown key; did you mean pill?",
		"[harness.omp]\nhom = 'x'":            "line 2: harness.omp.hom: unknown key; did you mean harness.name.home?",
		"chat = 'yes'":                        "line 1: chat: must be true or false",
		"notify_cooldown = -1":                "line 1: notify_cooldown: ",
		"\n\nsort = 'age'":                    `line 3: sort: "age" is not one of ["running_time" "attention"]`,
		"[pill]\nanchor = top":                "line 2: pill.anchor: ",
		"[theme]\naccent = 'blue'":            `line 2: theme.accent: "blue" is not a colour`,
		"[desktop]\n\nwidth = 10":             "line 3: desktop.width: 10 is not between",
		"[harness.x]\ncommand = 'x --flag'":   "line 2: harness.x.command: must be a list",
		"chat = true\nchat = false":           "line 2: chat: ",
		"\n[harness.claude-code]\nhome = 'x'": "line 2: harness.claude-code: a new harness needs a command; did you mean harness.claude?",
		"excluded_projects = '$HOME/diary'":   `line 1: excluded_projects: "$HOME/diary" is not expanded`,
		"excluded_projects = ['~/work/*']":    `line 1: excluded_projects: "~/work/*" is not expanded`,
		"[[remote]]\n":                        "line 1: remote: every [[remote]] needs a host",
	} {
		_, err := Parse([]byte(text))
		var mistake *Mistake
		if !errors.As(err, &mistake) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want %s", text, err, want)
		}
	}
}

func TestEditChangesOneValue(t *testing.T) {
	for _, test := range []struct {
		before string
		change Change
		after  string
	}{
		{"", Set("chat", false), "chat = false\n"},
		{"# mine\nchat   =  true # why\n", Set("chat", false), "# mine\nchat   =  false # why\n"},
		{"\uFEFFchat = true\r\n[pill]\r\n", Set("notify", true), "\uFEFFchat = true\r\nnotify = true\r\n[pill]\r\n"},
		{"[pill]\nmargin = 2", Set("notify", true), "notify = true\n[pill]\nmargin = 2\n"},
		{"chat = true", Set("theme.mode", ModeDark), "chat = true\n\n[theme]\nmode = 'dark'\n"},
		{"theme.font = 'A'\n", Set("theme.mode", ModeDark), "theme.font = 'A'\ntheme.mode = 'dark'\n"},
		{"excluded_projects = [\n 'a',\n] # x\n", Set("excluded_projects", []string{"b"}), "excluded_projects = ['b'] # x\n"},
		{"  reduce_motion = true\nchat = true\n", Unset("reduce_motion"), "chat = true\n"},
		{"reduce_motion = true # eyes\n", Unset("reduce_motion"), "# eyes\n"},
	} {
		path := filepath.Join(t.TempDir(), "config.toml")
		if err := os.WriteFile(path, []byte(test.before), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Edit(path, test.change); err != nil {
			t.Errorf("%q: %v", test.before, err)
		}
		if after, _ := os.ReadFile(path); string(after) != test.after {
			t.Errorf("%q became %q, want %q", test.before, after, test.after)
		}
	}
}

func TestEditKeepsSymlinksAndRefusesReadOnlyFiles(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "real.toml"), filepath.Join(t.TempDir(), "config.toml")
	if err := errors.Join(os.WriteFile(target, nil, 0o640), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	if edited, err := Edit(link, Set("notify", true)); err != nil || !edited.Notify {
		t.Fatal(edited, err)
	}
	info, _ := os.Stat(target)
	if to, _ := os.Readlink(link); to != target || info.Mode() != 0o640 {
		t.Fatalf("link leads to %q, mode %v", to, info.Mode())
	}
	if err := os.Chmod(target, 0o444); err != nil {
		t.Fatal(err)
	}
	if _, err := Edit(link, Set("notify", false)); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Fatalf("editing a read-only file: %v", err)
	}
	if loaded, _ := Load(link); !loaded.Notify {
		t.Fatal("the read-only file changed")
	}
}

func TestEditsKeepEveryComment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []byte("# one\nchat = true # two\n\n[theme] # three\n# four\n[pill]\nmargin = 3")
		want, _ := Parse(text)
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			on, font := rapid.Bool().Draw(t, "on"), rapid.String().Draw(t, "font")
			var change Change
			switch rapid.IntRange(0, 4).Draw(t, "kind") {
			case 0:
				change, want.Chat = Set("chat", on), on
			case 1:
				change, want.Chat = Unset("chat"), true
			case 2:
				change, want.Theme.Font = Set("theme.font", font), font
			case 3:
				change, want.Panel.NearClick = Set("panel.near_click", on), on
			case 4:
				change, want.Privacy = Set("privacy", on), on
			}
			text, _ = change.apply(text)
		}
		got, err := Parse(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%q: %v %s", text, err, diff)
		}
		for _, comment := range []string{"# one", "# two", "# three", "# four"} {
			if !strings.Contains(string(text), comment) {
				t.Fatalf("%q lost %s", text, comment)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("sort = 'attention'\n[pill]\nmargin = [1, 2]\n[[remote]]\nhost = 'a'\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if parsed, err := Parse(text); err != nil && !cmp.Equal(parsed, Default()) {
			t.Fatalf("a failed parse returned %+v", parsed)
		}
		_, _ = Set("theme.mode", ModeDark).apply(text)
	})
}

func TestLastGoodSettingsSurviveARestart(t *testing.T) {
	path, kept := filepath.Join(t.TempDir(), "config.toml"), filepath.Join(t.TempDir(), "state", "kept.toml")
	for _, text := range []string{"privacy = true", "privacy = tru"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _ = LoadAndKeep(path, kept)
	}
	if loaded, err := LoadOrLastGood(path, kept); err == nil || !loaded.Privacy {
		t.Fatalf("privacy is %v, error %v", loaded.Privacy, err)
	}
}

func TestAMistakeInAFirstFileShowsNothingThatItHides(t *testing.T) {
	hiding := "privacy = true\nexcluded_projects = [\n 'diary',\n '~/client',\n]\n"
	for _, text := range []string{
		hiding + "srot = 'attention'", "sort = attention\n" + hiding, hiding + "sort = attention", "[pill]\n" + hiding,
		"\uFEFFPrivacy = true\r\nchat = 'no'\r\nexcluded_projects = 'diary, ~/client, ~/work/*'",
	} {
		path := filepath.Join(t.TempDir(), "config.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		loaded, err := LoadOrLastGood(path, path+".never")
		if want := (Projects{"diary", filepath.Join(xdg.Home, "client")}); err == nil || !loaded.Privacy || !cmp.Equal(loaded.ExcludedProjects, want) {
			t.Errorf("%q: privacy %v, excluded %q, error %v", text, loaded.Privacy, loaded.ExcludedProjects, err)
		}
	}
}
