package host

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// eraseStartingEnvironment blanks the variables, other than those kept, that the process was started with.
// Unsetting one changes only Go's copy, and /proc/PID/environ would go on showing it to every command.
func eraseStartingEnvironment(kept []string) error {
	shown, err := os.ReadFile("/proc/self/environ")
	if err != nil {
		return err
	}
	for variable := range bytes.SplitSeq(shown, []byte{0}) {
		if !slices.Contains(kept, string(variable)) {
			clear(variable)
		}
	}
	address, err := environmentAddress()
	if err != nil {
		return err
	}
	memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer memory.Close()
	_, err = memory.WriteAt(shown, address)
	return err
}

// environmentAddress reads env_start, as proc_pid_stat(5) numbers its fields.
func environmentAddress() (int64, error) {
	const envStart, firstAfterName = 50, 3
	stat, err := os.ReadFile("/proc/self/stat")
	if err != nil {
		return 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= envStart-firstAfterName {
		return 0, fmt.Errorf("/proc/self/stat has no field %d", envStart)
	}
	return strconv.ParseInt(fields[envStart-firstAfterName], 10, 64)
}
