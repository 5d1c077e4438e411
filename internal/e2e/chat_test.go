package e2e

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentik/monitor"
)

// scripted sets the scripted agent up as a harness, and as the one that tasks go to.
func scripted(d *Desk) {
	d.Configure("[notes]\nharness = 'scripted'\n[harness.scripted]\ncommand = ['" + filepath.Join(bin, "scriptedagent") + "']\n")
}

func (d *Desk) waitChat(what string, holds func(monitor.Session) bool) {
	d.t.Helper()
	d.Wait(what, func() bool {
		rows := 0
		for _, session := range d.Sessions().Sessions {
			if session.Harness == "scripted" && holds(session) {
				rows++
			}
		}
		return rows == 1
	})
}

func (d *Desk) read(path string) string {
	text, _ := os.ReadFile(path) // it may not be there yet
	return string(text)
}

func (d *Desk) waitDraft(text string) {
	d.t.Helper()
	d.Wait("a saved draft with "+text, func() bool {
		files, _ := filepath.Glob(filepath.Join(d.Stage.Home, ".local/state/agentik/chat/drafts.json"))
		return len(files) > 0 && strings.Contains(d.read(files[0]), text)
	})
}

// allow clicks the one primary button above the composer, once it is armed.
func (d *Desk) allow() {
	d.t.Helper()
	var button image.Rectangle
	d.Wait("the permission's button", func() bool {
		card := d.Find(image.Rect(400, 250, 430, 600), Dark.Blocked)
		button = d.Find(image.Rect(420, card.Max.Y-50, 640, card.Max.Y), Dark.Accent)
		return button.Dy() > 25
	})
	d.ClickIn(button)
}

func startChat(t *testing.T) *Desk {
	d := NewDesk(t, bin)
	scripted(d)
	d.Agent(monitor.Claude, "shop") // its folder is offered as the project
	d.Start()
	d.Wait("the session", func() bool { return len(d.Sessions().Sessions) == 1 })
	d.Do("panel-open", "chat")
	d.WaitPanel()
	return d
}

func TestTypeAPromptClickAPermissionAndReadTheReply(t *testing.T) {
	d := startChat(t)
	d.Type("run make ")
	d.InputMethod().Commit("安装")
	d.waitDraft("安装")
	d.Key("Return")
	d.waitChat("the request", func(s monitor.Session) bool { return s.State == monitor.Blocked })
	d.allow()
	d.waitChat("the reply", func(s monitor.Session) bool { return s.State == monitor.Waiting && s.Reply == "Ran: make 安装" })

	d.Type("sleep 300ms; say later")
	d.Key("Return")
	d.waitChat("the second prompt", func(s monitor.Session) bool { return strings.HasPrefix(s.Prompt, "sleep") })
	d.Do("panel-close")
	d.waitChat("a turn that ends with the panel closed", func(s monitor.Session) bool { return s.Reply == "later" })
}

func TestAttachmentsAreSentOnlyBySend(t *testing.T) {
	d := startChat(t)
	chosen := d.Write("a b.txt", "hello")
	t.Cleanup(func() { os.Remove(filepath.Join(bin, "zenity")) })
	d.Check(os.WriteFile(filepath.Join(bin, "zenity"), []byte("#!/bin/sh\nprintf '%s\\n' '"+chosen+"'\n"), 0o755))
	d.Type("blocks")
	for file, keys := range [][]string{{"Tab", "Return"}, {"Tab", "Tab", "Return"}} {
		d.Key(keys...)
		d.waitDraft([]string{"a b.txt", ".png"}[file])
		d.WaitFor("the composer to have the keyboard again", image.Rect(410, 100, 416, 600), Dark.Accent)
	}
	if len(d.Sessions().Sessions) != 1 {
		t.Fatal("something was sent")
	}
	d.Key("Return")
	d.waitChat("the blocks", func(s monitor.Session) bool {
		return strings.Contains(s.Reply, "resource") && strings.Contains(s.Reply, "image")
	})
}

func TestADelegatedTaskIsFollowedInItsNote(t *testing.T) {
	d := NewDesk(t, bin)
	scripted(d)
	note := d.Write("today.md", "# Plan\n- TODO run make\n")
	d.Start()
	d.Do("delegate", "today.md:2")
	d.Wait("NEEDOK", func() bool { return strings.HasPrefix(d.read(note), "# Plan\n- NEEDOK run make\n\t- 🔗 [") })
	_, link, _ := strings.Cut(d.read(note), "](")
	address, _, _ := strings.Cut(link, ")")
	d.Do("open", address)
	d.Wait("the session's page", func() bool { return d.Find(BelowPill, Dark.Panel).Dy() > 600 })
	d.ClickIn(d.WaitFor("Open chat", image.Rect(700, 630, 880, 680), Dark.Accent))
	d.allow()
	d.Wait("the record", func() bool {
		return strings.Contains(d.read(note), "- TOREVIEW run make\n") && strings.Contains(d.read(note), "\t- 💬 Ran: make\n\t- ⏱ ")
	})

	d.Write("today.md", d.read(note)+"- say hello #tag\n")
	if reply := d.Do("delegate", "--wait", "today.md:6"); reply != "hello #tag\n" || !strings.Contains(d.read(note), `💬 hello \#tag`) {
		t.Fatalf("reply %q, note %s", reply, d.read(note))
	}
}

func TestWithoutThePillDelegateStaysInTheForeground(t *testing.T) {
	d := NewTerminal(t, bin)
	scripted(d)
	note := d.Write("today.md", "- say hi\n- error no luck\n- say no\n")
	if said, err := d.Agentik("delegate", "--mode", "bypassPermissions", "today.md:3").CombinedOutput(); err == nil || strings.Contains(d.read(note), "🔗") {
		t.Fatalf("an approving mode was taken: %s", said)
	}
	if d.Agentik("delegate", "today.md:2").Run() == nil || d.Do("delegate", "today.md:1") != "hi\n" {
		t.Fatal(d.read(note))
	}
	for _, want := range []string{"- TOREVIEW say hi\n", "💬 hi\n", "- ERRORED error no luck\n"} {
		if !strings.Contains(d.read(note), want) {
			t.Errorf("no %q in %s", want, d.read(note))
		}
	}
}

func TestANotesPathIsResolvedAsTheShellWould(t *testing.T) {
	d := NewTerminal(t, bin)
	scripted(d)
	d.Write("vault/projects/shop.md", "")
	note, namesake := d.Write("vault/today.md", "- say hi\n"), d.Write("today.md", "- say other\n")
	command := d.Agentik("delegate", "../today.md:1")
	command.Dir = filepath.Join(d.Stage.Home, "projects")
	command.Env = append(command.Env, "PWD="+command.Dir)
	d.Check(os.Symlink("vault/projects", command.Dir))
	d.Check(command.Run())
	if !strings.Contains(d.read(note), "💬 hi") || d.read(namesake) != "- say other\n" {
		t.Fatal(d.read(note), d.read(namesake))
	}
}
