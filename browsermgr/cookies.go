package browsermgr

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/checkpoint"
)

// Cookies returns all of the context's cookies as the browser holds them now.
func (c *Context) Cookies(ctx context.Context) ([]checkpoint.Cookie, error) {
	s, err := c.liveSession(ctx)
	if err != nil {
		return nil, err
	}
	raw, err := within(ctx, s.life, func() ([]playwright.Cookie, error) { return s.raw.Cookies() }, nil)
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
