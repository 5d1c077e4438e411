package shell

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"agentik/internal/launch"
	"agentik/monitor"
	"agentik/shell/markdown"
	"agentik/shell/state"
)

// act carries out what the user asked for in a window.
func (a *app) act(action state.Action, from *window) {
	var err error
	switch action := action.(type) {
	case state.LoadPage:
		a.loadPage(action)
		return // nothing has changed yet
	case state.Inquire:
		a.inquire(action)
		return
	case state.ClickPill:
		err = a.clickPill(from.surface.Output())
	case state.ClosePanel:
		a.closePanel()
	case state.Copy:
		a.display.Copy(action.Text)
	case state.OpenProject:
		err = a.openProject(&action.Session)
	case state.FocusTerminal:
		a.focusTerminal(action.Session)
	case state.OpenTerminal:
		err = a.openTerminal(action.Session)
	case state.OpenNote:
		err = a.openNote(action.Session)
	case state.Archive:
		a.archive(action.Session)
	case state.OpenLink:
		err = a.openLink(action.URL)
	case state.ChangeSetting:
		a.changeSetting(action.Change)
	case state.ChatAction:
		err = a.actInChat(action, from)
	default:
		a.notifier.Send(a.model.Apply(action, time.Now()))
	}
	a.report(err)
	a.redraw()
}

func (a *app) clickPill(output string) error {
	now := time.Now()
	place := state.Place{Tab: state.TabSessions}
	if expanded := a.model.Expanded(now); expanded != nil {
		place = state.Place{Tab: state.TabAttention, Session: expanded.Key()}
		a.model.Collapse(now)
	} else if a.windows.panel != nil {
		a.closePanel()
		return nil
	}
	return a.openPanel(place, output)
}

// showSession opens the panel on a session, as a click on its notification does.
func (a *app) showSession(session monitor.Key) {
	a.report(a.openPanel(state.Place{Tab: state.TabAttention, Page: state.PageSession, Session: session}, ""))
}

func (a *app) openProject(session *monitor.Session) error {
	// A journal could name a program or a launcher, which xdg-open would run.
	if info, err := os.Stat(session.Cwd); session.Host != "" || err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder on this machine", session.Cwd)
	}
	return a.openOutside(session.Cwd)
}

func (a *app) openLink(address string) error {
	if !markdown.IsWebAddress(address) {
		return fmt.Errorf("only http and https links are opened, and this is %s", address)
	}
	return a.openOutside(address)
}

// openOutside hands a folder or an address to the desktop. The panel closes, or it would keep the keyboard.
func (a *app) openOutside(target string) error {
	if _, err := launch.Detached(exec.Command("xdg-open", target)); err != nil {
		return fmt.Errorf("cannot open it; is xdg-utils installed? %w", err)
	}
	a.closePanel()
	return nil
}

// report tells the user why an action failed.
func (a *app) report(err error) {
	if err == nil {
		return
	}
	a.log(err)
	for view := range a.windows.panelViews() {
		view.Report(err)
	}
	a.redrawPanels()
}
