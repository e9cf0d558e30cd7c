package service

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
	// pruneAbove is the number of known owners beyond which the idle ones are forgotten.
	pruneAbove = 4096
)

// callLimiter limits each owner's calls, so that one cannot starve the rest. It is safe for
// concurrent use.
type callLimiter struct {
	perSecond int

	mu     sync.Mutex
	owners map[string]*ownerUsage
}

type ownerUsage struct {
	limiter *rate.Limiter
	running int
}

// newCallLimiter lets each owner make perSecond calls a second, and as many in a burst. Zero allows
// any rate.
func newCallLimiter(perSecond int) *callLimiter {
	return &callLimiter{perSecond: perSecond, owners: map[string]*ownerUsage{}}
}

// admit refuses a call with busy, or counts it as running until release is called.
func (l *callLimiter) admit(owner string) (release func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	usage := l.usageOf(owner)
	if usage.running >= maxRunning {
		return nil, fault.New(fault.Busy, "you have %d calls running, which is the limit", maxRunning).
			WithHint("Wait for some to end.").With("retry_after", 1000)
	}
	if l.perSecond > 0 && !usage.limiter.Allow() {
		wait := time.Duration((1 - usage.limiter.Tokens()) / float64(l.perSecond) * float64(time.Second))
		return nil, fault.New(fault.Busy, "you are over rate_limit, which is %d calls a second", l.perSecond).
			WithHint("Call again after retry_after.").With("retry_after", max(wait.Milliseconds(), 0)+1)
	}
	usage.running++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		usage.running--
	}, nil
}

func (l *callLimiter) usageOf(owner string) *ownerUsage {
	if l.owners[owner] == nil {
		if len(l.owners) > pruneAbove {
			maps.DeleteFunc(l.owners, func(_ string, other *ownerUsage) bool {
				return other.running == 0 && other.limiter.Tokens() >= float64(l.perSecond)
			})
		}
		l.owners[owner] = &ownerUsage{limiter: rate.NewLimiter(rate.Limit(l.perSecond), l.perSecond)}
	}
	return l.owners[owner]
}
