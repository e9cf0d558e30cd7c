package checkpoint

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// MaxStorageBytes bounds the copy of a context's local storage, and of each tab's session storage.
const MaxStorageBytes = 16 << 20

// Storage mirrors one kind of web storage for many origins. The zero value is empty and safe for
// concurrent use.
type Storage struct {
	mu       sync.Mutex
	origins  map[string]*area
	bytes    int
	revision int
	// gaps holds the origins whose copy lacks something, until a reading replaces it.
	gaps map[string]Gap
}

type area struct {
	items   map[string]string
	touched time.Time
}

// Set records one write.
func (s *Storage) Set(origin, name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held, growth := s.touch(origin), len(name)+len(value)
	if old, ok := held.items[name]; ok {
		growth -= len(name) + len(old)
	}
	if s.bytes+growth > MaxStorageBytes {
		put(&s.gaps, origin, TooLarge)
		return
	}
	held.items[name] = value
	s.bytes += growth
}

// Remove records that an item was removed.
func (s *Storage) Remove(origin, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(s.touch(origin), name)
}

// Replace sets all of an origin's items from a reading begun at asOf, unless a later one is already
// known. If they do not fit, the last copy stays. It reports whether they differ from those held.
func (s *Storage) Replace(origin string, items map[string]string, asOf time.Time) (differs bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.origins[origin]
	if known == nil {
		known = &area{}
	}
	differs = !maps.Equal(known.items, items)
	if known.touched.After(asOf) {
		return differs
	}
	if delete(s.gaps, origin); !differs {
		known.touched = asOf
		return false
	}
	growth := sizeOf(items) - sizeOf(known.items)
	if s.bytes+growth > MaxStorageBytes {
		put(&s.gaps, origin, TooLarge)
		return true
	}
	held := s.touch(origin)
	clear(held.items)
	maps.Copy(held.items, items)
	held.touched = asOf
	s.bytes += growth
	return true
}

func sizeOf(items map[string]string) (bytes int) {
	for name, value := range items {
		bytes += len(name) + len(value)
	}
	return bytes
}

func (s *Storage) touch(origin string) *area {
	if s.origins == nil {
		s.origins = map[string]*area{}
	}
	if s.origins[origin] == nil {
		s.origins[origin] = &area{items: map[string]string{}}
		s.bytes += len(origin)
	}
	s.origins[origin].touched = time.Now()
	s.revision++
	return s.origins[origin]
}

func (s *Storage) remove(held *area, name string) {
	if value, ok := held.items[name]; ok {
		s.bytes -= len(name) + len(value)
		delete(held.items, name)
	}
}

// Items returns a copy of everything, by origin.
func (s *Storage) Items() map[string]map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := map[string]map[string]string{}
	for origin, held := range s.origins {
		if len(held.items) > 0 {
			all[origin] = maps.Clone(held.items)
		}
	}
	return all
}

// Revision grows with every change.
func (s *Storage) Revision() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.revision
}

// Origins returns the origins that have items, the one that was last written or read first.
func (s *Storage) Origins() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	origins := slices.DeleteFunc(slices.Sorted(maps.Keys(s.origins)), func(origin string) bool { return len(s.origins[origin].items) == 0 })
	slices.SortStableFunc(origins, func(a, b string) int { return s.origins[b].touched.Compare(s.origins[a].touched) })
	return origins
}

// MarkUnread records that an origin may have had writes which the copy lacks.
func (s *Storage) MarkUnread(origin string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	put(&s.gaps, origin, Unread)
}

// Gaps returns why the copy is not whole, or nil if it is.
func (s *Storage) Gaps() []Gap {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Compact(slices.Sorted(maps.Values(s.gaps)))
}

// ForgetGaps is for when the copy has been restored, so that the browser has no more than it.
func (s *Storage) ForgetGaps() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gaps = nil
}
