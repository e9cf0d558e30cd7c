package browsermgr

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"browserd/browsermgr/checkpoint"
	"browserd/internal/fault"
	"browserd/internal/profiles"
)

// refReserve is the step by which the saved counter runs ahead of the last ref, so that few refs need a write.
const refReserve = 1000

// record is a whole context as a profile stores it. Members may be added, but none changed.
type record struct {
	Options Options          `json:"options"`
	State   checkpoint.State `json:"storage_state"`
	Tabs    []tabRecord      `json:"tabs"`
	LastTab int              `json:"last_tab"`
	LastRef int              `json:"last_ref"`
	// ProxyLogin is set if the proxy had credentials, which are never stored.
	ProxyLogin bool `json:"proxy_login,omitempty"`
	// Incomplete is set if some storage was left out for its size.
	Incomplete bool   `json:"incomplete,omitempty"`
	Rules      []Rule `json:"routes,omitempty"`
	HadMocks   bool   `json:"had_mocks,omitempty"`
}

type tabRecord struct {
	Number int  `json:"number"`
	Active bool `json:"active,omitempty"`
	place
	SessionStorage map[string]map[string]string `json:"session_storage,omitempty"`
}

// persistence is a context's tie to its profile.
type persistence struct {
	// mu is held while saving, so that an older copy never overwrites a newer one.
	mu    sync.Mutex
	lease *profiles.Lease
	// saved is the fingerprint of what the file holds.
	saved string
	// failing is set from a background save that failed until one succeeds.
	failing atomic.Bool
}

// Profile returns the name of the profile that keeps the context on disk, or "".
func (c *Context) Profile() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.profile
}

// outline returns the record without its bulk, and a fingerprint that differs whenever the whole record does.
func (c *Context) outline() (r record, tabs []*Tab, fingerprint string) {
	r.LastRef, r.Incomplete = c.refs.reserved(), c.jar.Incomplete()
	c.mu.Lock()
	r.Options, r.LastTab, tabs = c.options, c.lastTab, slices.Clone(c.tabs)
	for _, tab := range tabs {
		r.Tabs = append(r.Tabs, tabRecord{Number: tab.Number, Active: tab == c.active, place: tab.place})
	}
	c.mu.Unlock()
	r.Options.StorageState = nil
	r.Options.Proxy, r.ProxyLogin = r.Options.Proxy.withoutCredentials()
	revision := c.jar.Revision() + c.rules.currentRevision()
	for _, tab := range tabs {
		revision += tab.storage.Revision()
	}
	encoded, _ := json.Marshal(r)
	return r, tabs, fmt.Sprintf("%d %s", revision, encoded)
}

// persist writes the context to its profile, if it has one and has changed.
func (c *Context) persist() error {
	p := &c.persistence
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lease == nil || p.lease.Copy() {
		return nil
	}
	r, tabs, fingerprint := c.outline()
	if fingerprint == p.saved {
		return nil
	}
	r.State, r.Rules, r.HadMocks = c.jar.State(), c.Rules(), c.HadMocks()
	for i, tab := range tabs {
		r.Tabs[i].SessionStorage = tab.storage.Items()
	}
	encoded, err := json.Marshal(r)
	if err == nil {
		err = p.lease.Save(profiles.Profile{SavedAt: time.Now().UTC(), Sites: r.State.Sites(), Context: encoded})
	}
	if err == nil {
		p.saved = fingerprint
	}
	return err
}

// persistQuietly is persist with no caller to fail. Every result tells of a failure, and the log does once.
func (c *Context) persistQuietly() {
	err := c.persist()
	if known := c.persistence.failing.Swap(err != nil); err != nil {
		c.notify("%v.", err)
		if !known {
			c.manager.log.Error("a profile could not be saved", zap.String("context", c.Name), zap.Error(err))
		}
	}
}

// saveLast saves a context with a profile and lets the profile go.
func (c *Context) saveLast(ctx context.Context) {
	if c.onDisk() {
		_, _ = c.Checkpoint(ctx) // What cannot be read now is saved as it was last read.
		c.persistQuietly()
	}
	_ = c.tie(nil)
}

// openProfile returns a nil record for a profile that is new.
func (c *Context) openProfile(name string) (lease *profiles.Lease, r *record, err error) {
	lease, profile, err := c.manager.profiles.Open(c.Owner, name)
	if err == nil && profile != nil && (json.Unmarshal(profile.Context, &r) != nil || r == nil) {
		lease.Close()
		return nil, nil, profiles.Unreadable(name, profiles.ErrCorrupt)
	}
	return lease, r, err
}

// loadProfile fills a new context from a profile. Options that the caller gave win over the saved ones.
func (c *Context) loadProfile(name string) error {
	lease, r, err := c.openProfile(name)
	if err != nil {
		return err
	}
	if r != nil {
		if err = c.adopt(*r); err != nil {
			lease.Close()
			return err
		}
	}
	if lease.Copy() {
		c.notify("Profile %q is in use by another context or process, so this context has a copy of it, and its changes are not saved.", name)
	}
	return c.tie(lease)
}

func (c *Context) adopt(r record) error {
	c.jar.SetCookies(r.State.Cookies)
	c.jar.SetOrigins(r.State.Origins, time.Now())
	if r.Incomplete {
		c.notify(lostForSize, checkpoint.MaxIndexedDBBytes>>20)
	}
	c.refs.resume(r.LastRef)
	c.resumeRules(r.Rules, r.HadMocks)
	given := c.Options()
	if r.ProxyLogin && given.Proxy == nil {
		c.notify("The credentials of the context's proxy are never saved. Close it, and give options.proxy again with the profile in context.create.")
	}
	if given.Proxy != nil {
		r.Options.Proxy = nil
	}
	if err := recode(given, &r.Options); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.options = r.Options
	for _, saved := range r.Tabs {
		c.lastTab = saved.Number - 1
		tab := c.addTab(nil)
		if tab.place = saved.place; saved.Active {
			c.active = tab
		}
		for origin, items := range saved.SessionStorage {
			tab.storage.Replace(origin, items, time.Now())
		}
	}
	c.lastTab = max(c.lastTab, r.LastTab)
	return nil
}

// tie makes lease, which may be nil, the context's profile, and lets go of the one before.
func (c *Context) tie(lease *profiles.Lease) error {
	p := &c.persistence
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lease != nil {
		p.lease.Close()
	}
	p.lease, p.saved = lease, ""
	c.mu.Lock()
	if c.profile, c.saved = "", false; lease != nil {
		c.profile, c.saved = lease.Name, !lease.Copy()
	}
	c.mu.Unlock()
	if lease == nil {
		return nil
	}
	if c.Name == DefaultContext && lease.Name == c.manager.cfg.DefaultProfile {
		c.manager.profiles.Unbind(c.Owner, c.Name) // A service without that setting must not come by these logins.
		return nil
	}
	return lease.Bind(c.Name)
}

// homeProfile returns the profile that a context of that name comes back from, or "".
func (m *Manager) homeProfile(owner, name string) string {
	bound := m.profiles.Bound(owner, name)
	if name == DefaultContext {
		return cmp.Or(bound, m.cfg.DefaultProfile)
	}
	return bound
}

// onDisk reports whether the context has a profile itself, and not a copy of one.
func (c *Context) onDisk() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.saved
}

func (c *Context) holds(name string) bool { return c.onDisk() && c.Profile() == name }

// SaveAs writes the context to a profile now, and keeps it there from now on.
func (c *Context) SaveAs(ctx context.Context, name string) error {
	if _, err := c.Checkpoint(ctx); err != nil {
		return err
	}
	if !c.holds(name) {
		if err := c.manager.admitProfile(c.Owner, name); err != nil {
			return err
		}
		lease, _, err := c.openProfile(name)
		if err != nil {
			return err
		}
		if lease.Copy() {
			return profiles.InUse(name)
		}
		if err := c.tie(lease); err != nil {
			return err
		}
	}
	return c.persist()
}

// admitProfile checks the name, and bounds an owner's profiles as max_contexts bounds contexts.
func (m *Manager) admitProfile(owner, name string) error {
	if err := CheckName("profile", name); err != nil {
		return err
	}
	if names := m.profiles.Names(owner); len(names) >= m.cfg.MaxContexts && !slices.Contains(names, name) {
		return fault.New(fault.Busy, "you have %d profiles, the limit of max_contexts", len(names)).WithHint("Remove one with profile.delete.").With("retry_after", 60_000)
	}
	return nil
}

// Profiles describes the owner's profiles.
func (m *Manager) Profiles(owner string) []profiles.Entry { return m.profiles.List(owner) }

// DeleteProfile removes a profile. A context of this service that holds it lives on in memory.
func (m *Manager) DeleteProfile(owner, name string) error {
	if err := CheckName("profile", name); err != nil {
		return err
	}
	for _, c := range m.Contexts(owner) {
		if c.holds(name) {
			_ = c.persist() // A profile that is only just made may have no file yet.
			_ = c.tie(nil)
		}
	}
	return m.profiles.Delete(owner, name)
}

// ProfileFor returns the owner's latest profile that holds anything for a host, its parents or its subdomains, or "".
func (m *Manager) ProfileFor(owner, host string) string {
	var latest profiles.Entry
	for _, entry := range m.profiles.List(owner) {
		related := slices.ContainsFunc(entry.Profile.Sites, func(site string) bool {
			return site == host || strings.HasSuffix(site, "."+host) || strings.HasSuffix(host, "."+site)
		})
		if related && entry.Profile.SavedAt.After(latest.Profile.SavedAt) {
			latest = entry
		}
	}
	return latest.Name
}
