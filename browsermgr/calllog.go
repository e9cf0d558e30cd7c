package browsermgr

import (
	"time"

	"browserd/internal/ring"
)

// maxLoggedCalls bounds a context's log of calls.
const maxLoggedCalls = 200

// LoggedCall is a finished call. It holds no arguments or page data.
type LoggedCall struct {
	Method string
	// Outcome is "ok" or the kind of the error.
	Outcome  string
	Started  time.Time
	Duration time.Duration
}

func newCallLog() *ring.Ring[LoggedCall] { return ring.New[LoggedCall](maxLoggedCalls, 0) }

// LogCall adds a call to the log of the owner's context, if there is such a context. That does not
// count as a use of the context.
func (m *Manager) LogCall(owner, name string, call LoggedCall) {
	if c, err := m.Find(owner, name); err == nil {
		c.Calls.Add(call, 0)
		c.Changed.Broadcast()
	}
}
