package wayland

import (
	"os"

	"golang.org/x/sys/unix"
)

// MemoryFile returns an anonymous file of zeros to share with the compositor.
// Pages that nobody touches take no memory.
func MemoryFile(size int) (*os.File, error) {
	fd, err := unix.MemfdCreate("agentik", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(fd), "shared memory")
	if err := file.Truncate(int64(size)); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
