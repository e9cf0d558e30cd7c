package browsermgr

import (
	"context"
	"time"

	"browserd/browsermgr/supervisor"
)

// evictIdleLoop suspends idle contexts, drops expired ones and stops an unused browser, until the
// manager closes.
func (m *Manager) evictIdleLoop() {
	idle, ttl := m.cfg.ContextIdle.Duration(), m.cfg.ContextTTL.Duration()
	interval := time.Second
	for _, period := range []time.Duration{idle, ttl} {
		if period > 0 {
			interval = max(min(interval, period/4), 20*time.Millisecond)
		}
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-m.closing:
			return
		case <-ticker.C:
		}
		m.releaseMovedContexts()
		for _, c := range m.all() {
			switch live := c.Live(); {
			case live && idle > 0 && c.slot.ClaimIfIdle(idle):
				go c.slot.Suspend()
			case !live && ttl > 0 && !c.link.OnDisk() && c.slot.ClaimIfIdle(ttl):
				m.remove(c)
				c.close(context.Background())
				c.slot.Suspend()
			case !live && c.slot.HasSlot() && c.slot.ClaimIfIdle(interval):
				c.slot.Suspend() // Its browser died, and it has not been used since.
			}
		}
		m.slots.IfEmpty(func() {
			if m.cfg.StopIdleBrowser && m.supervisor.Status() == supervisor.Connected {
				m.supervisor.Rest()
			}
		})
	}
}

// replaceFrozen restarts a browser that has stopped answering without dying.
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
