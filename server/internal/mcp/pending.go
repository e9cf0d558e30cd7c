package mcp

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// answerGrace is how long requests may still take once their session is to end.
const answerGrace = 2 * time.Second

// pending holds the unanswered requests of a connection. The SDK drops their
// answers when a session closes, so whoever closes it waits here first.
type pending struct {
	settled chan struct{}

	mu sync.Mutex
	// wanted is false for a request that the client has cancelled.
	wanted map[jsonrpc.ID]bool
}

func newPending() *pending {
	return &pending{settled: make(chan struct{}, 1), wanted: map[jsonrpc.ID]bool{}}
}

// received notes a message that was read.
func (p *pending) received(message jsonrpc.Message) {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.wanted[request.ID] = true
	}
}

// DropResponse is how the SDK tells a connection that the client has cancelled a request.
func (p *pending) DropResponse(id jsonrpc.ID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.wanted[id] {
		p.wanted[id] = false
	}
}

// send writes a message, unless it answers a cancelled request.
func (p *pending) send(message jsonrpc.Message, write func() error) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		p.mu.Lock()
		wanted, known := p.wanted[response.ID]
		p.mu.Unlock()
		defer p.settle(response.ID)
		if known && !wanted {
			return nil
		}
	}
	return write()
}

func (p *pending) settle(id jsonrpc.ID) {
	p.mu.Lock()
	delete(p.wanted, id)
	p.mu.Unlock()
	select {
	case p.settled <- struct{}{}:
	default:
	}
}

// await returns when every request is answered, gone is closed or the grace is over.
func (p *pending) await(gone <-chan struct{}) {
	for timeout := time.After(answerGrace); ; {
		p.mu.Lock()
		waiting := len(p.wanted)
		p.mu.Unlock()
		if waiting == 0 {
			return
		}
		select {
		case <-p.settled:
		case <-gone:
			return
		case <-timeout:
			return
		}
	}
}

// sseTransport is the SDK's, with a record of its pending requests.
type sseTransport struct {
	*sdk.SSEServerTransport
	pending *pending
}

func (t sseTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.SSEServerTransport.Connect(ctx)
	return sseConn{conn, t.pending}, err
}

type sseConn struct {
	sdk.Connection
	*pending
}

func (c sseConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	c.received(message)
	return message, err
}

func (c sseConn) Write(ctx context.Context, message jsonrpc.Message) error {
	return c.send(message, func() error { return c.Connection.Write(ctx, message) })
}
