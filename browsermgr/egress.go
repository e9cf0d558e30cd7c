package browsermgr

import (
	"cmp"

	"github.com/mxschmitt/playwright-go"

	"browserd/config"
	"browserd/internal/egress"
	"browserd/internal/fault"
	"browserd/internal/hostrule"
)

// sharedRoute is the way out for a context without a proxy of its own. The settings have been checked.
func sharedRoute(cfg config.Config) egress.Route {
	policy := &egress.Policy{DenyPrivate: !cfg.Network.AllowPrivate}
	policy.Allow, _ = hostrule.Parse(cfg.Network.AllowHosts)
	policy.Deny, _ = hostrule.Parse(cfg.Network.DenyHosts)
	route := egress.Route{Policy: policy}
	if cfg.Proxy.Server != "" {
		route.Shared, _ = egress.ParseProxy(cfg.Proxy.Server, cfg.Proxy.Bypass, "", "")
	}
	return route
}

// Policy returns the network policy.
func (m *Manager) Policy() *egress.Policy { return m.route.Policy }

func (p *Proxy) parse() (*egress.Proxy, error) {
	none := new("")
	parsed, err := egress.ParseProxy(p.Server, *cmp.Or(p.Bypass, none), *cmp.Or(p.Username, none), *cmp.Or(p.Password, none))
	if err != nil {
		return nil, fault.Params(`option "proxy.server" or "proxy.bypass": %v`, err)
	}
	return parsed, nil
}

// Route returns the way by which the context's connections leave.
func (c *Context) Route() (route egress.Route, err error) {
	route = c.manager.route
	if own := c.Options().Proxy; own != nil {
		route.Own, err = own.parse()
	}
	return route, err
}

// openGateway gives the session a gateway, which lasts as long as it does. A browser at an endpoint may be on another machine, and gets none.
func (s *session) openGateway() error {
	route, err := s.context.Route()
	if err != nil || s.context.manager.cfg.BrowserEndpoint != "" {
		return err
	}
	if s.gateway, err = route.Listen(); err != nil {
		return err
	}
	go func() {
		<-s.life.done
		s.gateway.Close()
	}()
	return nil
}

// proxyOption sends all of the browser's connections to the gateway. Left to itself, Chromium goes round a proxy for loopback and link-local addresses.
func (s *session) proxyOption() *playwright.Proxy {
	if s.gateway == nil {
		return s.directProxy()
	}
	option := &playwright.Proxy{Server: s.gateway.URL()}
	if s.browser.Chromium {
		option.Bypass = new("<-loopback>")
	}
	return option
}

// directProxy hands the proxy, if there is one, to a browser that has no gateway.
func (s *session) directProxy() *playwright.Proxy {
	route, _ := s.context.Route()
	proxy, bypass := route.Shared, &s.context.manager.cfg.Proxy.Bypass
	if route.Own != nil {
		proxy, bypass = route.Own, s.options.Proxy.Bypass
	}
	if proxy == nil {
		return nil
	}
	option := &playwright.Proxy{Server: proxy.Server(), Bypass: bypass}
	if username, password := proxy.Credentials(); username != "" {
		option.Username, option.Password = &username, &password
	}
	return option
}

// connectionFailure returns why a request could not connect, which the browser knows only as a failure of its proxy.
func (s *session) connectionFailure(request playwright.Request) error {
	if failure := request.Failure(); failure == nil || mentions(failure, "ABORTED", "BLOCKED") {
		return nil
	}
	return s.gateway.Failure(request.URL())
}
