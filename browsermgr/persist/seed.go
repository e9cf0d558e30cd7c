package persist

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"browserd/browsermgr/live"
	"browserd/internal/fault"
	"browserd/internal/text"
)

const (
	// MaxSessionOrigins bounds the origins whose session storage a tab gets back.
	MaxSessionOrigins = 8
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
		session = r.sessionStorageFor(tab, live.OriginOf(destination))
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

// sessionStorageFor returns what a tab gets back: the storage of its own origin and of those that it
// used last. The rest is dropped from the tab's copy, with a notice.
func (r *Restorer) sessionStorageFor(tab *live.Binding, own string) map[string]map[string]string {
	origins := tab.SessionStorage.Origins()
	if at := slices.Index(origins, own); at > 0 {
		origins[0], origins[at] = own, origins[0]
	}
	if len(origins) > MaxSessionOrigins {
		r.link.host.Notify("Tab %s had session storage on %d origins. A tab gets back that of %d, so the rest was lost.",
			tab.TabID, len(origins), MaxSessionOrigins)
		for _, origin := range origins[MaxSessionOrigins:] {
			tab.SessionStorage.Replace(origin, nil, time.Now())
		}
	}
	return tab.SessionStorage.Items()
}

// seedStorage writes a tab's session storage, and all pending storage, through a blank page. The
// origin of destination comes last, so that the page can keep its process.
func (r *Restorer) seedStorage(ctx context.Context, page *live.Page, destination string, session map[string]map[string]string) error {
	leave, err := r.seeding.Enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	origins := slices.AppendSeq(slices.Collect(maps.Keys(session)), maps.Keys(r.pending))
	slices.Sort(origins)
	origins = slices.Compact(origins)
	own := live.OriginOf(destination)
	if at := slices.Index(origins, own); at >= 0 {
		origins = append(slices.Delete(origins, at, at+1), own)
	}
	for _, origin := range origins {
		saved := r.pending[origin]
		saved.Origin = origin
		switch refusal, err := page.WriteStorage(ctx, saved, session[origin]); {
		case fault.Is(err, fault.Forbidden): // No page may go there, so its storage stays in the checkpoint.
			continue
		case err != nil && !live.IsDriverError(err) && !fault.Is(err, fault.NavigationFailed):
			return err
		case err == nil && refusal == "":
		case r.given:
			return fault.Params(`the browser refused option "storage_state" for %s: %s`,
				text.Clip(origin, 200), text.Clip(cmp.Or(refusal, "no page can be opened there"), 200))
		default: // One origin must not make the context unusable for good.
			r.link.Jar.KeepUnrestored(origin)
			r.link.host.Notify("The browser would not take all of the context's web storage and IndexedDB back, so some was lost.")
		}
		delete(r.pending, origin)
	}
	r.given = false
	return nil
}
