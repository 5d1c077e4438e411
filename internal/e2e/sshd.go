package e2e

import (
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"agentik/internal/loginenv"
	"agentik/internal/swaytest"
)

const sshd = "/usr/sbin/sshd"

// ServeSSH makes far another machine: a real sshd on loopback, with throwaway keys, whose logins
// get far's environment and find Agentik only in ~/.local/bin. Every host name leads d's ssh there.
func (d *Desk) ServeSSH(far *Desk) (start func() *Process) {
	d.t.Helper()
	swaytest.Need(d.t, "ssh", "ssh-keygen", sshd)
	ssh, err := loginenv.Env(d.Env).LookPath("ssh")
	d.Check(err)
	me, err := user.Current()
	d.Check(err)
	if os.Geteuid() == 0 {
		d.Check(os.MkdirAll("/run/sshd", 0o755)) // sshd demands it of root
	}
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	d.Check(err)
	address := free.Addr().(*net.TCPAddr)
	free.Close()

	key := filepath.Join(far.Stage.Home, "key")
	d.Check(d.Program("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	public, err := os.ReadFile(key + ".pub")
	d.Check(err)
	far.Write(".local/bin/agentik", fmt.Sprintf("#!/bin/sh\nexec '%s/agentik' \"$@\"\n", d.bin))
	farEnv := append(slices.Clone(far.Env), "PATH=/usr/bin:/bin")
	login := far.Write("login", fmt.Sprintf("#!/bin/sh\necho Welcome\ncd '%s' && exec env -i '%s' sh -c \"$SSH_ORIGINAL_COMMAND\"\n",
		far.Stage.Home, strings.Join(farEnv, "' '")))
	server := far.Write("sshd_config", fmt.Sprintf("ListenAddress %s\nHostKey %s\nAuthorizedKeysFile %[2]s.pub\nForceCommand %s\n"+
		"SetEnv HOME=%s\nPidFile none\nStrictModes no\nUsePAM no\nPermitUserRC no\nPasswordAuthentication no\n"+
		"KbdInteractiveAuthentication no\nMaxStartups 100\n", address, key, login, far.Stage.Home))

	// ssh finds the user's own configuration whatever HOME says, so a wrapper names ours.
	client := d.Write("ssh_config", fmt.Sprintf("HostName %s\nPort %d\nUser %s\nIdentityFile %s\nIdentitiesOnly yes\nUserKnownHostsFile %s\n",
		address.IP, address.Port, me.Username, key, d.Write("known_hosts", fmt.Sprintf("[%s]:%d %s", address.IP, address.Port, public))))
	wrapper := d.Write("wrappers/ssh", fmt.Sprintf("#!/bin/sh\nexec '%s' -F '%s' \"$@\"\n", ssh, client))
	d.Env = append(d.Env, "PATH="+filepath.Dir(wrapper)+":"+loginenv.Env(d.Env).Value("PATH"))

	return func() *Process {
		daemon := d.Background(d.Program(sshd, "-D", "-e", "-f", server))
		d.Wait("sshd to listen", func() bool { return strings.Contains(daemon.Said(), "Server listening") })
		return daemon
	}
}
