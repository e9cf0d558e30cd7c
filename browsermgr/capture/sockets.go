package capture

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/ring"
	"browserd/internal/text"
)

const (
	maxSockets       = 100
	maxFrames        = 2000
	maxFrameBytes    = 64 << 10
	maxAllFrameBytes = 4 << 20
	maxSocketErrors  = 5
	// handshakeMark begins the socket errors in which the driver's handshake.js reports a handshake.
	handshakeMark     = "browserd-handshake:"
	maxHandshakeBytes = 64 << 10
)

// Socket is a WebSocket that a page opened.
type Socket struct {
	Seq      int
	Tab, URL string
	Handshake
	// Sent and Received count all frames, those that were dropped too.
	Sent, Received int
	Errors         []string
	// Closed is zero while the socket is open.
	Opened, Closed time.Time
}

// Handshake has header names in lower case. Status is 0 until the server has answered.
type Handshake struct {
	Status                          int
	RequestHeaders, ResponseHeaders map[string]string
}

// Frame is one message on a socket.
type Frame struct {
	Socket int
	Sent   bool
	// Number counts the socket's frames from 1.
	Number int
	// Data is the beginning of a message of Size bytes.
	Data []byte
	Size int
	At   time.Time
}

// Sockets is the log of one context's WebSockets. It is safe for concurrent use.
type Sockets struct {
	mu     sync.Mutex
	log    *ring.Ring[*Socket]
	frames *ring.Ring[Frame]
}

func newSockets() *Sockets {
	return &Sockets{log: ring.New[*Socket](maxSockets, maxNetworkBytes), frames: ring.New[Frame](maxFrames, maxAllFrameBytes)}
}

// Follow records a new socket and all that happens on it.
func (s *Sockets) Follow(tab string, raw playwright.WebSocket) {
	socket := &Socket{Tab: tab, URL: text.Clip(raw.URL(), maxURLChars), Opened: time.Now()}
	s.mu.Lock()
	socket.Seq = s.log.Add(socket, len(socket.URL))
	s.mu.Unlock()
	raw.OnFrameSent(func(data []byte) { s.addFrame(socket, true, data) })
	raw.OnFrameReceived(func(data []byte) { s.addFrame(socket, false, data) })
	raw.OnSocketError(func(message string) { s.addError(socket, message) })
	raw.OnClose(func(playwright.WebSocket) {
		s.mu.Lock()
		defer s.mu.Unlock()
		socket.Closed = time.Now()
	})
}

func (s *Sockets) addFrame(socket *Socket, sent bool, data []byte) {
	kept := bytes.Clone(data[:min(len(data), maxFrameBytes)])
	s.mu.Lock()
	defer s.mu.Unlock()
	if sent {
		socket.Sent++
	} else {
		socket.Received++
	}
	s.frames.Add(Frame{Socket: socket.Seq, Sent: sent, Number: socket.Sent + socket.Received, Data: kept, Size: len(data), At: time.Now()}, len(kept))
}

func (s *Sockets) addError(socket *Socket, message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	report, isHandshake := strings.CutPrefix(message, handshakeMark)
	var handshake Handshake
	switch {
	case !isHandshake && len(socket.Errors) < maxSocketErrors:
		socket.Errors = append(socket.Errors, text.Clip(message, 500))
	case !isHandshake || len(report) > maxHandshakeBytes || json.Unmarshal([]byte(report), &handshake) != nil:
	case handshake.Status == 0:
		socket.RequestHeaders = handshake.RequestHeaders
	default:
		socket.Status, socket.ResponseHeaders = handshake.Status, handshake.ResponseHeaders
	}
}

func (s *Sockets) closeBefore(tab string, moment time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range s.log.Since(0) {
		if socket := entry.Value; socket.Tab == tab && socket.Closed.IsZero() && !socket.Opened.After(moment) {
			socket.Closed = time.Now()
		}
	}
}

func (s *Sockets) shed() { s.frames.Clear() }

// Since returns the sockets after seq as they stand now, oldest first.
func (s *Sockets) Since(seq int) []Socket {
	s.mu.Lock()
	defer s.mu.Unlock()
	var sockets []Socket
	for _, entry := range s.log.Since(seq) {
		sockets = append(sockets, *entry.Value)
	}
	return sockets
}

// Get returns a socket and those of its frames that are held and have a Number above after.
func (s *Sockets) Get(seq, after int) (socket Socket, frames []Frame, held bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, held := s.log.Get(seq)
	if !held {
		return Socket{}, nil, false
	}
	for _, entry := range s.frames.Since(0) {
		if entry.Value.Socket == seq && entry.Value.Number > after {
			frames = append(frames, entry.Value)
		}
	}
	return *found, frames, true
}
