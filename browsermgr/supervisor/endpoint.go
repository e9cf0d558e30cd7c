package supervisor

import (
	"context"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/config"
)

const (
	// attachPatience is how long calls wait for a browser that is not there before they are told so.
	attachPatience = 5 * time.Second
	attachInterval = 200 * time.Millisecond
	// attachTimeout bounds one attempt, for which a Playwright server may have to launch a browser.
	attachTimeout = 20 * time.Second
)

// anyAddress matches up to the end of a word, since a path or a query may hold a token.
var anyAddress = regexp.MustCompile(`(?i)\b(?:https?|wss?)://\S+`)

// publicEndpoint returns browser_endpoint as it may be shown: without credentials, path or query.
func publicEndpoint(endpoint string) string {
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// attach connects to the browser at browser_endpoint. Closing that connection
// ends the contexts that were made over it, and leaves the browser running.
func (l *launcher) attach(ctx context.Context, engine playwright.BrowserType) (playwright.Browser, error) {
	for began := time.Now(); ; pause(ctx, attachInterval) {
		browser, err := connectTo(engine, l.cfg)
		if err == nil {
			return browser, nil
		}
		if ctx.Err() != nil || time.Since(began) > attachPatience {
			// The cause is not kept: the driver's call log spells the whole address.
			return nil, unavailable(nil, "Start that browser, or correct browser_endpoint. The service keeps trying, and needs no restart.",
				"the browser at browser_endpoint %s cannot be reached (%s)", publicEndpoint(l.cfg.BrowserEndpoint), anyAddress.ReplaceAllStringFunc(reason(err), publicEndpoint))
		}
	}
}

func connectTo(engine playwright.BrowserType, cfg config.Config) (playwright.Browser, error) {
	slowMo, timeout := float64(cfg.SlowMo), float64(attachTimeout.Milliseconds())
	if !cfg.EndpointIsCDP() {
		return engine.Connect(cfg.BrowserEndpoint, playwright.BrowserTypeConnectOptions{SlowMo: &slowMo, Timeout: &timeout})
	}
	browser, err := engine.ConnectOverCDP(strings.TrimPrefix(cfg.BrowserEndpoint, "cdp+"),
		playwright.BrowserTypeConnectOverCDPOptions{SlowMo: &slowMo, Timeout: &timeout, NoDefaults: new(true)})
	if err != nil {
		return nil, err
	}
	for _, theirs := range browser.Contexts() {
		// Without a listener, Playwright would dismiss the dialogs in the tabs of the browser's own user.
		theirs.OnDialog(func(playwright.Dialog) {})
	}
	return browser, nil
}
