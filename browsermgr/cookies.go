package browsermgr

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/checkpoint"
)

// readingCookies is within for a call that reads the session's cookies. Chromium never answers
// one whose context is closed under it, which would keep its goroutine for good, so close waits for them.
func readingCookies[T any](ctx context.Context, s *session, call func() (T, error)) (T, error) {
	return within(ctx, s.life, func() (none T, err error) {
		defer s.cookiesRead.Ring()
		defer s.cookieReads.Add(-1)
		if s.cookieReads.Add(1); s.life.over() {
			return none, s.life.cause
		}
		return call()
	}, nil)
}

// Cookies returns all of the context's cookies as the browser holds them now.
func (c *Context) Cookies(ctx context.Context) ([]checkpoint.Cookie, error) {
	s, err := c.liveSession(ctx)
	if err != nil {
		return nil, err
	}
	raw, err := readingCookies(ctx, s, func() ([]playwright.Cookie, error) { return s.raw.Cookies() })
	if err != nil {
		return nil, err
	}
	var cookies []checkpoint.Cookie
	err = recode(raw, &cookies)
	return cookies, err
}

// SetCookies stores cookies, or removes those that have expired. The browser refuses all of them for one that is
// malformed, and passes over one that breaks its rules in silence.
func (c *Context) SetCookies(ctx context.Context, cookies ...checkpoint.Cookie) error {
	var raw []playwright.OptionalCookie
	if err := recode(cookies, &raw); err != nil || len(raw) == 0 {
		return err
	}
	return c.inBrowser(ctx, func(s *session) error { return s.raw.AddCookies(raw) })
}

// ClearCookies removes every cookie.
func (c *Context) ClearCookies(ctx context.Context) error {
	return c.inBrowser(ctx, func(s *session) error { return s.raw.ClearCookies() })
}

// Identity returns the context's options with the defaults filled in, for requests that are made in its name.
func (c *Context) Identity(ctx context.Context) (Options, error) {
	s, err := c.liveSession(ctx)
	if err != nil {
		return Options{}, err
	}
	return c.Options().withDefaults(c.manager.cfg, s.browser), nil
}
