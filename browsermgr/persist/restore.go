package persist

import (
	"context"
	"encoding/json"
	"maps"
	"sync"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/live"
	"browserd/browsermgr/turn"
)

const lostForSize = "Some of the context's IndexedDB or web storage was over the %d MiB that a checkpoint holds, and was lost."

// Restorer puts a context's saved storage into one session and its pages.
type Restorer struct {
	session *live.Session
	host    Host
	// seeding keeps a tab from loading while another tab's page is still writing local storage.
	seeding *turn.Queue

	mu                  sync.Mutex
	pendingLocalStorage map[string]checkpoint.Origin
}

// Restore starts a new session from the caller's storageState, or from the link's jar if that is
// nil. If it fails, it closes the session.
func Restore(ctx context.Context, session *live.Session, link *Link, storageState []byte) (*Restorer, error) {
	r := &Restorer{session: session, host: link.host, seeding: turn.NewQueue(), pendingLocalStorage: map[string]checkpoint.Origin{}}
	state := link.Jar.State()
	for _, origin := range state.Origins {
		session.AddOrigin(origin.Origin)
	}
	var err error
	if storageState != nil {
		err = session.Start(ctx, storageState)
	} else {
		if link.Jar.Incomplete() {
			r.host.Notify(lostForSize, checkpoint.MaxIndexedDBBytes>>20)
		}
		err = r.startFrom(ctx, state)
	}
	if err != nil {
		session.Close(ctx, err)
		return nil, live.BlameOptions(err)
	}
	return r, nil
}

// startFrom leaves out the databases and cookies that the browser refuses, with a notice, so that
// they cannot make the context unusable for good.
func (r *Restorer) startFrom(ctx context.Context, state checkpoint.State) error {
	origins := r.deferLocalStorage(state.Origins)
	err := r.startWithOrigins(ctx, origins)
	if live.IsIndexedDBError(err) {
		for i := range origins {
			origins[i].IndexedDB = nil
		}
		if err = r.startWithOrigins(ctx, origins); err == nil {
			r.host.Notify("The browser would not take the context's saved IndexedDB back, so it was lost.")
		}
	}
	if err != nil {
		return err
	}
	refused, err := r.session.SetAcceptedCookies(ctx, state.Cookies)
	if refused > 0 {
		r.host.Notify("The browser would not take %d of the saved cookies back.", refused)
	}
	return err
}

func (r *Restorer) startWithOrigins(ctx context.Context, origins []checkpoint.Origin) error {
	if len(origins) == 0 {
		return r.session.Start(ctx, nil)
	}
	state, err := json.Marshal(checkpoint.State{Cookies: []checkpoint.Cookie{}, Origins: origins})
	if err != nil {
		return err
	}
	return r.session.Start(ctx, state)
}

// deferLocalStorage leaves the origins that have no IndexedDB to the session's first page, and
// returns the others. Playwright would open an extra page for them, which costs as much as all the
// rest of a restore.
func (r *Restorer) deferLocalStorage(origins []checkpoint.Origin) (rest []checkpoint.Origin) {
	for _, origin := range origins {
		if r.session.Browser().Chromium && origin.IndexedDB == nil && live.OriginOf(origin.Origin) == origin.Origin {
			r.pendingLocalStorage[origin.Origin] = origin
		} else {
			rest = append(rest, origin)
		}
	}
	return rest
}

// PendingLocalStorage returns the origins whose local storage has not been put into the browser yet.
func (r *Restorer) PendingLocalStorage() map[string]checkpoint.Origin {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.pendingLocalStorage)
}
