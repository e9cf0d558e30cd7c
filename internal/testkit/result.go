package testkit

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
)

// Result is a JSON value. Its accessors take a path such as "changes.new_tabs.0.url",
// or "" for the value itself, and fail the test if it is missing or of another type.
type Result struct {
	t   testing.TB
	raw json.RawMessage
}

// Parse wraps JSON text. Text that is not JSON has no paths.
func Parse(t testing.TB, encoded string) Result { return Result{t, json.RawMessage(encoded)} }

// String returns the JSON as it was sent.
func (r Result) String() string { return string(r.raw) }

func (r Result) find(path string) (json.RawMessage, bool) {
	raw := r.raw
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		var members map[string]json.RawMessage
		var items []json.RawMessage
		if json.Unmarshal(raw, &members) == nil {
			raw = members[step]
		} else if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(raw, &items) == nil && i >= 0 && i < len(items) {
			raw = items[i]
		} else {
			return nil, false
		}
	}
	return raw, raw != nil
}

// Has reports whether the path exists, even if it holds null.
func (r Result) Has(path string) bool {
	_, found := r.find(path)
	return found
}

// At returns the value at the path.
func (r Result) At(path string) Result {
	r.t.Helper()
	raw, found := r.find(path)
	if !found {
		r.t.Fatalf("no %q in %.3000s", path, r)
	}
	return Result{r.t, raw}
}

// Decode stores the value at the path in target.
func (r Result) Decode(path string, target any) {
	r.t.Helper()
	if err := json.Unmarshal(r.At(path).raw, target); err != nil {
		r.t.Fatalf("%q in %.3000s: %v", path, r, err)
	}
}

func read[T any](r Result, path string) (value T) {
	r.t.Helper()
	var held *T
	if r.Decode(path, &held); held == nil {
		r.t.Fatalf("%q is null in %.3000s", path, r)
		return value
	}
	return *held
}

// Str returns a string.
func (r Result) Str(path string) string { r.t.Helper(); return read[string](r, path) }

// Int returns a whole number.
func (r Result) Int(path string) int { r.t.Helper(); return read[int](r, path) }

// Float returns a number.
func (r Result) Float(path string) float64 { r.t.Helper(); return read[float64](r, path) }

// Bool returns a boolean. One that is left out is false.
func (r Result) Bool(path string) bool { r.t.Helper(); return r.Has(path) && read[bool](r, path) }

// JSON returns the value as JSON text.
func (r Result) JSON(path string) string { r.t.Helper(); return r.At(path).String() }

// Strings returns a list of strings. One that is left out is empty.
func (r Result) Strings(path string) (list []string) {
	r.t.Helper()
	for _, item := range r.List(path) {
		list = append(list, item.Str(""))
	}
	return list
}

// List returns the items of a list. One that is left out is empty.
func (r Result) List(path string) (list []Result) {
	r.t.Helper()
	if !r.Has(path) {
		return nil
	}
	var items []json.RawMessage
	r.Decode(path, &items)
	for _, item := range items {
		list = append(list, Result{r.t, item})
	}
	return list
}

// Equal fails the test, and goes on, unless got is want.
func Equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// Contains fails the test, and goes on, unless text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// Lacks fails the test, and goes on, if text holds any part.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q must not be in:\n%.3000s", part, text)
		}
	}
}
