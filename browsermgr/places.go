package browsermgr

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"browserd/browsermgr/supervisor"
	"browserd/internal/fault"
)

const (
	// maxWaiting bounds each owner's calls that wait for a live place.
	maxWaiting = 256
	// busyMargin is kept back from a waiting call's time, so that it ends as busy and not as a time-out.
	busyMargin = 100 * time.Millisecond
	// starvedAfter is how long an owner without any place waits before one is taken from under another owner's running calls.
	starvedAfter = 2 * time.Second
)

var errAsleep = fault.New(fault.Busy, "the context was put to sleep during the call, to make room for another owner").
	WithHint("Look at the page before you repeat an action; the next call wakes it.").With("retry_after", 1000)

// takePlace gets the context one of the max_live_contexts places, putting another context to sleep if need be.
func (m *Manager) takePlace(ctx context.Context, c *Context) error {
	m.mu.Lock()
	m.waiting[c.Owner]++
	crowded := m.waiting[c.Owner] > maxWaiting
	m.mu.Unlock()
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.waiting[c.Owner]--; m.waiting[c.Owner] == 0 {
			delete(m.waiting, c.Owner)
		}
	}()
	waiting := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		waiting, cancel = context.WithDeadline(ctx, deadline.Add(-busyMargin))
		defer cancel()
	}
	for began := time.Now(); ; {
		changed := m.placesChanged.Next()
		taken, victim, wait := m.tryPlace(c)
		if !taken && victim == nil && time.Since(began) >= starvedAfter {
			victim = m.displace(c)
		}
		switch {
		case taken:
			return nil
		case victim != nil:
			slept := make(chan struct{})
			go func() {
				defer close(slept)
				victim.sleep(c)
			}()
			select {
			case <-slept:
				continue
			case <-waiting.Done():
			}
		case !crowded:
			select {
			case <-changed:
				continue
			case <-time.After(min(wait, starvedAfter)):
				continue
			case <-waiting.Done():
			}
		}
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err()
		}
		return fault.New(fault.Busy, "all %d live places (max_live_contexts) are in use", m.cfg.MaxLiveContexts).
			WithHint("Close a context that you no longer need, or call again after retry_after.").With("retry_after", max(wait.Milliseconds(), 100))
	}
}

// tryPlace takes a free place. If there is none it returns the least recently used context
// that may be put to sleep, already marked as falling asleep, or else how long until there may be one.
func (m *Manager) tryPlace(c *Context) (taken bool, victim *Context, wait time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.places[c] || len(m.places) < m.cfg.MaxLiveContexts {
		m.places[c] = true
		return true, nil, 0
	}
	held := m.placesHeld()
	wait = max(m.cfg.EvictAfter.Duration(), time.Second)
	var longest time.Duration
	for live := range m.places {
		idle, unused := live.idleFor()
		patience := m.cfg.EvictAfter.Duration()
		if held[live.Owner] > held[c.Owner]+1 {
			patience = 0 // An owner with more than a fair share cannot keep the others waiting.
		}
		switch {
		case !unused:
		case idle < patience:
			wait = min(wait, patience-idle)
		case victim == nil || idle > longest:
			victim, longest = live, idle
		}
	}
	if victim != nil && !victim.markDrowsy(0) {
		return false, nil, time.Millisecond
	}
	return false, victim, wait
}

// displace claims, for an owner who has no place, a busy context of the owner who has most. Otherwise long calls could lock everyone else out.
func (m *Manager) displace(c *Context) (victim *Context) {
	m.mu.Lock()
	defer m.mu.Unlock()
	held := m.placesHeld()
	for live := range m.places {
		if held[c.Owner] == 0 && held[live.Owner] > 1 && !live.controlled.Load() && (victim == nil || held[live.Owner] > held[victim.Owner]) {
			victim = live
		}
	}
	if victim == nil {
		return nil
	}
	victim.mu.Lock()
	defer victim.mu.Unlock()
	if victim.drowsy != nil || victim.session == nil {
		return nil
	}
	victim.drowsy = make(chan struct{})
	return victim
}

// placesHeld counts each owner's places. It needs m.mu.
func (m *Manager) placesHeld() map[string]int {
	held := map[string]int{}
	for live := range m.places {
		held[live.Owner]++
	}
	return held
}

func (m *Manager) hasPlace(c *Context) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.places[c]
}

// freePlace gives the context's place up, to heir if there is one.
func (m *Manager) freePlace(c, heir *Context) {
	m.mu.Lock()
	if m.places[c] && heir != nil && !heir.Closed() {
		m.places[heir] = true
	}
	delete(m.places, c)
	m.mu.Unlock()
	m.placesChanged.Ring()
}

// idleFor reports how long the context has had no call. unused is false while one runs, or while it falls asleep.
func (c *Context) idleFor() (idle time.Duration, unused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.usedAt), c.users == 0 && c.drowsy == nil
}

// markDrowsy claims a context that has been idle that long for sleep. New calls wait until it has fallen asleep.
func (c *Context) markDrowsy(idle time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.users > 0 || c.drowsy != nil || time.Since(c.usedAt) < idle {
		return false
	}
	c.drowsy = make(chan struct{})
	return true
}

// sleep checkpoints and closes a context that markDrowsy has claimed, and hands its place to heir, which may be nil.
func (c *Context) sleep(heir *Context) {
	if s := c.currentSession(); s != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 2*savePatience)
		defer cancel()
		if err := errors.Join(s.checkpointAll(ctx), c.persist()); err != nil {
			c.manager.log.Warn("a context sleeps with its last checkpoint", zap.String("context", c.Name), zap.Error(err))
		}
		c.recordings.finishAll(ctx, "the context went to sleep")
		s.close(ctx, errAsleep)
	}
	c.Network.Shed()
	c.manager.freePlace(c, heir)
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.drowsy)
	c.drowsy = nil
}

// tend puts idle contexts to sleep, drops old sleepers and rests an unused browser, until the manager closes.
func (m *Manager) tend() {
	idle, ttl := m.cfg.ContextIdle.Duration(), m.cfg.ContextTTL.Duration()
	pace := time.Second
	for _, period := range []time.Duration{idle, ttl} {
		if period > 0 {
			pace = max(min(pace, period/4), 20*time.Millisecond)
		}
	}
	ticker := time.NewTicker(pace)
	defer ticker.Stop()
	for {
		select {
		case <-m.closing:
			return
		case <-ticker.C:
		}
		m.cedeMoved()
		for _, c := range m.all() {
			switch live := c.Live(); {
			case live && idle > 0 && c.markDrowsy(idle):
				go c.sleep(nil)
			case !live && ttl > 0 && !c.onDisk() && c.markDrowsy(ttl):
				m.remove(c)
				c.close(context.Background())
				c.sleep(nil)
			case !live && m.hasPlace(c) && c.markDrowsy(pace):
				c.sleep(nil) // Its browser died under it, and it has not been used since.
			}
		}
		m.mu.Lock()
		if m.cfg.StopIdleBrowser && len(m.places) == 0 && len(m.waiting) == 0 && m.supervisor.Status() == supervisor.Connected {
			m.supervisor.Rest()
		}
		m.mu.Unlock()
	}
}

// replaceFrozen ends a browser that has stopped answering without dying.
func (m *Manager) replaceFrozen(browser *supervisor.Browser) {
	m.mu.Lock()
	defer m.mu.Unlock()
	select {
	case <-browser.Gone:
	default:
		if m.frozen != browser {
			m.frozen = browser
			m.log.Warn("the browser has stopped answering; replacing it")
			m.supervisor.Rest()
			go func() { _, _ = m.supervisor.Browser(context.Background()) }()
		}
	}
}
