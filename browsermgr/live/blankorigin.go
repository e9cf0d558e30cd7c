package live

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/pagejs"
)

// blankOriginPath is the path of an empty page that we serve on any origin. Its request never
// leaves the browser.
const blankOriginPath = "/.browserd-storage"

// onBlankOriginPage navigates to an origin's empty page and calls use, which can then reach the
// origin's storage while none of the site's scripts run.
func (p *Page) onBlankOriginPage(ctx context.Context, origin string, use func() error) error {
	address := origin + blankOriginPath
	if p.Chromium() && p.session.siteRequested.Load() { // A service worker would answer with a page of its own.
		_, _ = send(ctx, p, network.Enable, network.EnableParams{})
		_, _ = send(ctx, p, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
		defer func() {
			_, _ = send(ctx, p, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: false})
			_, _ = send(ctx, p, network.Disable, noParams)
		}()
	}
	err := p.do(ctx, func(page playwright.Page) error {
		return page.Route(address, func(route playwright.Route) {
			_ = route.Fulfill(playwright.RouteFulfillOptions{ContentType: new("text/html"), Body: `<link rel="icon" href="data:,">`})
		})
	})
	if err == nil {
		_, err = p.Navigate(ctx, address, "domcontentloaded")
	}
	if err == nil {
		err = use()
	}
	return errors.Join(err, p.do(ctx, func(page playwright.Page) error { return page.UnrouteAll() }))
}

// isBlankOriginRequest tells our own request from one that a site makes for the same address.
func (s *Session) isBlankOriginRequest(request playwright.Request) bool {
	if !strings.HasSuffix(request.URL(), blankOriginPath) || request.Frame() == nil {
		return false
	}
	page := s.pageOf(request.Frame().Page())
	return page != nil && !page.visibleToCaller()
}

// WriteStorage adds items to an origin's local and session storage, and reports whether the browser
// took them all. It navigates the page, so the caller must go on with NavigateAsFirst.
func (p *Page) WriteStorage(ctx context.Context, origin string, local []checkpoint.Item, session map[string]string) (bool, error) {
	args := pagejs.RestoreStorageArgs{Session: session}
	for _, item := range local {
		args.Local = append(args.Local, pagejs.StorageItem(item))
	}
	var whole bool
	err := p.onBlankOriginPage(ctx, origin, func() (err error) {
		whole, err = pagejs.RestoreStorage.Call(ctx, p.main, args)
		return err
	})
	return whole, err
}

// NavigateAsFirst navigates, and removes the pages that WriteStorage visited from the history.
func (p *Page) NavigateAsFirst(ctx context.Context, url string) error {
	moved := p.State().Commits > 0
	_, err := p.Navigate(ctx, url, "domcontentloaded")
	if err == nil && moved {
		p.try(ctx, page.ResetNavigationHistory)
	}
	return err
}

// AtSite reports whether the page shows a document that came from a site.
func (p *Page) AtSite() bool {
	url := p.State().URL
	return OriginOf(url) != "" && !strings.HasSuffix(url, blankOriginPath)
}
