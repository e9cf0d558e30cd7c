// Package admission limits each owner's calls, so that one cannot starve the rest.
package admission

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"browserd/internal/fault"
)

const (
	// maxRunning bounds one owner's calls that run or wait at once.
	maxRunning = 1024
	// tidyAbove is the number of known owners past which those at rest are forgotten.
	tidyAbove = 4096
)

// Gate is safe for concurrent use.
type Gate struct {
	perSecond int

	mu     sync.Mutex
	owners map[string]*account
}

type account struct {
	limiter *rate.Limiter
	running int
}

// New returns a gate that lets each owner make perSecond calls a second, and as many in a burst. 0 means any rate.
func New(perSecond int) *Gate { return &Gate{perSecond: perSecond, owners: map[string]*account{}} }

// Admit refuses a call with busy, or counts it as running until release is called.
func (g *Gate) Admit(owner string) (release func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	held := g.accountOf(owner)
	if held.running >= maxRunning {
		return nil, fault.New(fault.Busy, "you have %d calls running, which is the limit", maxRunning).
			WithHint("Wait for some to end.").With("retry_after", 1000)
	}
	if g.perSecond > 0 && !held.limiter.Allow() {
		wait := time.Duration((1 - held.limiter.Tokens()) / float64(g.perSecond) * float64(time.Second))
		return nil, fault.New(fault.Busy, "you are over rate_limit, which is %d calls a second", g.perSecond).
			WithHint("Call again after retry_after.").With("retry_after", max(wait.Milliseconds(), 0)+1)
	}
	held.running++
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		held.running--
	}, nil
}

func (g *Gate) accountOf(owner string) *account {
	if g.owners[owner] == nil {
		if len(g.owners) > tidyAbove {
			maps.DeleteFunc(g.owners, func(_ string, other *account) bool {
				return other.running == 0 && other.limiter.Tokens() >= float64(g.perSecond)
			})
		}
		g.owners[owner] = &account{limiter: rate.NewLimiter(rate.Limit(g.perSecond), g.perSecond)}
	}
	return g.owners[owner]
}
