// Package text makes strings and JSON from pages and users safe to show, and fits them to budgets.
// Budgets count Unicode code points.
package text

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Mask stands for a value that is not shown, whatever its length.
const Mask = "••••••"

var ansiEscape = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)

// Clean returns well-formed NFC text without ANSI codes or control characters
// other than line feeds and tabs.
func Clean(s string) string {
	if strings.Contains(s, "\x1b") {
		s = ansiEscape.ReplaceAllString(s, "")
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s))
}

// Line returns s cleaned and with each run of white space folded to one space.
func Line(s string) string {
	return strings.Join(strings.Fields(Clean(s)), " ")
}

// Len counts the characters of s as budgets do.
func Len(s string) int { return utf8.RuneCountInString(s) }

// Cut splits s after at most limit characters.
func Cut(s string, limit int) (head, rest string) {
	for offset := range s {
		if limit <= 0 {
			return s[:offset], s[offset:]
		}
		limit--
	}
	return s, ""
}

// Clip shortens s to at most limit characters, and shows that it did.
func Clip(s string, limit int) string {
	if _, rest := Cut(s, limit); rest == "" {
		return s
	}
	head, _ := Cut(s, limit-1)
	return head + "…"
}

// Page splits s into a head of at most limit characters and the rest, after a
// line feed where the second half of the head has one. head+rest is always s.
func Page(s string, limit int) (head, rest string) {
	head, rest = Cut(s, limit)
	if end := strings.LastIndexByte(head, '\n'); rest != "" && end >= len(head)/2 {
		return s[:end+1], s[end+1:]
	}
	return head, rest
}

// JSON encodes value without the HTML escapes that only cost tokens.
func JSON(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// Wildcard matches s against a pattern in which * stands for any run of characters.
func Wildcard(pattern, s string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return pattern == s
	}
	s, ok := strings.CutPrefix(s, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, s, ok = strings.Cut(s, part)
		}
	}
	return ok && strings.HasSuffix(s, parts[len(parts)-1])
}

// MatchURL applies a url filter: a substring, or a glob if it holds a *.
func MatchURL(filter, url string) bool {
	if strings.Contains(filter, "*") {
		return Wildcard(filter, url)
	}
	return strings.Contains(url, filter)
}

var standardAlphabet = strings.NewReplacer("-", "+", "_", "/", " ", "", "\t", "", "\r", "", "\n", "")

// FromBase64 decodes either alphabet, with or without padding and white space.
func FromBase64(encoded string) ([]byte, error) {
	if encoded = standardAlphabet.Replace(encoded); strings.HasSuffix(encoded, "=") {
		return base64.StdEncoding.DecodeString(encoded)
	}
	return base64.RawStdEncoding.DecodeString(encoded)
}
