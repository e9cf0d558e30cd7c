// Package browsermgr keeps named contexts and their tabs on the supervised browser.
//
// A Context and a Tab are lasting identities. A session and a Page are their
// present form in the browser, which can end and be made again.
//
// Playwright runs all event handlers on one goroutine and its calls take no
// context.Context. So handlers here only copy state under short locks, no lock is
// held across a Playwright call, and every such call goes through an await.
package browsermgr

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"sync"

	"go.uber.org/zap"

	"browserd/browsermgr/supervisor"
	"browserd/config"
	"browserd/internal/fault"
)

// DefaultContext is the context of a call that names none.
const DefaultContext = "default"

var validName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9._-]{0,63}$`)

// CheckName refuses what cannot name a context or a profile.
func CheckName(parameter, name string) error {
	if !validName.MatchString(name) {
		return fault.Params("parameter %q must be 1 to 64 letters, digits, dots, dashes or underscores, and not begin with a dot or dash", parameter)
	}
	return nil
}

type contextKey struct{ owner, name string }

// Manager owns the browser and every context. It is safe for concurrent use.
type Manager struct {
	cfg        config.Config
	log        *zap.Logger
	supervisor *supervisor.Supervisor

	mu       sync.Mutex
	contexts map[contextKey]*Context
	// switched holds each owner's choice by puppeteer.switch_context.
	switched map[string]string
}

// New starts the browser in the background and returns at once.
func New(cfg config.Config, log *zap.Logger) *Manager {
	return &Manager{
		cfg: cfg, log: log, supervisor: supervisor.New(cfg, log),
		contexts: map[contextKey]*Context{}, switched: map[string]string{},
	}
}

// Supervisor tells of the browser's state.
func (m *Manager) Supervisor() *supervisor.Supervisor { return m.supervisor }

// Close ends every context and the browser.
func (m *Manager) Close(ctx context.Context) error { return m.supervisor.Close(ctx) }

// Acquire returns the owner's context, live, and creates it on first use.
// The caller must call its Release.
func (m *Manager) Acquire(ctx context.Context, owner, name string) (*Context, error) {
	c, _, err := m.findOrAdd(owner, name, Options{})
	if err != nil {
		return nil, err
	}
	return c, c.acquire(ctx)
}

// Create makes a context that must not exist yet, with one blank tab. If it fails, no context is left.
func (m *Manager) Create(ctx context.Context, owner, name string, options Options) error {
	if err := options.check(); err != nil {
		return err
	}
	c, added, err := m.findOrAdd(owner, name, options)
	if err != nil {
		return err
	}
	if !added {
		return fault.New(fault.InvalidParams, `parameter "context": %q exists already`, name).
			WithHint("Use it as it is, close it first, or choose another name.")
	}
	if err = c.acquire(ctx); err == nil {
		// The browser judges some options, such as the time zone, only when it opens a page.
		_, err = c.Tab(ctx, "")
		c.Release()
	}
	if err != nil {
		_ = m.CloseContext(ctx, owner, name)
	}
	return err
}

func (m *Manager) findOrAdd(owner, name string, options Options) (c *Context, added bool, err error) {
	if err := CheckName("context", name); err != nil {
		return nil, false, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	key := contextKey{owner, name}
	if c = m.contexts[key]; c != nil {
		return c, false, nil
	}
	m.contexts[key] = newContext(m, owner, name, options)
	return m.contexts[key], true, nil
}

// Find returns a context without creating or waking it.
func (m *Manager) Find(owner, name string) (*Context, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if c := m.contexts[contextKey{owner, name}]; c != nil {
		return c, nil
	}
	return nil, noContext(name)
}

func noContext(name string) error {
	return fault.New(fault.NoContext, "there is no context %q", name).WithHint("context.list shows the contexts that exist.")
}

// Contexts returns the owner's contexts in order of name.
func (m *Manager) Contexts(owner string) []*Context {
	owned := slices.DeleteFunc(m.all(), func(c *Context) bool { return c.Owner != owner })
	slices.SortFunc(owned, func(a, b *Context) int { return cmp.Compare(a.Name, b.Name) })
	return owned
}

func (m *Manager) all() []*Context {
	m.mu.Lock()
	defer m.mu.Unlock()
	contexts := make([]*Context, 0, len(m.contexts))
	for _, c := range m.contexts {
		contexts = append(contexts, c)
	}
	return contexts
}

// Usage counts contexts across all owners.
type Usage struct{ Live, Asleep int }

// Usage returns the service-wide totals.
func (m *Manager) Usage() Usage {
	var usage Usage
	for _, c := range m.all() {
		if c.Live() {
			usage.Live++
		} else {
			usage.Asleep++
		}
	}
	return usage
}

// CloseContext ends a context. Calls that are running on it fail with no_context.
func (m *Manager) CloseContext(ctx context.Context, owner, name string) error {
	m.mu.Lock()
	c := m.contexts[contextKey{owner, name}]
	delete(m.contexts, contextKey{owner, name})
	if m.switched[owner] == name {
		delete(m.switched, owner)
	}
	m.mu.Unlock()
	if c == nil {
		return noContext(name)
	}
	c.close(ctx)
	return nil
}

// Switch makes an existing context the one that the owner's puppeteer calls use.
func (m *Manager) Switch(owner, name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if name != DefaultContext && m.contexts[contextKey{owner, name}] == nil {
		return noContext(name)
	}
	m.switched[owner] = name
	return nil
}

// Switched returns the context that the owner's puppeteer calls use.
func (m *Manager) Switched(owner string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return cmp.Or(m.switched[owner], DefaultContext)
}
