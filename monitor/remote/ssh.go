package remote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const homeMark = "agentik-home="

// script runs at the far end. It holds no quote, backslash or line end that would make the user's
// shell there matter. A watcher whose link has gone would notice only at its next write, so a
// reader of the link's input ends it.
const script = `PATH="$PATH:$HOME/.local/bin:$HOME/go/bin"; export PATH ` + LocalOnlyVariable + `=1; ` +
	`echo "` + homeMark + `$HOME"; exec 3<&0; (read -r line <&3; kill $$) >/dev/null 2>&1 & exec "$@" 3<&-`

var sshOptions = []string{
	"-T", "-a", "-x",
	"-o", "BatchMode=yes",
	"-o", "ConnectTimeout=10",
	// Without these a dead link would look like quiet agents.
	"-o", "ServerAliveInterval=10", "-o", "ServerAliveCountMax=2",
	// What the user's configuration sets up for their own logins is not for this one.
	"-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none", "-o", "PermitLocalCommand=no", "-o", "ControlMaster=no",
}

func sshArgs(host string, command []string) ([]string, error) {
	// ssh may hand the name to a shell, in a ProxyCommand or a Match exec.
	notInName := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-@:/[]%+", r)
	}
	if host == "" || strings.HasPrefix(host, "-") || strings.Contains(host, "@-") || strings.ContainsFunc(host, notInName) {
		return nil, fmt.Errorf("%q is not a host: give a name, user@name or an alias from your ssh configuration", host)
	}
	words := slices.Clone(programOr(command))
	if below, inHome := strings.CutPrefix(words[0], "~/"); inHome {
		words[0] = "./" + below // ssh starts in the home folder
	}
	if !slices.Contains(words, "--watch") {
		words = append(words, "sessions", "--watch", "--json")
	}
	line := "exec sh -c " + quote(script) + " sh"
	for _, word := range words {
		line += " " + quote(word)
	}
	return slices.Concat(sshOptions, []string{"--", host, line}), nil
}

func programOr(command []string) []string {
	if len(command) == 0 {
		return []string{"agentik"}
	}
	return command
}

// quote makes one word for sh and for fish, in which a backslash counts even between quotes.
func quote(word string) string {
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(word) + "'"
}

// explain says why ssh ended.
func explain(status int, complaint string, command []string) error {
	const notFound, sshFailed = 127, 255
	program := programOr(command)[0]
	switch {
	case status == notFound:
		return fmt.Errorf("%s is not installed there: it was looked for on PATH, in ~/.local/bin and in ~/go/bin", program)
	case status == sshFailed || status <= 0:
		return fmt.Errorf("the link is down: %s", cmp.Or(complaint, "the connection closed"))
	case strings.Contains(complaint, "unknown flag") || strings.Contains(complaint, "unknown command"):
		return fmt.Errorf("the Agentik there is incompatible: %s", complaint)
	default:
		return fmt.Errorf("%s ended there with status %d: %s", program, status, complaint)
	}
}
