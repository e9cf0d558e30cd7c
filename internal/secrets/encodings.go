package secrets

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

const (
	// escape is a backslash, which JSON and Markdown may have doubled and a URL encoded.
	escape    = `(?:\\|(?i:%(?:25)?5c))`
	ampersand = `(?:&|\\+u0026|%(?:25)?26)`
	hash      = `(?:#|%(?:25)?23)`
	semicolon = `(?:;|(?i:%(?:25)?3b))`
	// lostCharacter is what is left of a character whose bytes were decoded in the wrong charset,
	// or that was written as a named entity. In a pattern, U+FFFD also matches a byte that is not UTF-8.
	lostCharacter = `(?:\x{fffd}|(?i:%ef%bf%bd)|\\+ufffd){1,4}|` + ampersand + `[A-Za-z][A-Za-z0-9]{1,8}` + semicolon
)

var (
	otherEscapes = map[rune][]string{
		' ': {`\+`, `(?i:%2b)`, entity("nbsp")}, '\u00a0': {entity("nbsp")},
		'+': {" ", "%20"}, // escape() and encodeURI() leave it, and a query's reader takes it for a space.
		'"': {entity("quot")}, '\'': {entity("apos")}, '&': {entity("amp")}, '<': {entity("lt")}, '>': {entity("gt")},
		'\n': {escape + `+n`, `(?i:%0d%0a)`, "\r\n", " "}, '\t': {escape + `+t`, " "},
		'\r': {escape + `+r`}, '\b': {escape + `+b`}, '\f': {escape + `+f`},
	}
	// legacyCharsets are those in which a page that is not in UTF-8 sends its forms.
	legacyCharsets = slices.Concat(charmap.All, japanese.All, korean.All, simplifiedchinese.All, traditionalchinese.All)
)

func entity(name string) string { return ampersand + name + semicolon }

// percentEncoded matches the bytes of one character in a URL. A later byte that is ASCII may stand as it is.
func percentEncoded(character string) string {
	var pattern strings.Builder
	for i, b := range []byte(character) {
		if i > 0 && b <= unicode.MaxASCII {
			fmt.Fprintf(&pattern, `(?:(?i:%%(?:25)?%02x)|\x%02x)`, b, b)
		} else {
			fmt.Fprintf(&pattern, "(?i:%%(?:25)?%02x)", b)
		}
	}
	return pattern.String()
}

// encodingsOf returns a pattern for each way to write a character. With lossy, these include the
// ways that no longer tell which character it was.
func encodingsOf(r rune, lossy bool) []string {
	plain := string(r)
	if plainRun.MatchString(plain) {
		return []string{plain}
	}
	var units strings.Builder
	for _, unit := range utf16.Encode([]rune{r}) { // As JSON writes it, or JavaScript's escape().
		fmt.Fprintf(&units, `(?:%s+|%%(?:25)?)u%04x`, escape, unit)
	}
	encodings := []string{
		percentEncoded(plain), "(?i:" + units.String() + ")", fmt.Sprintf("%s%s(?:0*%d|(?i:x0*%x))%s", ampersand, hash, r, r, semicolon),
	}
	if r <= unicode.MaxLatin1 {
		encodings = append(encodings, fmt.Sprintf("(?i:%s+x%02x)", escape, r))
	}
	if r > unicode.MaxASCII {
		encodings = append(encodings, inOtherCharsets(plain)...)
		if lossy {
			encodings = append(encodings, lostCharacter)
		}
	}
	// JSON and Markdown put backslashes before punctuation, and may be nested in each other or in a URL.
	return slices.Concat(encodings, otherEscapes[r], []string{escape + `*(?:` + regexp.QuoteMeta(plain) + "|" + percentEncoded(plain) + ")"})
}

// inOtherCharsets covers a character that a form sent in a legacy charset, and one whose UTF-8 was
// read as Latin-1, as the bytes of a header are.
func inOtherCharsets(character string) (encodings []string) {
	for _, charset := range legacyCharsets {
		if encoded, err := charset.NewEncoder().String(character); err == nil && encoded[0] > unicode.MaxASCII {
			encodings = append(encodings, percentEncoded(encoded))
		}
	}
	for _, charset := range []*charmap.Charmap{charmap.ISO8859_1, charmap.Windows1252} {
		misread, _ := charset.NewDecoder().String(character) // Every byte decodes to something.
		encodings = append(encodings, regexp.QuoteMeta(misread), percentEncoded(misread))
	}
	// The longest comes first, so that a match at the end of a value takes all of the character.
	slices.SortFunc(encodings, func(a, b string) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return strings.Compare(a, b)
	})
	return slices.Compact(encodings)
}
