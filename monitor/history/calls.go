package history

import (
	"math"
	"strconv"

	"agentik/monitor"
)

// usageSchema packs calls into batches: a row for each would cost more than reading the journals does.
var usageSchema = schema{version: 1, pragmas: "&_pragma=page_size(16384)", tables: catalogTables + `
	CREATE TABLE batches (conversation INTEGER NOT NULL, part INTEGER NOT NULL, calls BLOB NOT NULL);
	CREATE UNIQUE INDEX batches_in_order ON batches (conversation, part)`}

// call is one model call as one journal records it.
type call struct {
	id       uint64 // a hash; its lowest bit says that the id is too short to be unique beyond its journal
	time     int64  // of its first record, in Unix milliseconds
	model    string
	tokens   monitor.Tokens
	requests int64
	cost     float64 // zero if the journal records none
}

// key is the same for every copy of a call.
func (c *call) key() uint64 {
	const spread = 0x9E3779B97F4A7C15
	return c.id ^ (c.id&1)*uint64(c.time)*spread<<1
}

const (
	batchSize = 512
	// repeatReach is how many calls back a harness may repeat a call's record.
	repeatReach = 16
	// uniqueID is the length from which an id is taken to be unique everywhere, as those of providers are.
	uniqueID = 20
)

// callCollector adds a conversation's new calls to those stored. It never removes one that was its own.
type callCollector struct {
	conversation *conversation
	part         int64  // of the batch that calls begins with
	calls        []call // the last batch, and what is new
	// known holds the stored calls of a journal that is read again from its start.
	known     map[uint64]int64
	inherited bool // all that was stored turned out to be another session's
}

func newCallCollector(c *conversation) collector { return &callCollector{conversation: c} }

func (*callCollector) wants() monitor.Kind { return monitor.KindUsage | monitor.KindSeedEnd }

func (k *callCollector) resume(s *store, fromStart bool) error {
	const lastFirst = "SELECT part, calls FROM batches WHERE conversation = ? ORDER BY part DESC"
	if fromStart {
		k.known = map[uint64]int64{}
	}
	var part int64
	var data []byte
	isLast := true
	return s.each(lastFirst, []any{k.conversation.number}, []any{&part, &data}, func() error {
		err := new(unpacker).unpack(data, func(c *call) {
			if isLast {
				k.part, k.calls = part, append(k.calls, *c)
			}
			if fromStart {
				k.known[c.key()] = max(k.known[c.key()], c.tokens.Total())
			}
		})
		if isLast = false; err == nil && !fromStart {
			return errEnough
		}
		return err
	})
}

func (k *callCollector) take(at monitor.Cursor, event *monitor.Event) {
	if event.Kind == monitor.KindSeedEnd {
		k.inherited, k.part, k.calls, k.known = true, 0, nil, nil
		return
	}
	usage := &event.Usage
	if usage.Inherited || usage.Tokens.Total() == 0 {
		return
	}
	c := call{id: uint64(hash(usage.CallID)) &^ 1, time: milliseconds(event.Time), tokens: usage.Tokens, requests: max(usage.Calls, 1)}
	if usage.CallID == "" {
		c.id = uint64(hash(strconv.FormatInt(int64(at), 10), strconv.FormatInt(usage.Tokens.Total(), 10)))
	}
	if len(usage.CallID) < uniqueID {
		c.id |= 1
	}
	if usage.CostUSD > 0 && !math.IsInf(usage.CostUSD, 0) {
		c.cost = usage.CostUSD
	}
	if total, stored := k.known[c.key()]; stored && total >= c.tokens.Total() {
		return
	}
	if last := len(k.calls) - 1; last >= 0 && k.calls[last].model == usage.Model {
		c.model = k.calls[last].model
	} else {
		c.model = monitor.OneLine(usage.Model, maxName)
	}
	for i := len(k.calls) - 1; i >= max(len(k.calls)-repeatReach, 0); i-- {
		if earlier := &k.calls[i]; earlier.id == c.id {
			c.time = earlier.time
			*earlier = c
			return
		}
	}
	k.calls = append(k.calls, c)
}

const maxName = 160

func (k *callCollector) write(s *store, _ string) error {
	c := k.conversation
	if k.inherited {
		if err := s.exec("DELETE FROM batches WHERE conversation = ?", c.number); err != nil {
			return err
		}
		k.inherited, c.batches = false, nil
	}
	for i := range k.calls {
		c.lastCall = max(c.lastCall, k.calls[i].time)
	}
	// The last batch keeps every call that may still be repeated.
	for len(k.calls) > 0 {
		size := len(k.calls)
		if size >= batchSize+repeatReach {
			size = batchSize
		}
		packed := batch{k.part, encodeCalls(k.calls[:size])}
		if err := s.exec("INSERT OR REPLACE INTO batches VALUES (?, ?, ?)", c.number, packed.part, packed.calls); err != nil {
			return err
		}
		c.hold(packed)
		if size == len(k.calls) {
			break
		}
		k.part, k.calls = k.part+1, k.calls[size:]
	}
	return nil
}
