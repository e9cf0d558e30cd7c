package text

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// JSString is a JavaScript string, which may hold half of a surrogate pair, as compressed data in
// web storage often does. encoding/json would replace such a half. Here it is kept, as the three
// bytes that UTF-8 would give its number.
type JSString string

// escapes matches a whole pair, a lone half, which it captures, or the start of any other escape.
var escapes = regexp.MustCompile(`(?i)\\(?:ud[89ab]..\\ud[c-f]..|u(d[89a-f]..)|.)`)

// UnmarshalJSON keeps the halves that stand alone.
func (s *JSString) UnmarshalJSON(encoded []byte) error {
	var whole string
	if err := json.Unmarshal(encoded, &whole); err != nil || !strings.ContainsRune(whole, '\uFFFD') {
		*s = JSString(whole)
		return err
	}
	var decoded []byte
	from := 1
	appendUpTo := func(end int) {
		var part string
		_ = json.Unmarshal(fmt.Appendf(nil, `"%s"`, encoded[from:end]), &part) // It is a valid string, cut between escapes.
		decoded = append(decoded, part...)
	}
	for _, match := range escapes.FindAllSubmatchIndex(encoded, -1) {
		if match[2] >= 0 {
			appendUpTo(match[0])
			half, _ := strconv.ParseUint(string(encoded[match[2]:match[3]]), 16, 16)
			decoded, from = append(decoded, 0xED, 0x80|byte(half>>6&0x3F), 0x80|byte(half&0x3F)), match[1]
		}
	}
	appendUpTo(len(encoded) - 1)
	*s = JSString(decoded)
	return nil
}

// MarshalJSON writes each lone half as an escape.
func (s JSString) MarshalJSON() ([]byte, error) {
	encoded, from := []byte{'"'}, 0
	appendUpTo := func(end int) {
		part, _ := JSON(string(s[from:end])) // A string always has an encoding.
		encoded = append(encoded, part[1:len(part)-1]...)
	}
	for at := 0; at+2 < len(s); at++ {
		if s[at] == 0xED && s[at+1] >= 0xA0 {
			appendUpTo(at)
			encoded = fmt.Appendf(encoded, `\u%04x`, 0xD000|int(s[at+1]&0x3F)<<6|int(s[at+2]&0x3F))
			from, at = at+3, at+2
		}
	}
	appendUpTo(len(s))
	return append(encoded, '"'), nil
}

// JSStrings is a map whose values go to and from JSON as a JSString does.
type JSStrings map[string]string

// MarshalJSON implements json.Marshaler.
func (m JSStrings) MarshalJSON() ([]byte, error) { return JSON(convertValues[JSString](m)) }

// UnmarshalJSON implements json.Unmarshaler.
func (m *JSStrings) UnmarshalJSON(encoded []byte) error {
	var decoded map[string]JSString
	err := json.Unmarshal(encoded, &decoded)
	if decoded != nil {
		*m = convertValues[string](decoded)
	}
	return err
}

func convertValues[To, From ~string](from map[string]From) map[string]To {
	to := make(map[string]To, len(from))
	for name, value := range from {
		to[name] = To(value)
	}
	return to
}
