package traffic

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"browserd/browsermgr"
	"browserd/internal/fault"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

const (
	maxMockBytes    = 1 << 20
	maxPatternChars = 2000
)

type routeSummary struct {
	URL    string `json:"url"`
	Method string `json:"method,omitempty"`
	Action string `json:"action"`
	Status int    `json:"status,omitempty"`
	Hits   int    `json:"hits"`
}

type routeListing struct {
	Routes []routeSummary `json:"routes"`
}

func routesOf(c *browsermgr.Context) routeListing {
	all := routeListing{Routes: []routeSummary{}}
	for _, rule := range c.Rules() {
		action := "mock"
		if rule.Block {
			action = "block"
		}
		all.Routes = append(all.Routes, routeSummary{rule.URL, rule.Method, action, rule.Status, rule.Hits})
	}
	return all
}

type routeParams struct {
	URL    string `json:"url" required:"true" doc:"A glob in which * stands for anything, or else a substring."`
	Action string `json:"action" enum:"mock,block" default:"mock"`
	Method string `json:"method" doc:"Only requests of this method. Default: any."`
	Status int    `json:"status" min:"200" max:"599" doc:"The status of a mock. Default: 200."`
	payload
}

func (p routeParams) rule() (browsermgr.Rule, error) {
	rule := browsermgr.Rule{URL: p.URL, Method: strings.ToUpper(p.Method), Block: p.Action == "block"}
	header, body, err := p.read()
	switch {
	case err != nil:
		return rule, err
	case p.URL == "" || len(p.URL) > maxPatternChars:
		return rule, fault.Params(`parameter "url" must be 1 to %d characters; * matches every request`, maxPatternChars)
	case p.Method != "" && (!httpguts.ValidHeaderFieldName(p.Method) || len(p.Method) > 40):
		return rule, fault.Params(`parameter "method" is no HTTP method`)
	case rule.Block && (p.Status != 0 || len(header) > 0 || body != nil):
		return rule, fault.Params("a route that blocks takes no status, headers or body")
	case rule.Block:
		return rule, nil
	case len(body) > maxMockBytes:
		return rule, fault.New(fault.TooLarge, "the body of the mock is %d bytes; the limit is %d", len(body), maxMockBytes).
			WithHint("Serve it from a server of your own.")
	}
	if json.Valid(body) {
		defaultType(header, "application/json")
	}
	rule.Status, rule.Body, rule.Headers = cmp.Or(p.Status, http.StatusOK), body, map[string]string{}
	defaultType(header, http.DetectContentType(body))
	header.Del("Content-Length")
	for name := range header {
		rule.Headers[name] = header.Get(name)
	}
	return rule, nil
}

func route(env *scope.Env) *registry.Method {
	spec := registry.Spec{Name: "network.route", Summary: "Mock or block the requests of the context's pages.",
		Details: "The newest route that matches wins, and replaces one with the same `url` and `method`. " +
			"Routes last as long as the context."}
	return scope.OnContext(env, spec, func(ctx context.Context, s *scope.Scope, p routeParams) (routeListing, error) {
		rule, err := p.rule()
		if err == nil && !rule.Block {
			err = s.AdmitScript(string(rule.Body)) // Any response may be run as a script or a page.
		}
		if err == nil {
			err = s.Context.AddRule(ctx, rule)
		}
		return routesOf(s.Context), err
	})
}

func unroute(env *scope.Env) *registry.Method {
	type params struct {
		URL string `json:"url" doc:"As it was given to network.route. Default: every route."`
	}
	type result struct {
		Removed int `json:"removed"`
		routeListing
	}
	spec := registry.Spec{Name: "network.unroute", Summary: "Remove routes.", Details: "`routes` lists those that are left."}
	return scope.OnContext(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		removed, err := s.Context.RemoveRules(ctx, func(rule browsermgr.Rule) bool { return p.URL == "" || rule.URL == p.URL })
		if removed == 0 && p.URL != "" {
			s.Call.Notice("No route has exactly that url.")
		}
		return result{removed, routesOf(s.Context)}, err
	})
}
