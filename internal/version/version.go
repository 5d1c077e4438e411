// Package version names the build.
package version

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// release is set by the Makefile. A plain `go install` has only what Go recorded.
var release string

// String is the version, the Go release and the machine type.
func String() string {
	recorded := "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s)", cmp.Or(release, recorded), runtime.Version(), runtime.GOARCH)
}
