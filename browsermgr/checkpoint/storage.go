package checkpoint

import (
	"maps"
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
	overflow bool
}

type area struct {
	items   map[string]string
	touched time.Time
}

// Set records one write.
func (s *Storage) Set(origin, name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.set(s.touch(origin), name, value)
}

// Remove records that an item was removed.
func (s *Storage) Remove(origin, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(s.touch(origin), name)
}

// Replace sets all of an origin's items from a reading taken at asOf, unless a later write is already
// known. It reports whether they differ from those that were held.
func (s *Storage) Replace(origin string, items map[string]string, asOf time.Time) (differs bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.origins[origin]
	if known == nil && len(items) == 0 || known != nil && maps.Equal(known.items, items) {
		return false
	}
	if known != nil && known.touched.After(asOf) {
		return true
	}
	held := s.touch(origin)
	held.touched = asOf
	for name := range held.items {
		s.remove(held, name)
	}
	for name, value := range items {
		s.set(held, name, value)
	}
	return true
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

func (s *Storage) set(held *area, name, value string) {
	s.remove(held, name)
	if s.bytes+len(name)+len(value) > MaxStorageBytes {
		s.overflow = true
		return
	}
	held.items[name] = value
	s.bytes += len(name) + len(value)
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

// Overflowed reports whether an item was ever left out because there was no room.
func (s *Storage) Overflowed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.overflow
}
