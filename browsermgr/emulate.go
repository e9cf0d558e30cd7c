package browsermgr

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/apart"
	"browserd/internal/fault"
)

// userAgentHeader is how supervisor/node/useragent.js is told of a new user agent.
const userAgentHeader = "User-Agent"

// Emulation is a change to the options of a context that is open. What is nil or empty stays as it is.
type Emulation struct {
	Viewport    *Size             `json:"viewport" doc:"The screen gets the same size."`
	UserAgent   string            `json:"user_agent"`
	Geolocation *Geolocation      `json:"geolocation" doc:"Also grants the permission to read it."`
	ColorScheme *string           `json:"color_scheme" enum:"light,dark,no-preference"`
	Offline     *bool             `json:"offline"`
	Headers     map[string]string `json:"headers" doc:"Sent with every request, to any site. They replace the earlier ones."`
	Reset       []string          `json:"reset" enum:"viewport,user_agent,geolocation,color_scheme,offline,headers" doc:"Settings to put back to the service's defaults."`
}

func (e Emulation) appliedTo(o Options) Options {
	for _, name := range e.Reset {
		switch name {
		case "viewport":
			o.Viewport, o.Screen = nil, nil
		case "user_agent":
			o.UserAgent = ""
		case "geolocation":
			o.Geolocation = nil
		case "color_scheme":
			o.ColorScheme = nil
		case "offline":
			o.Offline = nil
		case "headers":
			o.ExtraHTTPHeaders = nil
		}
	}
	if e.Viewport != nil {
		o.Viewport, o.Screen = e.Viewport, nil
	}
	if e.Geolocation != nil && !slices.Contains(o.Permissions, "geolocation") {
		o.Permissions = append(slices.Clone(o.Permissions), "geolocation")
	}
	if e.Headers != nil {
		o.ExtraHTTPHeaders = e.Headers
	}
	// The browser would let the user agent win over a header of that name.
	o.ExtraHTTPHeaders = maps.Clone(o.ExtraHTTPHeaders)
	for name := range o.ExtraHTTPHeaders {
		if strings.EqualFold(name, userAgentHeader) {
			o.UserAgent = cmp.Or(e.Headers[name], o.UserAgent)
			delete(o.ExtraHTTPHeaders, name)
		}
	}
	o.UserAgent, o.Geolocation = cmp.Or(e.UserAgent, o.UserAgent), cmp.Or(e.Geolocation, o.Geolocation)
	o.ColorScheme, o.Offline = cmp.Or(e.ColorScheme, o.ColorScheme), cmp.Or(e.Offline, o.Offline)
	return o
}

// inForce returns the context's present options, with the defaults filled in. s.options are those that the session began with.
func (s *session) inForce() Options {
	return s.context.Options().withDefaults(s.context.manager.cfg, s.browser)
}

// Emulate changes the context's options and brings its open pages in line, without loading them again. It returns the options in force.
func (c *Context) Emulate(ctx context.Context, change Emulation) (Options, error) {
	s, err := c.liveSession(ctx)
	if err != nil {
		return Options{}, err
	}
	if err = s.emulate(ctx, change); err == nil {
		tabs, _ := c.Tabs()
		for _, tab := range tabs {
			err = cmp.Or(err, tab.emulate(ctx))
		}
	}
	c.Changed.Ring()
	if errors.Is(err, context.DeadlineExceeded) {
		err = fault.New(fault.Timeout, "a page of the context had not taken the settings at the time-out").
			WithHint("They are kept. Free the tab that hangs with tab.recover, and call again.")
	}
	return s.inForce(), cmp.Or(err, c.persist())
}

// emulate stores the change, and applies the part of it that Playwright keeps for a whole context.
func (s *session) emulate(ctx context.Context, change Emulation) error {
	c := s.context
	leave, err := c.opening.enter(ctx) // No session may be made from options that are about to change.
	if err != nil {
		return err
	}
	defer leave()
	if s.life.over() {
		return s.life.cause
	}
	before, options := s.inForce(), change.appliedTo(c.Options())
	after := options.withDefaults(c.manager.cfg, s.browser)
	if err := cmp.Or(options.check(), options.checkFor(s.browser)); err != nil {
		return err
	}
	if after.UserAgent != before.UserAgent && s.browser.Served {
		return fault.New(fault.Unsupported, "a Playwright server cannot change the user agent of an open context").WithHint("Give user_agent in context.create.")
	}
	steps := s.stepsBetween(before, after)
	for _, page := range s.allPages() {
		if changed := len(steps) > 0 || lookOf(before) != lookOf(after); changed && page.Dialog() != nil && !page.Ended() {
			return page.Blocked()
		}
	}
	c.mu.Lock()
	c.options = options
	c.mu.Unlock()
	// All are sent at once, so that one which a hung page holds up keeps none from taking effect.
	var answers []<-chan apart.Answer[struct{}]
	for _, step := range steps {
		answers = append(answers, apart.Start(func() (struct{}, error) { return struct{}{}, step() }))
	}
	_, err = within(ctx, s.life, func() (_ struct{}, err error) {
		for _, answered := range answers {
			err = cmp.Or(err, (<-answered).Err)
		}
		return struct{}{}, err
	}, nil)
	return badOptions(err)
}

func (s *session) stepsBetween(before, after Options) (steps []func() error) {
	if newAgent := after.UserAgent != before.UserAgent; newAgent || !maps.Equal(before.ExtraHTTPHeaders, after.ExtraHTTPHeaders) {
		headers := map[string]string{}
		maps.Copy(headers, after.ExtraHTTPHeaders)
		if newAgent {
			headers[userAgentHeader] = after.UserAgent
		}
		steps = append(steps, func() error { return s.raw.SetExtraHTTPHeaders(headers) })
	}
	if !slices.Equal(before.Permissions, after.Permissions) {
		steps = append(steps, func() error { return s.raw.GrantPermissions(after.Permissions) })
	}
	if before.Geolocation != after.Geolocation {
		steps = append(steps, func() error { return s.raw.SetGeolocation((*playwright.Geolocation)(after.Geolocation)) })
	}
	if isSet(before.Offline) != isSet(after.Offline) {
		steps = append(steps, func() error { return s.raw.SetOffline(isSet(after.Offline)) })
	}
	return steps
}

func isSet(flag *bool) bool { return flag != nil && *flag }

// look is the part of the options that Playwright changes page by page.
type look struct {
	viewport    Size
	colorScheme playwright.ColorScheme
}

func lookOf(o Options) look {
	return look{*o.Viewport, playwright.ColorScheme(*cmp.Or(o.ColorScheme, new("light")))}
}

// pageLook is the look that a page was last given. Its lock is never taken by an event handler.
type pageLook struct {
	mu   sync.Mutex
	look atomic.Pointer[look]
}

func (p *Page) look() look {
	return *cmp.Or(Kept[pageLook](p).look.Load(), new(lookOf(p.session.options)))
}

// emulate waits for the tab's turn, so that no action has the page resized under it.
func (t *Tab) emulate(ctx context.Context) (err error) {
	page := t.Current()
	if page == nil || page.Ended() || page.look() == lookOf(page.session.inForce()) {
		return nil
	}
	if page.Dialog() != nil {
		go func() { _ = page.catchUp() }() // It opened since the check, and the page follows once it is answered.
		return nil
	}
	leave, err := t.Enter(ctx)
	if err != nil {
		go func() { _ = page.catchUp() }()
		return cmp.Or(ctx.Err(), err)
	}
	defer func() { leave(err) }()
	if err = page.forgetDisplay(ctx); err == nil {
		_, err = within(ctx, page.life, func() (struct{}, error) { return struct{}{}, page.catchUp() }, nil)
	}
	if page.Ended() {
		return nil // Its successor gets the look when it is made.
	}
	return err
}

// catchUp gives the page the context's present look, where that is not the one that its session began with.
func (p *Page) catchUp() error {
	given := Kept[pageLook](p)
	given.mu.Lock()
	defer given.mu.Unlock()
	have, want := p.look(), lookOf(p.session.inForce())
	if have.viewport != want.viewport {
		if err := p.raw.SetViewportSize(want.viewport.Width, want.viewport.Height); err != nil {
			return err
		}
	}
	if have.colorScheme != want.colorScheme {
		if err := p.raw.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: &want.colorScheme}); err != nil {
			return err
		}
	}
	given.look.Store(&want)
	return nil
}

// forgetDisplay withdraws what mirrorDisplay told our DevTools session, if the page is about to be resized.
func (p *Page) forgetDisplay(ctx context.Context) error {
	mirrored := Kept[mirroredDisplay](p)
	if mirrored.Display == (Display{}) || p.look().viewport == *p.session.inForce().Viewport {
		return nil
	}
	mirrored.Display = Display{}
	return p.Send(ctx, "Emulation.clearDeviceMetricsOverride", nil, nil)
}
