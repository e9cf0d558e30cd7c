package persist

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"browserd/browsermgr/persist/profiles"
	"browserd/internal/fault"
)

// ReclaimTimeout is how long another process may take to give up a profile. It covers noticing the
// request, a last checkpoint, and the whole shutdown of a process that is draining.
const ReclaimTimeout = 10 * time.Second

// Store adds the service's rules to the profiles on disk. Callers have checked the names they pass.
type Store struct {
	*profiles.Store
	Log *zap.Logger
	// Limit bounds each owner's profiles.
	Limit int
	// The context named DefaultContext uses DefaultProfile, unless it is bound to another.
	DefaultContext, DefaultProfile string
}

// Home returns the profile that a context of that name comes back from, or "".
func (s *Store) Home(owner, contextName string) string {
	bound := s.Bound(owner, contextName)
	if contextName == s.DefaultContext {
		return cmp.Or(bound, s.DefaultProfile)
	}
	return bound
}

// CheckLimit refuses a new profile if the owner has too many.
func (s *Store) CheckLimit(owner, name string) error {
	if names := s.Names(owner); len(names) >= s.Limit && !slices.Contains(names, name) {
		return fault.New(fault.Busy, "you have %d profiles, the limit of max_contexts", len(names)).
			WithHint("Remove one with profile.delete.").With("retry_after", 60_000)
	}
	return nil
}

// LatestFor returns the owner's most recently saved profile that holds anything for a host, its
// parent domains or its subdomains. It returns "" if there is none.
func (s *Store) LatestFor(owner, host string) string {
	var latest profiles.Entry
	for _, entry := range s.List(owner) {
		related := slices.ContainsFunc(entry.Profile.Sites, func(site string) bool {
			return site == host || strings.HasSuffix(site, "."+host) || strings.HasSuffix(host, "."+site)
		})
		if related && entry.Profile.SavedAt.After(latest.Profile.SavedAt) {
			latest = entry
		}
	}
	return latest.Name
}

type homeKey struct{}

// AsHome marks a call that a load balancer has routed here by its context. If another process holds
// that context's profile, the context has moved, so the profile is taken over and not copied.
func AsHome(ctx context.Context) context.Context { return context.WithValue(ctx, homeKey{}, true) }

// Reclaim waits for another process to give up the profile of a context that has moved here. It
// does nothing unless ctx comes from AsHome, and fails only if ctx ends.
func (s *Store) Reclaim(ctx context.Context, owner, contextName, profile string) error {
	if ctx.Value(homeKey{}) == nil || s.Home(owner, contextName) != profile {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, ReclaimTimeout)
	defer cancel()
	s.AskFor(waiting, owner, contextName, profile)
	return ctx.Err()
}
