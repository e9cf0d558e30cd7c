package checkpoint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"
)

// MaxIndexedDBBytes bounds the copy of a context's IndexedDB, as JSON.
const MaxIndexedDBBytes = 16 << 20

// Jar holds what all tabs of a context share. The zero value is empty and safe for concurrent use.
type Jar struct {
	Local Storage

	mu        sync.Mutex
	cookies   []Cookie
	databases map[string]json.RawMessage
	revision  int
	oversized bool
}

// SetCookies replaces the context's whole list of cookies.
func (j *Jar) SetCookies(cookies []Cookie) {
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.PartitionKey, b.PartitionKey))
	})
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Equal(j.cookies, cookies) {
		j.cookies = cookies
		j.revision++
	}
}

// SetOrigins replaces the storage of every origin with a reading taken at asOf. An origin that is
// not listed had none.
func (j *Jar) SetOrigins(origins []Origin, asOf time.Time) {
	databases, size, oversized := map[string]json.RawMessage{}, 0, false
	emptied := j.Local.Items()
	for _, origin := range origins {
		delete(emptied, origin.Origin)
		items := map[string]string{}
		for _, item := range origin.LocalStorage {
			items[item.Name] = item.Value
		}
		j.Local.Replace(origin.Origin, items, asOf)
		var compact bytes.Buffer
		switch _ = json.Compact(&compact, origin.IndexedDB); {
		case compact.Len() <= len("null"):
		case size+compact.Len() > MaxIndexedDBBytes:
			oversized = true
		default:
			databases[origin.Origin], size = compact.Bytes(), size+compact.Len()
		}
	}
	for origin := range emptied {
		j.Local.Replace(origin, nil, asOf)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.oversized = oversized
	if !maps.EqualFunc(j.databases, databases, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
		j.databases = databases
		j.revision++
	}
}

// SkipIndexedDB notes that IndexedDB is too large to read. It drops the older copy, which would
// otherwise be mistaken for the latest.
func (j *Jar) SkipIndexedDB() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.oversized = true; j.databases != nil {
		j.databases = nil
		j.revision++
	}
}

// HasIndexedDB reports whether the context had any database when it was last read.
func (j *Jar) HasIndexedDB() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.databases) > 0 || j.oversized
}

// Incomplete reports whether something was left out for its size.
func (j *Jar) Incomplete() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.oversized || j.Local.Overflowed()
}

// Revision grows with every change.
func (j *Jar) Revision() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.revision + j.Local.Revision()
}

// State returns a copy of everything.
func (j *Jar) State() State {
	local := j.Local.Items()
	j.mu.Lock()
	defer j.mu.Unlock()
	state := State{Cookies: append([]Cookie{}, j.cookies...), Origins: []Origin{}}
	origins := slices.AppendSeq(slices.Collect(maps.Keys(local)), maps.Keys(j.databases))
	slices.Sort(origins)
	for _, origin := range slices.Compact(origins) {
		state.Origins = append(state.Origins, Origin{origin, itemsOf(local[origin]), j.databases[origin]})
	}
	return state
}
