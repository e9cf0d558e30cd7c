package browsermgr

import (
	"context"
	"encoding/json"
	"time"

	"go.uber.org/zap"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/persist"
	"browserd/browsermgr/persist/profiles"
)

// Profile returns the name of the profile that keeps the context on disk, or "".
func (c *Context) Profile() string {
	if name := c.link.Profile(); name != "" || c.loaded.Load() {
		return name
	}
	return c.requestedProfile
}

// loadOnce fills a new context from its storage_state or from a profile. That is the profile that
// was asked for, or else the one that it had before a restart, or else default_profile.
func (c *Context) loadOnce(ctx context.Context) error {
	if c.loaded.Load() {
		return nil
	}
	store, profile := c.manager.profiles, c.requestedProfile
	if given := c.Options().StorageState; given != nil {
		var state checkpoint.State
		_ = json.Unmarshal(given, &state) // The browser validates it.
		c.link.Fill(state)
		store.Unbind(c.Owner, c.Name) // An earlier context of this name must not come back after a restart.
	} else if profile == "" {
		profile = store.Home(c.Owner, c.Name)
	}
	if profile != "" {
		if err := store.Reclaim(ctx, c.Owner, c.Name, profile); err != nil {
			return err
		}
		if err := c.link.Load(profile, c.adopt); err != nil {
			return err
		}
	}
	c.loaded.Store(true)
	return nil
}

// adopt takes the refs, rules, options and tabs of a saved context. Options that the caller gave
// win over the saved ones.
func (c *Context) adopt(record persist.Record) error {
	c.refs.resume(record.LastRef)
	c.restoreRules(record.Rules, record.HadMocks)
	given := c.Options()
	if record.ProxyLogin && given.Proxy == nil {
		c.notify("The credentials of the context's proxy are never saved. " +
			"Close it, and give options.proxy again with the profile in context.create.")
	}
	if err := given.MergeInto(&record.Options); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.options = record.Options
	for _, saved := range record.Tabs {
		c.lastTab = saved.Number - 1
		tab := c.addTab(nil)
		if tab.location = saved.Location; saved.Active {
			c.active = tab
		}
		for origin, items := range saved.SessionStorage {
			tab.storage.Replace(origin, items, time.Now())
		}
	}
	c.lastTab = max(c.lastTab, record.LastTab)
	return nil
}

// Checkpoint brings the copy outside the browser up to date, IndexedDB included, and returns it.
func (c *Context) Checkpoint(ctx context.Context) (checkpoint.State, error) {
	if s := c.currentSession(); s != nil {
		if err := s.checkpointer.Flush(ctx); err != nil {
			return checkpoint.State{}, err
		}
	}
	if c.link.Jar.Incomplete() {
		c.notify("Some of the context's IndexedDB or web storage is over the %d MiB that a checkpoint holds, and was left out.",
			checkpoint.MaxIndexedDBBytes>>20)
	}
	return c.link.Jar.State(), nil
}

// SaveAs writes the context to a profile now, and keeps it there from now on.
func (c *Context) SaveAs(ctx context.Context, name string) error {
	if _, err := c.Checkpoint(ctx); err != nil {
		return err
	}
	if !c.link.Holds(name) {
		if err := c.manager.checkProfile(c.Owner, name); err != nil {
			return err
		}
		if err := c.link.SwitchTo(name); err != nil {
			return err
		}
	}
	return c.link.Save()
}

// saveAndRelease saves the context one last time, if it has a profile, and releases the profile.
func (c *Context) saveAndRelease(ctx context.Context) {
	if c.link.OnDisk() {
		_, _ = c.Checkpoint(ctx) // What cannot be read now is saved as it was last read.
		c.link.SaveOrNotify()
	}
	c.link.Release()
}

// releaseMovedContexts saves and drops the contexts that other processes have asked for. Their
// names stay bound to their profiles.
func (m *Manager) releaseMovedContexts() {
	for _, c := range m.all() {
		if !c.link.OnDisk() || !m.profiles.TakeRequest(c.Owner, c.Name) || !m.remove(c) {
			continue
		}
		m.log.Info("a context has moved to another replica", zap.String("context", c.Name))
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), persist.ReclaimTimeout)
			defer cancel()
			c.saveAndRelease(ctx)
			c.close(ctx)
		}()
	}
}

// checkProfile refuses an invalid name, and a new profile of an owner who has too many.
func (m *Manager) checkProfile(owner, name string) error {
	if err := CheckName("profile", name); err != nil {
		return err
	}
	return m.profiles.CheckLimit(owner, name)
}

// Profiles describes the owner's profiles.
func (m *Manager) Profiles(owner string) []profiles.Entry { return m.profiles.List(owner) }

// ProfileFor returns the owner's latest profile that holds anything for a host, or "".
func (m *Manager) ProfileFor(owner, host string) string { return m.profiles.LatestFor(owner, host) }

// DeleteProfile removes a profile. A context of this service that holds it lives on in memory.
func (m *Manager) DeleteProfile(owner, name string) error {
	if err := CheckName("profile", name); err != nil {
		return err
	}
	for _, c := range m.Contexts(owner) {
		if c.link.Holds(name) {
			_ = c.link.Save() // A new profile may have no file yet.
			c.link.Release()
		}
	}
	return m.profiles.Delete(owner, name)
}
