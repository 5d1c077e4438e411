package main

import (
	"bufio"
	"encoding/json"
	"os"
	"sync"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// wire is JSON-RPC written by hand, since an SDK would refuse to misbehave.
type wire struct {
	mu      sync.Mutex // guards the rest
	out     *bufio.Writer
	nextID  int64 // starts at 0, as real agents' do
	waiting map[int64]chan gjson.Result
}

func (w *wire) send(message object) {
	message["jsonrpc"] = "2.0"
	line, _ := json.Marshal(message)
	w.print(string(line)+"\n", true)
}

func (w *wire) print(text string, flush bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.out.WriteString(text)
	if flush {
		err = w.out.Flush()
	}
	if err != nil {
		os.Exit(1)
	}
}

// request sends a request, and returns its id and where its result will come.
func (w *wire) request(method string, params object) (int64, <-chan gjson.Result) {
	w.mu.Lock()
	id, result := w.nextID, make(chan gjson.Result, 1)
	w.nextID++
	w.waiting[id] = result
	w.mu.Unlock()
	w.send(object{"id": id, "method": method, "params": params})
	return id, result
}

func (w *wire) resolve(response gjson.Result) {
	w.mu.Lock()
	defer w.mu.Unlock()
	id := response.Get("id").Int()
	if result, open := w.waiting[id]; open {
		result <- response.Get("result")
		delete(w.waiting, id)
	}
}

// failure is a JSON-RPC error.
type failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    object `json:"data,omitempty"`
}

func (w *wire) respond(call gjson.Result, result object, failed *failure) {
	id := json.RawMessage(call.Get("id").Raw)
	if failed != nil {
		w.send(object{"id": id, "error": failed})
	} else {
		w.send(object{"id": id, "result": result})
	}
}
