package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"agentik/monitor"
	"agentik/shell/portal"
)

// attach adds to a draft the files that get returns. Meanwhile the panel is hidden: it would lie
// over a dialog and keep its keyboard, and be in a screenshot.
func (a *app) attach(draft monitor.Key, from *window, get func(context.Context) ([]string, error)) {
	hidden, output := from == a.windows.panel, from.surface.Output()
	if hidden {
		a.closePanel()
	}
	finish := func(paths []string, err error) {
		if hidden && a.windows.panel == nil {
			a.mapPanel(from, output)
			from.panel.Refocus()
		}
		for _, path := range paths {
			attached, refusal := a.model.Drafts.Draft(draft).Attach(path)
			if err = errors.Join(err, refusal); refusal == nil {
				a.model.Drafts.SetDraft(draft, attached)
			}
		}
		a.report(err)
		a.redrawPanels()
	}
	a.display.Sync(func() {
		a.spawn(func(ctx context.Context) {
			paths, err := get(ctx)
			a.post(ctx, func() { finish(paths, err) })
		})
	})
}

// chooseFiles returns no paths and no error if the user cancels.
func chooseFiles(ctx context.Context) ([]string, error) {
	const title = "Attach files"
	if paths, err := portal.ChooseFiles(ctx, title); !errors.Is(err, portal.ErrUnavailable) {
		return paths, err
	}
	for _, argv := range [][]string{
		{"zenity", "--file-selection", "--multiple", "--separator=\n", "--title=" + title},
		{"kdialog", "--title", title, "--getopenfilename", ".", "--multiple", "--separate-output"},
	} {
		chosen, err := exec.CommandContext(ctx, argv[0], argv[1:]...).Output()
		var exit *exec.ExitError
		switch {
		case errors.Is(err, exec.ErrNotFound):
		case errors.As(err, &exit) && exit.ExitCode() == 1: // cancelled
			return nil, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", argv[0], err)
		default:
			return strings.FieldsFunc(string(chosen), func(r rune) bool { return r == '\n' }), nil
		}
	}
	return nil, errors.New("no file chooser was found: install a desktop portal that has one, zenity or kdialog")
}

func (a *app) takeScreenshot(ctx context.Context) ([]string, error) {
	path, err := a.chats.engine.NewScreenshotPath()
	if err != nil {
		return nil, err
	}
	const fadeOut, deadline = 300 * time.Millisecond, 30 * time.Second // Hyprland fades layers out, and may ask the user
	time.Sleep(fadeOut)
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	picture, err := exec.CommandContext(ctx, "grim", "-t", "png", "-").Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return nil, fmt.Errorf("grim could not take a screenshot: %s", exit.Stderr)
	}
	if err == nil {
		err = os.WriteFile(path, picture, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("screenshot: %w", err)
	}
	return []string{path}, nil
}
