package persist

import (
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/persist/profiles"
	"browserd/browsermgr/rules"
)

// Link holds the state of one context that outlasts its sessions, and links it to a profile if the
// context has one. It is safe for concurrent use.
type Link struct {
	Jar   checkpoint.Jar
	Rules rules.Book

	store              *Store
	host               Host
	owner, contextName string
	// lease is nil without a profile. It is replaced only while mu is held.
	lease atomic.Pointer[profiles.Lease]
	// failing is set from a failed background save until one succeeds.
	failing atomic.Bool

	// mu is held while saving, so that an older copy never overwrites a newer one.
	mu sync.Mutex
	// fingerprint identifies what the file holds.
	fingerprint string
}

// NewLink returns the link of a new context, which has no profile yet.
func (s *Store) NewLink(host Host, owner, contextName string) *Link {
	return &Link{store: s, host: host, owner: owner, contextName: contextName}
}

func (l *Link) log() *zap.Logger { return l.store.Log.With(zap.String("context", l.contextName)) }

// Profile returns the name of the context's profile, or "".
func (l *Link) Profile() string {
	if lease := l.lease.Load(); lease != nil {
		return lease.Name
	}
	return ""
}

// OnDisk reports whether the context holds a profile itself, and not just a copy of one.
func (l *Link) OnDisk() bool {
	lease := l.lease.Load()
	return lease != nil && !lease.Copy()
}

// Holds reports whether the context holds that very profile.
func (l *Link) Holds(name string) bool { return l.OnDisk() && l.Profile() == name }

// Fill puts cookies and storage into the jar.
func (l *Link) Fill(state checkpoint.State) {
	l.Jar.SetCookies(state.Cookies)
	l.Jar.SetOrigins(state.Origins, time.Now())
}

// Load links a new context to a profile. If the profile exists, Load fills the jar from it and
// passes the record to adopt, which takes the rest.
func (l *Link) Load(name string, adopt func(Record) error) error {
	lease, record, err := l.open(name)
	if err != nil {
		return err
	}
	if record != nil {
		l.Fill(record.State)
		if record.Incomplete {
			l.host.Notify(lostForSize, checkpoint.MaxIndexedDBBytes>>20)
		}
		if err = adopt(*record); err != nil {
			lease.Close()
			return err
		}
	}
	if lease.Copy() {
		l.host.Notify("Profile %q is in use by another context or process, so this context has a copy of it, "+
			"and its changes are not saved.", name)
	}
	return l.setProfileLease(lease)
}

// SwitchTo links the context to another profile, which the next Save overwrites.
func (l *Link) SwitchTo(name string) error {
	lease, _, err := l.open(name)
	if err != nil {
		return err
	}
	if lease.Copy() {
		return profiles.InUse(name)
	}
	return l.setProfileLease(lease)
}

// Release lets others take the profile. The context is no longer saved.
func (l *Link) Release() { _ = l.setProfileLease(nil) }

// open returns a nil record for a profile that does not exist yet.
func (l *Link) open(name string) (lease *profiles.Lease, record *Record, err error) {
	lease, profile, err := l.store.Open(l.owner, name)
	if err == nil && profile != nil && (json.Unmarshal(profile.Context, &record) != nil || record == nil) {
		lease.Close()
		return nil, nil, profiles.Unreadable(name, profiles.ErrCorrupt)
	}
	return lease, record, err
}

// setProfileLease replaces the lease, which may be nil, and binds the context's name to the new one.
func (l *Link) setProfileLease(lease *profiles.Lease) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.lease.Swap(lease); old != nil {
		old.Close()
	}
	l.fingerprint = ""
	if lease == nil {
		return nil
	}
	if l.contextName == l.store.DefaultContext && lease.Name == l.store.DefaultProfile {
		// A binding would hand these logins to a service that runs without default_profile.
		l.store.Unbind(l.owner, l.contextName)
		return nil
	}
	return lease.Bind(l.contextName)
}

// Save writes the context to its profile, if it holds one and has changed since the last save.
func (l *Link) Save() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.OnDisk() {
		return nil
	}
	record, fingerprint := l.outline()
	if fingerprint == l.fingerprint {
		return nil
	}
	record.State, record.Rules, record.HadMocks = l.Jar.State(), l.Rules.List(), l.Rules.HadMocks()
	for i, tab := range record.Tabs {
		record.Tabs[i].SessionStorage = tab.Storage.Items()
	}
	encoded, err := json.Marshal(record)
	if err == nil {
		err = l.lease.Load().Save(profiles.Profile{SavedAt: time.Now().UTC(), Sites: record.State.Sites(), Context: encoded})
	}
	if err == nil {
		l.fingerprint = fingerprint
	}
	return err
}

// outline returns the record without its storage and rules, and a fingerprint that changes whenever
// the whole record does.
func (l *Link) outline() (record Record, fingerprint string) {
	record = l.host.Outline()
	record.Incomplete = l.Jar.Incomplete()
	record.Options.StorageState = nil
	record.Options.Proxy, record.ProxyLogin = record.Options.Proxy.WithoutCredentials()
	revision := l.Jar.Revision() + l.Rules.Revision()
	for _, tab := range record.Tabs {
		revision += tab.Storage.Revision()
	}
	encoded, _ := json.Marshal(record)
	return record, fmt.Sprintf("%d %s", revision, encoded)
}

// SaveOrNotify is Save for background work, which has no call to fail. Every failure becomes a
// notice, and the first of a series is logged.
func (l *Link) SaveOrNotify() {
	err := l.Save()
	if known := l.failing.Swap(err != nil); err != nil {
		l.host.Notify("%v.", err)
		if !known {
			l.log().Error("a profile could not be saved", zap.Error(err))
		}
	}
}
