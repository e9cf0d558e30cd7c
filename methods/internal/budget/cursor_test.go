package budget

import (
	"strings"
	"testing"
	"unicode/utf8"

	"browserd/methods/registry"
)

// FuzzCursor checks that any cursor is either refused or leads on, in whole characters and within
// the limit, to the text's end.
func FuzzCursor(f *testing.F) {
	for _, cursor := range []string{"abc.0", "abc.2", "abc.3", "abc.-1", "abc.+1", "abc.99999999999999999999", "abc", ".", "", "abc.1.2"} {
		f.Add(cursor, "hé😀\nsecond line\n", uint8(2))
	}
	f.Fuzz(func(t *testing.T, cursor, content string, size uint8) {
		content, limit := strings.ToValidUTF8(content, "?"), int(size)+1
		kept := textCache{texts: []*Text{{id: "abc", Content: content}}}
		whole, offset := kept.at(cursor)
		if whole == nil || !whole.startsCharacter(offset) {
			return
		}
		for more := true; more; {
			part, cut := whole.page(offset, limit)
			if more = cut.Truncated; !utf8.ValidString(part) || utf8.RuneCountInString(part) > limit ||
				!strings.HasPrefix(content[offset:], part) || more && part == "" {
				t.Fatalf("at %d: %q", offset, part)
			}
			_, offset = kept.at(whole.cursor(offset + len(part)))
		}
		if offset != len(content) {
			t.Fatalf("ended at %d of %d", offset, len(content))
		}
	})
}

// FuzzQueryCursor checks that a cursor gives its query back to the method that made it, and that no
// other method or spelling is taken.
func FuzzQueryCursor(f *testing.F) {
	for _, other := range []string{"", "?", "bnVsbA", "e30", "AAAAAHt9"} {
		f.Add("/api?q=<é>", 12, other, uint(9), byte('A'))
	}
	callOf := func(method string) *registry.Call {
		return &registry.Call{Method: &registry.Method{Spec: registry.Spec{Name: method}}}
	}
	type query struct {
		URL   string
		Since int
	}
	f.Fuzz(func(t *testing.T, url string, since int, other string, at uint, typo byte) {
		call, want, got := callOf("network.list"), query{strings.ToValidUTF8(url, "?"), since}, query{}
		cursor := Rest(call, want, 1, "requests").Cursor
		if err := Resume(call, Params{Cursor: cursor}, &got); err != nil || got != want {
			t.Fatalf("%v came back as %v, %v", want, got, err)
		}
		if Resume(callOf("console.list"), Params{Cursor: cursor}, &got) == nil {
			t.Fatalf("another method took %s", cursor)
		}
		miscopied := []byte(cursor)
		miscopied[at%uint(len(cursor))] = typo
		for _, wrong := range []string{other, string(miscopied), cursor[:at%uint(len(cursor))]} {
			if wrong != "" && wrong != cursor && Resume(call, Params{Cursor: wrong}, &got) == nil {
				t.Fatalf("%q was taken for %s", wrong, cursor)
			}
		}
	})
}
