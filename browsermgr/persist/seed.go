package persist

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"browserd/browsermgr/live"
	"browserd/internal/fault"
)

const (
	// maxSessionOrigins bounds the origins whose session storage a tab gets back.
	maxSessionOrigins = 8
	maxPageAttempts   = 3
)

// OpenPage opens a page with the web storage that a tab needs. tab is nil for a new tab; otherwise
// the page is bound to it and left in the restoring state. Unless destination is the blank page,
// the caller must go there with NavigateAsFirst.
//
// No site has received a request by then, so a page that crashes is simply opened again.
func (r *Restorer) OpenPage(ctx context.Context, tab *live.Binding, destination string) (page *live.Page, err error) {
	for range maxPageAttempts {
		if page, err = r.session.NewPage(ctx); err == nil {
			if err = r.preparePage(ctx, page, tab, destination); err == nil {
				return page, nil
			}
			go page.Close(context.Background(), err)
		}
		if !fault.Is(err, fault.Crashed) || r.session.Ended() {
			break
		}
	}
	return nil, err
}

func (r *Restorer) preparePage(ctx context.Context, page *live.Page, tab *live.Binding, destination string) error {
	var session map[string]map[string]string
	if tab != nil {
		session = tab.SessionStorage.Items()
		page.SetRestoring(true)
		page.Bind(tab)
	}
	err := page.AwaitReady(ctx)
	if err == nil {
		err = r.seedStorage(ctx, page, destination, session)
	}
	if err == nil && destination == live.BlankURL && page.State().Commits > 0 {
		err = page.NavigateAsFirst(ctx, live.BlankURL)
	}
	return cmp.Or(err, page.Blocked())
}

// seedStorage writes a tab's session storage, and all pending local storage, through a blank page.
// The origin of destination comes last, so that the page can keep its process.
func (r *Restorer) seedStorage(ctx context.Context, page *live.Page, destination string, session map[string]map[string]string) error {
	leave, err := r.seeding.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	own, pending := live.OriginOf(destination), r.PendingLocalStorage()
	isOwn := func(origin string) bool { return origin == own }
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(session)), isOwn)
	origins := slices.AppendSeq(others[:min(len(others), maxSessionOrigins-1)], maps.Keys(pending))
	slices.Sort(origins)
	origins = slices.DeleteFunc(slices.Compact(origins), isOwn)
	if _, isPending := pending[own]; isPending || session[own] != nil {
		origins = append(origins, own)
	}
	for _, origin := range origins {
		switch whole, err := page.WriteStorage(ctx, origin, pending[origin].LocalStorage, session[origin]); {
		case fault.Is(err, fault.Forbidden): // No page may go there, so its storage stays in the checkpoint.
			continue
		case err != nil && !live.IsDriverError(err) && !fault.Is(err, fault.NavigationFailed):
			return err
		case !whole: // One origin must not make the context unusable for good.
			r.host.Notify("The browser would not take all of the context's web storage back.")
		}
		r.mu.Lock()
		delete(r.pendingLocalStorage, origin)
		r.mu.Unlock()
	}
	return nil
}
