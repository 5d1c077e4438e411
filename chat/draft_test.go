package chat_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"agentik/chat"
	"agentik/internal/loginenv"
	"agentik/monitor"
)

func TestQueuedMessagesSurviveARestart(t *testing.T) {
	r := newRig(t)
	id := r.prompt("hello")
	key := r.ends(id, chat.Idle).Key
	r.check(r.Send(id, text("say busy; wait")))
	r.awaitText(id, "assistant: busy")
	r.check(r.Send(id, text("queued")))
	r.SetDraft(key, text("typed"))
	r.restart()
	equal(t, r.Draft(key).Text, "queued\n\ntyped")
	r.check(filepath.Walk(r.options.Dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAFailedFirstTurnLeavesItsDraftWhereItCanBeFound(t *testing.T) {
	r := newRig(t)
	r.fails(r.prompt("error bad key"), "bad key")
	r.restart()
	equal(t, r.Draft(chat.NewChatDraft).Text, "error bad key")
}

func TestAnotherSendersMessageLeavesTheDraft(t *testing.T) {
	r := newRig(t)
	r.SetDraft(chat.NewChatDraft, text("half a thought"))
	r.prompt("a delegated task")
	equal(t, r.Draft(chat.NewChatDraft).Text, "half a thought")
	r.prompt("half a thought")
	equal(t, r.Draft(chat.NewChatDraft).Empty(), true)
}

func TestUnreadableStateIsNeverOverwritten(t *testing.T) {
	for content, warning := range map[string]string{`{"version":2}`: "newer Agentik", `{"version":1,"dra`: "damaged"} {
		t.Run(warning, func(t *testing.T) {
			r := newRig(t)
			path := r.write("state/drafts.json", content)
			r.SetDraft(chat.NewChatDraft, text("hello"))
			r.stop()
			r.contains(r.State().Warning, warning)
			kept, _ := os.ReadFile(path)
			equal(t, string(kept), content)
		})
	}
}

func TestDraftsOfVersion1Open(t *testing.T) {
	r := newRig(t)
	r.write("state/drafts.json", `{"version":1,"drafts":[{"text":"hello","attachments":[{"path":"/a.png","size":3}]}]}`)
	equal(t, fmt.Sprint(r.Draft(chat.NewChatDraft)), "{hello [{/a.png 3}] false}")
}

func (r *rig) attach(message chat.Message, paths ...string) (chat.Message, error) {
	var err error
	for _, path := range paths {
		if message, err = message.Attach(path); err != nil {
			break
		}
	}
	return message, err
}

func (r *rig) sized(name string, size int64) string {
	path := r.write(name, "")
	r.check(os.Truncate(path, size))
	return path
}

func TestAttachmentLimits(t *testing.T) {
	r := newRig(t)
	pipe := filepath.Join(r.home, "pipe")
	r.check(syscall.Mkfifo(pipe, 0o600))
	var nine []string
	for i := range 9 {
		nine = append(nine, r.sized(fmt.Sprint(i), 1))
	}
	for cause, paths := range map[string][]string{
		"not a regular file": {pipe},
		"no such file":       {filepath.Join(r.home, "missing")},
		"limit of 16 MiB":    {r.sized("large", 16<<20+1)},
		"32 MiB in all":      {r.sized("a", 16<<20), r.sized("b", 16<<20), nine[0]},
		"at most 8 files":    nine,
	} {
		message, err := r.attach(chat.Message{}, paths...)
		r.contains(fmt.Sprint(err), cause)
		equal(t, len(message.Attachments), len(paths)-1)
	}
}

const png = "\x89PNG\r\n\x1a\n"

func TestAttachmentsGoAsNegotiated(t *testing.T) {
	r := newRig(t)
	message, err := r.attach(text("blocks"), r.write("shot", png), r.write("notes.md", "héllo"), r.sized("core", 16<<20))
	r.check(err)
	equal(t, r.ends(r.begin(chat.Start{Message: message}), chat.Idle).Row.Reply, `["text","image","resource","resource_link"]`)
	r.check(os.Remove(message.Attachments[1].Path))
	r.fails(r.begin(chat.Start{Message: message}), "notes.md: no such file")
}

func TestAnImageIsNeverDropped(t *testing.T) {
	r := newRig(t, "-bare")
	message, err := r.attach(text("blocks"), r.write("notes.md", "hello"), r.write("shot.png", png))
	r.check(err)
	id := r.begin(chat.Start{Message: message})
	draft := r.Draft(r.fails(id, "takes no images: remove shot.png").DraftKey())
	equal(t, fmt.Sprint(draft), fmt.Sprint(message))
	r.check(r.Send(id, draft.Detach(draft.Attachments[1].Path)))
	equal(t, r.ends(id, chat.Idle).Row.Reply, `["text","resource_link"]`)
}

func TestWhatIsTypedDuringALaunchStaysWithItsChat(t *testing.T) {
	r := newRig(t)
	launch, env := make(chan struct{}), r.options.Env
	r.options.Env = func() loginenv.Env {
		<-launch
		return env()
	}
	r.restart()
	id := r.prompt("hello")
	r.SetDraft(r.chat(id).DraftKey(), text("and also"))
	close(launch)
	equal(t, r.Draft(r.ends(id, chat.Idle).Key).Text, "and also")
	equal(t, r.Draft(chat.NewChatDraft).Empty(), true)
}

func TestAViewThatHasNotSeenTheSessionsNameKeepsItsDraft(t *testing.T) {
	r := newRig(t)
	id := r.prompt("hello")
	named := r.ends(id, chat.Idle).DraftKey()
	unnamed := monitor.Key{Harness: named.Harness, ID: string(id)}
	r.SetDraft(named, text("aft"))
	equal(t, r.Draft(unnamed).Text, "aft")
	r.SetDraft(unnamed, text("after"))
	equal(t, r.Draft(named).Text, "after")
}

func TestADelegatedTaskNeitherTakesNorBecomesADraft(t *testing.T) {
	r := newRig(t, "-start", "hang")
	r.SetDraft(chat.NewChatDraft, text("Fix"))
	bind := func(monitor.Key) error { return nil }
	r.Close(r.begin(chat.Start{Harness: "scripted", Message: text("Fix the cart"), BeforePrompt: bind}))
	equal(t, r.Draft(chat.NewChatDraft).Text, "Fix")
}
