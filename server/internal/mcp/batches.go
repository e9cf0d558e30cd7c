package mcp

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"browserd/internal/fault"
	"browserd/server/internal/wire"
)

var errIDInUse = fault.New(fault.InvalidRequest, "a request with this id is still unanswered").WithHint("Give each request an id of its own.")

// batches gathers the answers to JSON-RPC batches, which MCP 2025-03-26 allows, so that each batch gets one array.
type batches struct {
	mu sync.Mutex
	// byCall holds the batch of each unanswered call.
	byCall map[jsonrpc.ID]*batch
}

type batch struct {
	unanswered int
	answers    [][]byte
}

// array returns nil while a call is unanswered, and if there is nothing to say.
func (b *batch) array() []byte {
	if b.unanswered > 0 || len(b.answers) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(b.answers, []byte(",")), []byte("]"))
}

// open returns the valid messages of a batch and, if none is a call, its answer.
// It refuses a call whose id is in use, which the SDK would never answer.
func (s *batches) open(items []json.RawMessage, inUse func(jsonrpc.ID) bool) (messages []jsonrpc.Message, answer []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byCall == nil {
		s.byCall = map[jsonrpc.ID]*batch{}
	}
	opened := &batch{}
	for _, item := range items {
		message, err := jsonrpc.DecodeMessage(item)
		if err != nil {
			opened.answers = append(opened.answers, wire.ErrorResponse(idOf(item), errNoMessage))
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			if s.byCall[request.ID] != nil || inUse(request.ID) {
				opened.answers = append(opened.answers, wire.ErrorResponse(nil, errIDInUse))
				continue
			}
			s.byCall[request.ID] = opened
			opened.unanswered++
		}
		messages = append(messages, message)
	}
	return messages, opened.array()
}

// collect returns what to write for a message: its line, unless it answers a call
// of a batch, whose array comes with its last answer. line is nil for a cancelled call.
func (s *batches) collect(message jsonrpc.Message, line []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	response, ok := message.(*jsonrpc.Response)
	if !ok || s.byCall[response.ID] == nil {
		return line
	}
	own := s.byCall[response.ID]
	delete(s.byCall, response.ID)
	if own.unanswered--; line != nil {
		own.answers = append(own.answers, line)
	}
	return own.array()
}
