package loginenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// LookPath finds a program in this environment's PATH. A name with a slash is checked as it is.
// Agentik's own "agentik-" programs are first sought beside the running one.
// When there is none, the error wraps exec.ErrNotFound.
func (e Env) LookPath(program string) (string, error) {
	if strings.Contains(program, "/") {
		return exec.LookPath(program)
	}
	folders := filepath.SplitList(e.Value("PATH"))
	if self, err := os.Executable(); err == nil && strings.HasPrefix(program, "agentik-") {
		folders = slices.Insert(folders, 0, filepath.Dir(self))
	}
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

// installFolders lists the folders, of those that exist, where installers put a user's programs.
func installFolders(env map[string]string) []string {
	home := env["HOME"]
	if home == "" {
		return nil
	}
	data := cmp.Or(env["XDG_DATA_HOME"], filepath.Join(home, ".local/share"))
	folders := []string{
		filepath.Join(home, ".local/bin"),
		filepath.Join(cmp.Or(env["BUN_INSTALL"], filepath.Join(home, ".bun")), "bin"),
		filepath.Join(cmp.Or(env["NPM_CONFIG_PREFIX"], filepath.Join(home, ".npm-global")), "bin"),
		filepath.Join(cmp.Or(env["MISE_DATA_DIR"], filepath.Join(data, "mise")), "shims"),
		cmp.Or(env["PNPM_HOME"], filepath.Join(data, "pnpm")),
		filepath.Join(home, ".volta/bin"),
		filepath.Join(home, ".opencode/bin"),
		filepath.Join(home, ".cargo/bin"),
		filepath.Join(home, "go/bin"),
	}
	// Under nvm, npm installs beside each version of Node. The pattern is well formed.
	nodes, _ := filepath.Glob(filepath.Join(cmp.Or(env["NVM_DIR"], filepath.Join(home, ".nvm")), "versions/node/*/bin"))
	slices.Reverse(nodes)
	return slices.DeleteFunc(append(folders, nodes...), func(folder string) bool {
		_, err := os.Stat(folder)
		return err != nil
	})
}

// putInFront returns the start of own, up to the first folder that is the system's or that login has.
// Someone chose those to shadow other programs, and Debian's profile resets PATH.
func putInFront(own, login string) string {
	var chosen []string
	for _, folder := range filepath.SplitList(own) {
		system := folder == "/bin" || folder == "/sbin" || strings.HasPrefix(folder, "/usr/")
		if system || slices.Contains(filepath.SplitList(login), folder) {
			break
		}
		chosen = append(chosen, folder)
	}
	return joinPaths(chosen...)
}

// joinPaths joins PATH lists, keeping the first mention of each folder.
func joinPaths(lists ...string) string {
	var folders []string
	for _, list := range lists {
		for _, folder := range filepath.SplitList(list) {
			if folder != "" && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}
