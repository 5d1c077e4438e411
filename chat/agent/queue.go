package agent

import (
	"slices"
	"sync"
)

// Delivery says how many queued messages are taken at once.
type Delivery uint8

// The ways to empty a queue.
const (
	OneAtATime Delivery = iota
	AllAtOnce
)

type queued struct {
	message Message
	steers  bool
}

// queue holds both kinds of waiting message in the order in which they were written.
type queue struct {
	mu      sync.Mutex // guards waiting
	waiting []queued
}

// Steer queues a message for the next call of the model. It may be called during a turn.
func (a *Agent) Steer(message Message) { a.queue.add(queued{message, true}) }

// FollowUp queues a message for when the model has finished. It may be called during a turn.
func (a *Agent) FollowUp(message Message) { a.queue.add(queued{message, false}) }

// TakeBack removes the message that was queued last, if the model has not had it.
func (a *Agent) TakeBack() (Message, bool) {
	q := &a.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return Message{}, false
	}
	last := q.waiting[len(q.waiting)-1]
	q.waiting = q.waiting[:len(q.waiting)-1]
	return last.message, true
}

func (q *queue) add(item queued) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, item)
}

func (q *queue) take(steers bool, delivery Delivery) (taken []Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(item queued) bool {
		wanted := item.steers == steers && (delivery == AllAtOnce || len(taken) == 0)
		if wanted {
			taken = append(taken, item.message)
		}
		return wanted
	})
	return taken
}
