package browsermgr

import (
	"encoding/json"
	"errors"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/checkpoint"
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
