// Package rules holds the rules by which a context mocks or blocks requests.
package rules

import (
	"slices"
	"strings"
	"sync"

	"browserd/internal/fault"
	"browserd/internal/text"
)

const (
	maxRules     = 100
	maxRuleBytes = 8 << 20
)

// Rule mocks or blocks the requests of a context's pages. Profiles store it, so its JSON form must
// not change.
type Rule struct {
	// URL is a substring, or a glob if it holds a *.
	URL string `json:"url"`
	// Method is empty for any.
	Method  string            `json:"method,omitempty"`
	Block   bool              `json:"block,omitempty"`
	Status  int               `json:"status,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    []byte            `json:"body,omitempty"`
	// Hits counts the requests that it has matched since the service started.
	Hits int `json:"-"`
}

func (r Rule) size() int {
	size := len(r.URL) + len(r.Body)
	for name, value := range r.Headers {
		size += len(name) + len(value)
	}
	return size
}

// Book holds a context's rules, newest first. The zero value is empty and safe for concurrent use.
type Book struct {
	mu       sync.Mutex
	rules    []Rule
	hadMocks bool
	revision int
}

// Add puts a rule in front of the others, and removes any with the same URL and method.
func (b *Book) Add(rule Rule) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	rules, size := []Rule{rule}, rule.size()
	for _, old := range b.rules {
		if old.URL != rule.URL || old.Method != rule.Method {
			rules, size = append(rules, old), size+old.size()
		}
	}
	if len(rules) > maxRules || size > maxRuleBytes {
		return fault.New(fault.TooLarge, "a context takes %d routes, of %d MiB in all", maxRules, maxRuleBytes>>20).
			WithHint("Remove some with network.unroute.")
	}
	b.rules, b.hadMocks = rules, b.hadMocks || !rule.Block
	b.revision++
	return nil
}

// Remove removes the rules that match and returns how many there were.
func (b *Book) Remove(matches func(Rule) bool) (removed int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := len(b.rules)
	b.rules = slices.DeleteFunc(b.rules, matches)
	b.revision++
	return before - len(b.rules)
}

// Match returns the newest rule for a request, and counts the hit.
func (b *Book) Match(method, url string) (Rule, bool) {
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

// Revision grows with every change.
func (b *Book) Revision() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.revision
}

// List returns the rules in the order in which they are tried.
func (b *Book) List() []Rule {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.rules)
}

// HadMocks reports whether the book has ever held a mock, which may have left a script behind on
// any origin.
func (b *Book) HadMocks() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.hadMocks
}

// Restore replaces the contents of the book with those that a profile held.
func (b *Book) Restore(rules []Rule, hadMocks bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.rules, b.hadMocks = rules, hadMocks
}
