package secrets

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"browserd/internal/text"
)

// Everyone stands for all owners, as in the log. It is no owner's name.
const Everyone = ""

// spellingsOf allows each character its own encoding, since encoders disagree on which ones to escape.
func spellingsOf(value string) *regexp.Regexp {
	var forms []string
	for _, form := range slices.Compact([]string{value, norm.NFC.String(value)}) {
		var pattern strings.Builder
		for _, r := range form {
			pattern.WriteString("(?:" + strings.Join(encodingsOf(r), "|") + ")")
		}
		forms = append(forms, pattern.String())
	}
	return regexp.MustCompile(strings.Join(forms, "|"))
}

func encodingsOf(r rune) []string {
	plain := string(r)
	if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return []string{plain}
	}
	var percent, escaped strings.Builder
	for _, b := range []byte(plain) {
		fmt.Fprintf(&percent, "%%(?:25)?%02x", b)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		fmt.Fprintf(&escaped, `\\+u%04x`, unit)
	}
	encodings := []string{"(?i:" + percent.String() + ")", "(?i:" + escaped.String() + ")", fmt.Sprintf("&#%d;|(?i:&#x%x;)", r, r), regexp.QuoteMeta(html.EscapeString(plain))}
	encodings = append(encodings, map[rune][]string{
		' ': {`\+`, `&nbsp;`}, '"': {`&quot;`}, '\n': {`\\+n`, `(?i:%0d%0a)`, " "}, '\t': {`\\+t`, " "}, '\r': {`\\+r`},
	}[r]...)
	// JSON and Markdown put backslashes before punctuation, and may be nested in each other or in a URL.
	return append(encodings, `(?:\\|(?i:%5c))*(?:`+regexp.QuoteMeta(plain)+"|(?i:"+percent.String()+"))")
}

// of returns the secrets that are masked for an owner. Those of others are not, or the mask would confirm a guess at them.
func (v *Vault) of(owner string) []secret {
	if owner == Everyone {
		return v.secrets
	}
	return slices.DeleteFunc(slices.Clone(v.secrets), func(s secret) bool { return !s.belongsTo(owner) })
}

// Mask puts each of the owner's secrets in text back to its placeholder.
func (v *Vault) Mask(owner, text string) string { return mask(v.of(owner), text) }

func mask(secrets []secret, text string) string {
	for _, s := range secrets {
		text = s.spellings.ReplaceAllLiteralString(text, "{{secret:"+s.name+"}}")
	}
	return text
}

// MaskJSON is Mask for each string of a JSON text, which stays valid. Images are passed over.
func (v *Vault) MaskJSON(owner string, encoded []byte) []byte {
	secrets := v.of(owner)
	if len(secrets) == 0 {
		return encoded
	}
	masked := make([]byte, 0, len(encoded))
	for {
		start := bytes.IndexByte(encoded, '"')
		if start < 0 {
			return append(masked, encoded...)
		}
		end := start + 1
		for ; end < len(encoded) && encoded[end] != '"'; end++ {
			if encoded[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(encoded))
		masked = append(masked, encoded[:start]...)
		literal := encoded[start:end]
		var content string
		if !bytes.HasSuffix(masked, []byte(`"image_base64":`)) && json.Unmarshal(literal, &content) == nil {
			if changed := mask(secrets, content); changed != content {
				literal, _ = text.JSON(changed)
			}
		}
		masked, encoded = append(masked, literal...), encoded[end:]
	}
}
