// Package redact masks what looks like a credential in addresses, headers and bodies. It goes by
// names and shapes, so it is a convenience and not a security boundary.
package redact

import (
	"net/url"
	"regexp"
	"strings"

	"browserd/internal/text"
)

var (
	credentialName = regexp.MustCompile(
		`\b(\w*token|\w*secret|csrf\w*|xsrf|nonce|auth|authorization|authentication|authenticity|sectok|session|` +
			`\w*sessionid|\w*sessid|sid|jwt|` +
			`\w*password\d?|passwd|passphrase|pass|pwd?|otp|pin|cvv|cvc|cookie|credentials?|` +
			`signature|sig|apikey|(api|access|private|subscription) key|code verifier)\b`)
	wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)
	nonWord   = regexp.MustCompile(`[^\pL\pN]+`)
	longRun   = regexp.MustCompile(`[A-Za-z\d]{24,}`)

	token     = regexp.MustCompile(`(\bBearer )[\w.~+/=-]{8,}|\beyJ[\w-]+\.[\w-]+\.[\w-]*`)
	userInfo  = regexp.MustCompile(`(://)[^/?#\s"']+(@)`)
	queryPair = regexp.MustCompile(`(?:[?&#;]|^)([^=&#;?\s"'<>]{1,80})=([^&#\s"'<>]+)`)
	formPair  = regexp.MustCompile(`(?:&|^)([^=&]+)=([^&]+)`)
	jsonPair  = regexp.MustCompile(`"([^"\\]{1,80})"\s*:\s*(?:"((?:[^"\\]|\\.)+)|(\d+))`)
	formPart  = regexp.MustCompile(`(?s)form-data; name="([^"]*)"\r\n\r\n(.*?)\r\n--`)
	htmlField = regexp.MustCompile(`<(?:input|meta)\b[^<>]*?\bname="([^"]*)"[^<>]*?\b(?:value|content)="([^"]+)`)
	cookie    = regexp.MustCompile(`(^|;\s*)([^=;]*=)?[^;]+`)
	setCookie = regexp.MustCompile(`(?m)^([^=;\n]*=)?[^;\n]+`)
	shortUser = regexp.MustCompile(`(&|^)u=`)
)

// Name reports whether a header, field or parameter of that name would hold a credential.
func Name(name string) bool {
	if plain, err := url.QueryUnescape(name); err == nil {
		name = plain
	}
	return credentialName.MatchString(strings.ToLower(nonWord.ReplaceAllString(wordBreak.ReplaceAllString(name, "$1 $2"), " ")))
}

// Parameter is Name for a part of a query, where a long random value is taken for a credential too.
func Parameter(name, value string) bool {
	run := longRun.FindString(value)
	return Name(name) || name == "key" || strings.ContainsAny(run, "0123456789") && strings.Trim(run, "0123456789") != ""
}

// Masker masks unless Reveal is set, and notes whether it has.
type Masker struct {
	Reveal, Masked bool
	// Secrets, if set, masks configured secrets. It comes first, as a mask or a cut could leave half of one.
	Secrets func(string) string
}

// Raw masks configured secrets alone, in what need not be text.
func (m *Masker) Raw(s string) string {
	if m.Secrets == nil {
		return s
	}
	return m.Secrets(s)
}

func (m *Masker) choose(whole, masked string) string {
	if m.Reveal {
		return whole
	}
	m.Masked = m.Masked || masked != whole
	return masked
}

// Value masks all of a value.
func (m *Masker) Value(value string) string { return m.choose(value, text.Mask) }

// Text masks the credentials in an address, or in a text that may hold addresses, JSON or HTML.
func (m *Masker) Text(s string) string {
	if s = m.Raw(s); m.Reveal {
		return s
	}
	masked := userInfo.ReplaceAllString(s, "${1}"+text.Mask+"${2}")
	// A pattern with no fixed beginning is slow on a large body, so it is run only where it can match.
	if strings.Contains(s, "Bearer ") || strings.Contains(s, "eyJ") {
		masked = token.ReplaceAllString(masked, "${1}"+text.Mask)
	}
	if strings.Contains(s, "=") {
		masked = maskPairs(queryPair, masked, Parameter)
	}
	judged := map[string]bool{} // The rows of a list repeat their names.
	byName := func(name, _ string) bool {
		if _, known := judged[name]; !known {
			judged[name] = Name(name)
		}
		return judged[name]
	}
	masked = maskPairs(htmlField, maskPairs(jsonPair, masked, byName), byName)
	return m.choose(s, masked)
}

// Body masks the credentials in a body of a content type.
func (m *Masker) Body(contentType, body string) string {
	body = m.Raw(body)
	switch contentType = strings.ToLower(contentType); {
	case m.Reveal:
		return body
	case strings.Contains(contentType, "x-www-form-urlencoded") && !strings.HasPrefix(body, "{"):
		terse := shortUser.MatchString(body) // Some login forms name their fields u and p.
		return m.choose(body, maskPairs(formPair, body, func(name, value string) bool {
			return Parameter(name, value) || terse && name == "p"
		}))
	case strings.HasPrefix(contentType, "multipart/"):
		return m.choose(body, maskPairs(formPart, body, Parameter))
	}
	return m.Text(body)
}

// Header masks a header's value. Cookies keep their names and attributes.
func (m *Masker) Header(name, value string) string {
	value = m.Raw(value)
	switch name = strings.ToLower(name); {
	case name == "proxy-authorization": // Only a remote browser sends one, and it is not the caller's to reveal.
		return text.Mask
	case name == "cookie":
		return m.choose(value, cookie.ReplaceAllString(value, "${1}${2}"+text.Mask))
	case name == "set-cookie":
		return m.choose(value, setCookie.ReplaceAllString(value, "${1}"+text.Mask))
	case Name(name) && !strings.HasPrefix(name, "access-control-"):
		return m.Value(value)
	}
	return m.Text(value)
}

// Headers returns a masked copy.
func (m *Masker) Headers(headers map[string]string) map[string]string {
	masked := make(map[string]string, len(headers))
	for name, value := range headers {
		masked[name] = m.Header(name, value)
	}
	return masked
}

// maskPairs masks the values that secret picks. The pattern's first group is a name and its second
// the value; a third is a JSON number in its place.
func maskPairs(pattern *regexp.Regexp, s string, secret func(name, value string) bool) string {
	var out strings.Builder
	copied := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(s, -1) {
		from, to, mask := at[4], at[5], text.Mask
		if from < 0 {
			from, to, mask = at[6], at[7], `"`+text.Mask+`"`
		}
		if secret(s[at[2]:at[3]], s[from:to]) {
			out.WriteString(s[copied:from] + mask)
			copied = to
		}
	}
	return out.String() + s[copied:]
}
