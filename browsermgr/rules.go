package browsermgr

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/fault"
	"browserd/internal/text"
)

const (
	maxRules     = 100
	maxRuleBytes = 8 << 20
)

// Rule mocks or blocks the requests of a context's pages. Profiles store it, so its JSON form must not change.
type Rule struct {
	// URL is a substring, or a glob if it holds a *.
	URL string `json:"url"`
	// Method is empty for any.
	Method  string            `json:"method,omitempty"`
	Block   bool              `json:"block,omitempty"`
	Status  int               `json:"status,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    []byte            `json:"body,omitempty"`
	// Hits counts the requests that it has taken since the service started.
	Hits int `json:"-"`
}

func (r Rule) weight() int {
	weight := len(r.URL) + len(r.Body)
	for name, value := range r.Headers {
		weight += len(name) + len(value)
	}
	return weight
}

// ruleBook holds a context's rules, newest first.
type ruleBook struct {
	mu       sync.Mutex
	rules    []Rule
	hadMocks bool
	revision int
}

func (b *ruleBook) add(rule Rule) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	rules, weight := []Rule{rule}, rule.weight()
	for _, old := range b.rules {
		if old.URL != rule.URL || old.Method != rule.Method {
			rules, weight = append(rules, old), weight+old.weight()
		}
	}
	if len(rules) > maxRules || weight > maxRuleBytes {
		return fault.New(fault.TooLarge, "a context takes %d routes, of %d MiB in all", maxRules, maxRuleBytes>>20).WithHint("Remove some with network.unroute.")
	}
	b.rules, b.hadMocks = rules, b.hadMocks || !rule.Block
	b.revision++
	return nil
}

func (b *ruleBook) remove(matches func(Rule) bool) (removed int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := len(b.rules)
	b.rules = slices.DeleteFunc(b.rules, matches)
	b.revision++
	return before - len(b.rules)
}

// take returns the newest rule for a request, and counts the hit.
func (b *ruleBook) take(method, url string) (Rule, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, rule := range b.rules {
		if (rule.Method == "" || strings.EqualFold(rule.Method, method)) && text.MatchURL(rule.URL, url) {
			b.rules[i].Hits++
			return rule, true
		}
	}
	return Rule{}, false
}

func (b *ruleBook) currentRevision() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.revision
}

// Rules returns the context's rules in the order in which they are tried.
func (c *Context) Rules() []Rule {
	c.rules.mu.Lock()
	defer c.rules.mu.Unlock()
	return slices.Clone(c.rules.rules)
}

// Intercepts reports whether the driver stops each of the context's requests before it leaves.
func (c *Context) Intercepts() bool {
	options := c.Options()
	return len(c.Rules()) > 0 || options.HTTPCredentials != nil || c.manager.cfg.BrowserEndpoint != ""
}

// HadMocks reports whether the context or its profile has ever had a mock, which may have left a script behind on any origin.
func (c *Context) HadMocks() bool {
	c.rules.mu.Lock()
	defer c.rules.mu.Unlock()
	return c.rules.hadMocks
}

func (c *Context) resumeRules(rules []Rule, hadMocks bool) {
	if !c.manager.cfg.AllowJavaScript && slices.ContainsFunc(rules, func(rule Rule) bool { return !rule.Block }) {
		rules = slices.DeleteFunc(rules, func(rule Rule) bool { return !rule.Block })
		c.notify("The profile's mocks were dropped, because allow_javascript is false.")
	}
	c.rules.mu.Lock()
	c.rules.rules, c.rules.hadMocks = rules, hadMocks
	c.rules.mu.Unlock()
	if len(rules) > 0 {
		c.notify("The context came back with its routes (%d), which mock or block requests. network.unroute removes them.", len(rules))
	}
}

// AddRule puts a rule in front of the others, in place of any with the same URL and method.
func (c *Context) AddRule(ctx context.Context, rule Rule) error {
	if err := c.rules.add(rule); err != nil {
		return err
	}
	return c.applyRules(ctx)
}

// RemoveRules removes the rules that match, and returns how many did.
func (c *Context) RemoveRules(ctx context.Context, matches func(Rule) bool) (int, error) {
	removed := c.rules.remove(matches)
	return removed, c.applyRules(ctx)
}

func (c *Context) applyRules(ctx context.Context) error {
	if err := c.persist(); err != nil { // First, so that no profile holds the work of a mock without HadMocks.
		return err
	}
	return c.inBrowser(ctx, func(s *session) error { return s.intercept(s.raw) })
}

// inBrowser runs Playwright calls on the context's session, and gives up on them when ctx or the session ends.
func (c *Context) inBrowser(ctx context.Context, call func(*session) error) error {
	s, err := c.liveSession(ctx)
	if err == nil {
		_, err = within(ctx, s.life, func() (struct{}, error) { return struct{}{}, call(s) }, nil)
	}
	return err
}

// intercept has requests pass by the rules only while there are any or file URLs are allowed, since that costs a round trip each and the HTTP cache.
// Patterns are matched here and not in the driver, where one that backtracks would stall every context.
func (s *session) intercept(raw playwright.BrowserContext) (err error) {
	s.interceptTurn.Lock()
	defer s.interceptTurn.Unlock()
	wanted := len(s.context.Rules()) > 0 || s.context.manager.cfg.AllowFileURLs
	switch {
	case wanted == s.intercepting:
	case wanted:
		err = raw.Route(func(string) bool { return true }, s.onRoute)
	default:
		err = raw.UnrouteAll()
	}
	if err == nil {
		s.intercepting = wanted
	}
	return err
}

// onRoute has a goroutine of its own. It fails only for a request or a page that has gone.
func (s *session) onRoute(route playwright.Route) {
	request := route.Request()
	switch rule, found := s.context.rules.take(request.Method(), request.URL()); {
	case !found && strings.HasPrefix(request.URL(), "file:"):
		s.serveFile(route)
	case !found:
		_ = route.Fallback()
	case rule.Block:
		_ = route.Abort("blockedbyclient")
	default:
		s.context.Network.Mocked(request)
		_ = route.Fulfill(playwright.RouteFulfillOptions{Status: &rule.Status, Headers: rule.Headers, Body: rule.Body})
	}
}
