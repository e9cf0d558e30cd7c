package text_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"browserd/internal/text"
)

func TestCleanAndLine(t *testing.T) {
	for _, test := range []struct{ given, clean, line string }{
		{"\x1b[31;1mred\x1b[0m", "red", "red"},
		{" a\r\n\tb\x00\u009b ", " a\n\tb ", "a b"},
		{"cafe\u0301\u00a0au lait", "café\u00a0au lait", "café au lait"},
		{"a\xffb", "a\ufffdb", "a\ufffdb"},
		{"a\u2028b", "a\u2028b", "a b"},
	} {
		if clean, line := text.Clean(test.given), text.Line(test.given); clean != test.clean || line != test.line {
			t.Errorf("%q: got %q and %q, want %q and %q", test.given, clean, line, test.clean, test.line)
		}
	}
}

func TestLineIsOneWellFormedLine(t *testing.T) {
	anyBytes := rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })
	rapid.Check(t, func(t *rapid.T) {
		line := text.Line(rapid.OneOf(anyBytes, rapid.String()).Draw(t, "given"))
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) || text.Line(line) != line {
			t.Fatalf("got %q", line)
		}
	})
}

var prose = rapid.StringOf(rapid.RuneFrom([]rune("ab \né語😀")))

func TestPagesLoseAndRepeatNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, limit := prose.Draw(t, "whole"), rapid.IntRange(1, 12).Draw(t, "limit")
		var joined, head string
		for rest := whole; rest != ""; joined += head {
			if head, rest = text.Page(rest, limit); head == "" || text.Len(head) > limit || !utf8.ValidString(head) {
				t.Fatalf("page %q", head)
			}
		}
		if joined != whole {
			t.Fatalf("joined to %q", joined)
		}
	})
}

func TestPagePrefersALateLineEnd(t *testing.T) {
	for given, want := range map[string]string{"abcd\nefgh": "abcd\n", "a\nbcdefgh": "a\nbcde", "abcd\ne": "abcd\ne"} {
		if head, _ := text.Page(given, 6); head != want {
			t.Errorf("%q: got %q, want %q", given, head, want)
		}
	}
}

func TestClipShowsThatItCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, limit := prose.Draw(t, "whole"), rapid.IntRange(1, 12).Draw(t, "limit")
		got := text.Clip(want, limit)
		if runes := []rune(want); len(runes) > limit {
			want = string(runes[:limit-1]) + "…"
		}
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestWildcardAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[a.*]{0,5}`).Draw(t, "pattern")
		oracle := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		for _, s := range rapid.SliceOfN(rapid.StringMatching(`[a.]{0,5}`), 20, 20).Draw(t, "strings") {
			if got := text.Wildcard(pattern, s); got != oracle.MatchString(s) {
				t.Fatalf("%q: got %v", s, got)
			}
		}
	})
}

func TestMatchURL(t *testing.T) {
	for filter, want := range map[string]bool{"": true, "/api/": true, "*/api/*": true, "/api/*": false, "*?q=1": true, "/API/": false} {
		if got := text.MatchURL(filter, "https://example.com/api/items?q=1"); got != want {
			t.Errorf("%q: got %v", filter, got)
		}
	}
}

func TestJSONLeavesHTMLAsItIs(t *testing.T) {
	if got, err := text.JSON([]string{"<a>&"}); string(got) != `["<a>&"]` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}
