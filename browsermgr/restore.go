package browsermgr

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/checkpoint"
	"browserd/internal/fault"
)

const lostForSize = "Some of the context's IndexedDB or web storage was over the %d MiB that a checkpoint holds, and was lost."

// create makes the Playwright context, from the caller's storage_state the first time and from the checkpoint after that.
func (s *session) create() (raw playwright.BrowserContext, err error) {
	options, state := s.options.playwright(), s.context.jar.State()
	options.Proxy = s.proxyOption()
	if seed := s.options.StorageState; seed != nil {
		state.Cookies = nil
		raw, err = s.createFrom(options, seed)
	} else {
		raw, err = s.restoreOrigins(options, s.deferLocalStorage(state.Origins))
	}
	if err != nil {
		return nil, err
	}
	for _, origin := range state.Origins {
		s.visited(origin.Origin)
	}
	if err := errors.Join(s.equip(raw), s.restoreCookies(raw, state.Cookies)); err != nil {
		return nil, errors.Join(err, raw.Close())
	}
	return raw, nil
}

func (s *session) createFrom(options playwright.BrowserNewContextOptions, state []byte) (raw playwright.BrowserContext, err error) {
	err = s.withTempFile(state, func(path string) (err error) { // Only the route through a file keeps IndexedDB.
		options.StorageStatePath = &path
		raw, err = s.browser.NewContext(options)
		return err
	})
	return raw, err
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
// It reports whether that took the page anywhere. The origin of destination comes last, so that its process is kept.
func (p *Page) restoreStorage(ctx context.Context, destination string, session map[string]map[string]string) (moved bool, err error) {
	s := p.session
	leave, err := s.restoreTurn.enter(ctx)
	if err != nil {
		return false, err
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
		case err != nil:
			return true, err
		case !whole:
			p.context.notify("The browser would not take all of the context's web storage back.")
		}
		s.mu.Lock()
		delete(s.owed, origin)
		s.mu.Unlock()
	}
	return len(origins) > 0, nil
}

// restoreOrigins does not let a database that the browser will not take back lock the context out for good.
func (s *session) restoreOrigins(options playwright.BrowserNewContextOptions, origins []checkpoint.Origin) (playwright.BrowserContext, error) {
	if s.context.jar.Incomplete() {
		s.context.notify(lostForSize, checkpoint.MaxIndexedDBBytes>>20)
	}
	if len(origins) == 0 {
		return s.browser.NewContext(options)
	}
	attempt := func() (playwright.BrowserContext, error) {
		state, err := json.Marshal(checkpoint.State{Cookies: []checkpoint.Cookie{}, Origins: origins})
		if err != nil {
			return nil, err
		}
		return s.createFrom(options, state)
	}
	raw, err := attempt()
	if !Refused(err) || !mentions(err, "Unable to restore IndexedDB") {
		return raw, err
	}
	for i := range origins {
		origins[i].IndexedDB = nil
	}
	if raw, err = attempt(); err == nil {
		s.context.notify("The browser would not take the context's saved IndexedDB back, so it was lost.")
	}
	return raw, err
}

// restoreCookies does not let one cookie that the browser will not take back cost the rest.
func (s *session) restoreCookies(raw playwright.BrowserContext, saved []checkpoint.Cookie) error {
	var cookies []playwright.OptionalCookie
	if err := recode(saved, &cookies); err != nil || len(cookies) == 0 || raw.AddCookies(cookies) == nil {
		return err
	}
	lost := 0
	for _, cookie := range cookies {
		if err := raw.AddCookies([]playwright.OptionalCookie{cookie}); errors.Is(err, playwright.ErrTargetClosed) {
			return err
		} else if err != nil {
			lost++
		}
	}
	if lost > 0 {
		s.context.notify("The browser would not take %d of the saved cookies back.", lost)
	}
	return nil
}
