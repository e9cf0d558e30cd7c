// Package ring is a log bounded by count and by bytes that forgets its oldest entries.
package ring

import (
	"slices"
	"sync"
)

// Entry is a value with its sequence number.
type Entry[T any] struct {
	Seq   int
	Value T
	size  int
}

// Ring is safe for concurrent use. Sequence numbers start at 1 and never repeat.
type Ring[T any] struct {
	mu                 sync.Mutex
	maxCount, maxBytes int
	entries            []Entry[T]
	bytes              int
	last, dropped      int
}

// New returns a ring that holds at most maxCount entries and maxBytes.
func New[T any](maxCount, maxBytes int) *Ring[T] {
	return &Ring[T]{maxCount: maxCount, maxBytes: maxBytes}
}

// Add appends a value that weighs size bytes and returns its sequence number.
func (r *Ring[T]) Add(value T, size int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last++
	r.entries = append(r.entries, Entry[T]{Seq: r.last, Value: value, size: size})
	r.bytes += size
	for len(r.entries) > r.maxCount || r.bytes > r.maxBytes {
		r.forgetOldest()
		r.dropped++
	}
	return r.last
}

// Skip counts a value as dropped without adding it. Its sequence number is used up.
func (r *Ring[T]) Skip() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last++
	r.dropped++
}

// find returns the index of the first entry whose number is seq or more, and whether it is seq.
func (r *Ring[T]) find(seq int) (int, bool) {
	return slices.BinarySearchFunc(r.entries, seq, func(entry Entry[T], seq int) int { return entry.Seq - seq })
}

func (r *Ring[T]) forgetOldest() {
	r.bytes -= r.entries[0].size
	r.entries[0] = Entry[T]{}
	r.entries = r.entries[1:]
}

// Since returns the entries after seq, oldest first.
func (r *Ring[T]) Since(seq int) []Entry[T] {
	r.mu.Lock()
	defer r.mu.Unlock()
	first, _ := r.find(min(seq, r.last) + 1)
	return append([]Entry[T](nil), r.entries[first:]...)
}

// Get returns the value with that sequence number, if it is still held.
func (r *Ring[T]) Get(seq int) (value T, held bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at, held := r.find(seq)
	if !held {
		return value, false
	}
	return r.entries[at].Value, true
}

// Last returns the newest sequence number given out.
func (r *Ring[T]) Last() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.last
}

// Dropped counts the entries lost to the bounds since the last Clear.
func (r *Ring[T]) Dropped() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dropped
}

// ClearThrough forgets the entries up to seq, and the count of those dropped before them.
func (r *Ring[T]) ClearThrough(seq int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropped = 0
	for len(r.entries) > 0 && r.entries[0].Seq <= seq {
		r.forgetOldest()
	}
}

// Clear forgets every entry; numbering goes on.
func (r *Ring[T]) Clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries, r.bytes, r.dropped = nil, 0, 0
}
