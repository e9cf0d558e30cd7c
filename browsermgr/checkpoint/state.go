// Package checkpoint is the copy of a context's cookies and storage that lives
// outside the browser, and so outlasts it.
package checkpoint

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"browserd/internal/text"
)

// State is Playwright's storage state. Profiles store it, so its JSON form must not change.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Origin is what one origin has stored.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	Databases
}

// Databases is an origin's IndexedDB and private file system, each a list in Playwright's own form.
type Databases struct {
	IndexedDB json.RawMessage `json:"indexedDB,omitempty"`
	OPFS      json.RawMessage `json:"opfs,omitempty"`
}

// Size returns the length of the JSON.
func (d Databases) Size() int { return len(d.IndexedDB) + len(d.OPFS) }

// Item is an entry of web storage.
type Item struct {
	Name  string        `json:"name"`
	Value text.JSString `json:"value"`
}

func itemsOf(entries map[string]string) []Item {
	items := make([]Item, 0, len(entries))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		items = append(items, Item{name, text.JSString(entries[name])})
	}
	return items
}

// Sites returns the hosts that the state holds anything for.
func (s State) Sites() []string {
	sites := []string{}
	for _, cookie := range s.Cookies {
		sites = append(sites, strings.TrimPrefix(cookie.Domain, "."))
	}
	for _, origin := range s.Origins {
		_, host, _ := strings.Cut(origin.Origin, "://")
		if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
			host = host[:port]
		}
		sites = append(sites, host)
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}
