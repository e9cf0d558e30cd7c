package budget

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzCursor checks that any cursor is either refused or leads on, in whole characters and within the limit, to the text's end.
func FuzzCursor(f *testing.F) {
	for _, cursor := range []string{"abc.0", "abc.2", "abc.3", "abc.-1", "abc.+1", "abc.99999999999999999999", "abc", ".", "", "abc.1.2"} {
		f.Add(cursor, "hé😀\nsecond line\n", uint8(2))
	}
	f.Fuzz(func(t *testing.T, cursor, content string, size uint8) {
		content, limit := strings.ToValidUTF8(content, "?"), int(size)+1
		kept := shelf{texts: []*Text{{id: "abc", Content: content}}}
		whole, offset := kept.at(cursor)
		if whole == nil || !whole.startsCharacter(offset) {
			return
		}
		for more := true; more; {
			part, cut := whole.page(offset, limit)
			if more = cut.Truncated; !utf8.ValidString(part) || utf8.RuneCountInString(part) > limit || !strings.HasPrefix(content[offset:], part) || more && part == "" {
				t.Fatalf("at %d: %q", offset, part)
			}
			_, offset = kept.at(whole.cursor(offset + len(part)))
		}
		if offset != len(content) {
			t.Fatalf("ended at %d of %d", offset, len(content))
		}
	})
}
