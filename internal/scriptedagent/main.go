// Scriptedagent is an ACP agent without a model, for tests, benchmarks and the demo.
//
// A prompt is a list of steps, one on each line or between semicolons. A step that it does not
// know is answered with "You said: …".
//
//	say TEXT       reply with TEXT           think TEXT     a thought
//	slow TEXT      reply word by word        burst N        N chunks, as fast as they are read
//	clock N        N chunks, each the time in microseconds
//	tool COMMAND   a call that needs no permission
//	run COMMAND    ask permission, then reply "Ran: COMMAND", "Not run: COMMAND" or nothing
//	edit PATH      the same, with a diff: "Edited: PATH" or "Not edited: PATH"
//	form           ask a form, and reply with the answer's JSON; "form url" and "form nested"
//	               cannot be shown, and "form async" outlives the turn
//	subagent COMMAND   ask as OpenCode's subagents do, over HTTP, and reply "Subagent: OPTION"
//	plan           a plan and a context gauge
//	sleep DURATION                           wait           until cancelled
//	state          reply with the mode, model, effort and pid
//	env NAME       reply with a variable     blocks         reply with the kinds of the prompt's blocks
//	stop REASON    end with a stop reason    error TEXT     end with an error
//	fault TEXT     fail as Codex does, with end_turn
//	crash, noise, flood, chatter, huge MIB, deaf, quit, child, retract, stray    misbehave
//
// Its flags say how it starts. See -help.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

var (
	dir       = flag.String("dir", "", "keep sessions here, so that another run can load them")
	mode      = flag.String("mode", "default", "the mode that sessions start in")
	stuckMode = flag.Bool("stuck-mode", false, "refuse to change the mode")
	legacy    = flag.Bool("legacy", false, "offer modes and models as Gemini CLI does, and only load")
	bare      = flag.Bool("bare", false, "offer no images, embedding, settings or earlier sessions")
	history   = flag.Int("history", 0, "replay this many more messages at each load")
	_         = flag.String("approval-mode", "", "ignored, so that it can stand in for omp")
	start     = flag.String("start", "", "misbehave at the start: hang, crash, login or version")
)

var lingers atomic.Bool

func main() {
	flag.Parse()
	if flag.Arg(0) == "debug" { // as `opencode debug config`
		config, _ := os.ReadFile("opencode.json")
		fmt.Println(cmp.Or(string(config), "{}"))
		return
	}
	switch *start {
	case "hang":
		fmt.Println("Press Enter to accept the terms")
		time.Sleep(time.Hour)
	case "crash":
		fmt.Fprintln(os.Stderr, "Error: cannot find module 'left-pad'")
		os.Exit(3)
	}
	newAgent().serve()
	if lingers.Load() {
		time.Sleep(time.Hour)
	}
}
