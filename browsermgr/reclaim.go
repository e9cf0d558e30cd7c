package browsermgr

import (
	"context"
	"time"

	"go.uber.org/zap"
)

// reclaimPatience covers a holder's noticing, its last checkpoint, and the whole shutdown of one that is draining.
const reclaimPatience = 10 * time.Second

type homeKey struct{}

// AsHome marks a call that a load balancer has sent here for its context. If another process
// holds that context's profile, the context has moved, so it is taken over and not copied.
func AsHome(ctx context.Context) context.Context { return context.WithValue(ctx, homeKey{}, true) }

// reclaim waits for another process to let go of a context that has moved here. It fails only if ctx ends.
func (m *Manager) reclaim(ctx context.Context, owner, name, profile string) error {
	if ctx.Value(homeKey{}) == nil || m.homeProfile(owner, name) != profile {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, reclaimPatience)
	defer cancel()
	m.profiles.AskFor(waiting, owner, name, profile)
	return ctx.Err()
}

// cedeMoved saves and drops the contexts that other processes have asked for. Their names stay bound to their profiles.
func (m *Manager) cedeMoved() {
	for _, c := range m.all() {
		if !c.onDisk() || !m.profiles.TakeRequest(c.Owner, c.Name) || !m.remove(c) {
			continue
		}
		m.log.Info("a context has moved to another replica", zap.String("context", c.Name))
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), reclaimPatience)
			defer cancel()
			c.saveLast(ctx)
			c.close(ctx)
		}()
	}
}
