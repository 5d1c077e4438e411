package control

// Focus focuses the terminal that owns a session.
var Focus = Method[FocusArgs, FocusReply]{"focus"}

// FocusArgs names a session, or asks for the next that needs the user.
type FocusArgs struct {
	ID     string `json:"id,omitempty"` // or a unique prefix
	Next   bool   `json:"next,omitempty"`
	Switch bool   `json:"switch,omitempty"` // a tmux client may be taken from another session
}

// FocusReply says what fell short in a jump that was made, or why none was.
type FocusReply struct {
	Notes     []string `json:"notes,omitempty"`
	Failure   string   `json:"failure,omitempty"`
	CanSwitch bool     `json:"can_switch,omitempty"` // Switch would overcome the failure
}
