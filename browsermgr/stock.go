package browsermgr

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"browserd/browsermgr/checkpoint"
	"browserd/internal/fault"
)

const (
	// maxSessionOrigins bounds the origins whose session storage a tab gets back.
	maxSessionOrigins = 8
	maxPageAttempts   = 3
)

// stockedPage opens a page with the web storage that a tab needs. tab is nil for one that is yet to be made.
// Unless destination is the blank page, the caller must go on there with leaveStandIn.
// No site has been asked for anything by then, so a page that crashes is simply opened again.
func (s *session) stockedPage(ctx context.Context, tab *Tab, destination string) (page *Page, err error) {
	for range maxPageAttempts {
		if page, err = s.newPage(ctx); err == nil {
			if err = page.stock(ctx, tab, destination); err == nil {
				return page, nil
			}
			go page.close(context.Background(), err)
		}
		if !fault.Is(err, fault.Crashed) || s.life.over() {
			break
		}
	}
	return nil, err
}

func (p *Page) stock(ctx context.Context, tab *Tab, destination string) error {
	var session map[string]map[string]string
	if tab != nil {
		session = tab.storage.Items()
		p.restoring.Store(true)
		p.tab.Store(tab)
	}
	err := p.attached(ctx)
	if err == nil {
		err = p.restoreStorage(ctx, destination, session)
	}
	if err == nil && destination == blankPage && p.State().Commits > 0 {
		err = p.leaveStandIn(ctx, blankPage)
	}
	return cmp.Or(err, p.Blocked())
}

// leaveStandIn navigates, and leaves no stand-in in the page's history.
func (p *Page) leaveStandIn(ctx context.Context, url string) error {
	moved := p.State().Commits > 0
	_, err := p.Navigate(ctx, url, "domcontentloaded")
	if err == nil && moved {
		p.command(ctx, "Page.resetNavigationHistory")
	}
	return err
}

// deferLocalStorage leaves the origins that have no IndexedDB to the session's first page, and returns
// the others. Playwright would open a page of its own for them, which costs as much as the rest of a restore.
func (s *session) deferLocalStorage(origins []checkpoint.Origin) (rest []checkpoint.Origin) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, origin := range origins {
		if s.browser.Chromium && origin.IndexedDB == nil && originOf(origin.Origin) == origin.Origin {
			s.owed[origin.Origin] = origin
		} else {
			rest = append(rest, origin)
		}
	}
	return rest
}

// owedOrigins returns the origins whose local storage is in the checkpoint and not yet in the browser.
func (s *session) owedOrigins() map[string]checkpoint.Origin {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.owed)
}

// restoreStorage gives a blank page the session storage of its tab, and the browser the local storage that it is owed.
// The origin of destination comes last, so that its process is kept.
func (p *Page) restoreStorage(ctx context.Context, destination string, session map[string]map[string]string) error {
	s := p.session
	leave, err := s.restoreTurn.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	own, owed := originOf(destination), s.owedOrigins()
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(session)), func(origin string) bool { return origin == own })
	origins := slices.AppendSeq(others[:min(len(others), maxSessionOrigins-1)], maps.Keys(owed))
	slices.Sort(origins)
	origins = slices.DeleteFunc(slices.Compact(origins), func(origin string) bool { return origin == own })
	if _, isOwed := owed[own]; isOwed || session[own] != nil {
		origins = append(origins, own)
	}
	for _, origin := range origins {
		var whole bool
		err := p.atStandIn(ctx, origin, "restoreStorage", map[string]any{"local": owed[origin].LocalStorage, "session": session[origin]}, &whole)
		switch {
		case fault.Is(err, fault.Forbidden): // No page can go there, so it stays in the checkpoint.
			continue
		case err != nil && !Refused(err) && !fault.Is(err, fault.NavigationFailed):
			return err
		case !whole: // One origin must not lock the context out for good.
			p.context.notify("The browser would not take all of the context's web storage back.")
		}
		s.mu.Lock()
		delete(s.owed, origin)
		s.mu.Unlock()
	}
	return nil
}
