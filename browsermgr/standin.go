package browsermgr

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// standInPath names an empty page that any origin has, and whose request never leaves the browser.
const standInPath = "/.browserd-storage"

// atStandIn runs a command of the runtime on an origin's storage, with none of the site's scripts running.
func (p *Page) atStandIn(ctx context.Context, origin, command string, args, out any) error {
	standIn := origin + standInPath
	if p.Chromium() && p.session.heardFromSite.Load() { // Its service worker would answer with a page of its own.
		_ = p.Send(ctx, "Network.enable", nil, nil)
		_ = p.Send(ctx, "Network.setBypassServiceWorker", map[string]any{"bypass": true}, nil)
		defer func() {
			_ = p.Send(ctx, "Network.setBypassServiceWorker", map[string]any{"bypass": false}, nil)
			_ = p.Send(ctx, "Network.disable", nil, nil)
		}()
	}
	err := p.Do(ctx, func(page playwright.Page) error {
		return page.Route(standIn, func(route playwright.Route) {
			_ = route.Fulfill(playwright.RouteFulfillOptions{ContentType: new("text/html"), Body: `<link rel="icon" href="data:,">`})
		})
	})
	if err == nil {
		_, err = p.Navigate(ctx, standIn, "domcontentloaded")
	}
	if err == nil {
		err = p.main.Call(ctx, command, args, out)
	}
	return errors.Join(err, p.Do(ctx, func(page playwright.Page) error { return page.UnrouteAll() }))
}

// ownRequest tells a stand-in's request from one that a site makes for the same address.
func (s *session) ownRequest(request playwright.Request) bool {
	if !strings.HasSuffix(request.URL(), standInPath) || request.Frame() == nil {
		return false
	}
	page := s.pageOf(request.Frame().Page())
	return page != nil && (page.tab.Load() == nil || page.restoring.Load())
}

// leave notes that a tab is no longer at an origin. Chromium reports a write to local storage only
// once it has been stored, and so not at all if the page has gone by then, as a login's last step does.
func (p *Page) leave(origin string) {
	s := p.session
	if origin == "" || p.tab.Load() == nil || p.restoring.Load() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.left, origin) && len(s.left) < maxOrigins {
		s.left = append(s.left, origin)
	}
}

// readLeftOrigins reads the local storage of the origins that were left, in a page that is no tab.
func (s *session) readLeftOrigins(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	done, err := s.leftTurn.enter(ctx)
	if err != nil {
		return
	}
	defer done()
	s.mu.Lock()
	origins := s.left
	s.left = nil
	s.mu.Unlock()
	for _, page := range s.allPages() {
		if at := slices.Index(origins, originOf(page.State().URL)); at >= 0 && page.tab.Load() != nil && page.Blocked() == nil {
			origins = slices.Delete(origins, at, at+1)
			page.storage.missed.Store(true)
			page.readStorage(ctx)
		}
	}
	if len(origins) == 0 {
		return
	}
	page, err := s.newPage(ctx)
	if err == nil {
		defer page.close(context.WithoutCancel(ctx), context.Canceled)
		err = page.attached(ctx)
	}
	for _, origin := range origins {
		var read storageRead
		asOf := time.Now()
		if err == nil && page.atStandIn(ctx, origin, "webStorage", nil, &read) == nil && read.Local != nil {
			s.context.jar.Local.Replace(origin, read.Local, asOf)
		} else {
			s.unreported.Store(true)
		}
	}
}
