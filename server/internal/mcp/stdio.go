package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserd/internal/fault"
	"browserd/internal/readable"
	"browserd/methods/registry"
	"browserd/server/internal/wire"
)

// ServeStdio serves one session and returns when its input ends or the front end is closed.
func (f *Front) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	conn := &lineConn{
		out: out, limit: f.maxRequestBytes, pending: newPending(),
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}),
	}
	go conn.readLines(bufio.NewReaderSize(in, 64<<10))
	opened, err := f.server.Connect(withPeer(ctx, peer{caller: registry.Caller{Owner: wire.LocalOwner}}), conn, nil)
	if err != nil {
		return err
	}
	go func() {
		select {
		case <-f.closed:
			conn.await(conn.closed)
			_ = conn.Close()
		case <-conn.closed:
		}
	}()
	_ = opened.Wait() // However it ends, the host has gone.
	return nil
}

// lineConn is a transport of one message a line. Unlike the SDK's, it answers a
// bad line with an error and reads on.
type lineConn struct {
	*pending
	limit    int
	incoming chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once

	writing sync.Mutex
	out     io.Writer
}

func (c *lineConn) Connect(context.Context) (sdk.Connection, error) { return c, nil }

func (c *lineConn) SessionID() string { return "" }

func (c *lineConn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}

func (c *lineConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *lineConn) readLines(in *bufio.Reader) {
	for {
		line, err := readLine(in, c.limit)
		if message := c.decode(line); message != nil {
			c.received(message)
			select {
			case c.incoming <- message:
			case <-c.closed:
				return
			}
		}
		if err != nil {
			c.await(c.closed) // A pipe gets its answers.
			_ = c.Close()
			return
		}
	}
}

// readLine reads a whole line, but stops keeping it once it is past the limit.
func readLine(in *bufio.Reader, limit int) (line []byte, err error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= limit {
			line = append(line, bytes.TrimSuffix(part, []byte("\n"))...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// decode returns nil for a blank line, and for a bad one after answering it.
func (c *lineConn) decode(line []byte) jsonrpc.Message {
	if len(bytes.TrimSpace(line)) == 0 {
		return nil
	}
	failure := wire.TooLarge(c.limit)
	if len(line) <= c.limit {
		var checked []byte
		if checked, failure = wire.CheckJSON(line); failure == nil {
			if message, err := jsonrpc.DecodeMessage(checked); err == nil {
				return message
			}
			failure = fault.New(fault.InvalidRequest, "the line is not a single JSON-RPC 2.0 message").WithHint("Send one message a line, and no batches.")
		}
	}
	_ = c.writeLine(wire.ErrorResponse(idOf(line), failure))
	return nil
}

// idOf finds the id of a message that may be cut or broken further on, so that its sender does not wait in vain.
func idOf(line []byte) json.RawMessage {
	for _, member := range readable.MembersOf(line) {
		if member.Key == "id" && bytes.ContainsAny(member.Value[:1], `"-0123456789`) {
			return member.Value
		}
	}
	return nil
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return c.send(message, func() error { return c.writeLine(encoded) })
}

func (c *lineConn) writeLine(line []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	return err
}
