// Package wake tells a goroutine that there is news, without ever waiting for it.
package wake

// Send leaves a value in a channel with room for one, unless an earlier one is still there.
func Send(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
