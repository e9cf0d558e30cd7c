package traffic

import (
	"bytes"
	"mime"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// content is a body in a result: text where it is text, and otherwise base64.
type content struct {
	Body       *string `json:"body,omitempty"`
	BodyBase64 string  `json:"body_base64,omitempty"`
}

var (
	textType    = regexp.MustCompile(`^text/|[/+](json|xml|javascript|x-www-form-urlencoded|x-ndjson|yaml)$`)
	xmlEncoding = regexp.MustCompile(`^<\?xml[^>]*encoding=["']([\w-]+)`)
)

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// withoutHalfRune takes off the part of a UTF-8 character that a cut has left.
func withoutHalfRune(data []byte) []byte {
	for end := len(data) - 1; end >= max(len(data)-utf8.UTFMax+1, 0); end-- {
		if utf8.RuneStart(data[end]) && !utf8.FullRune(data[end:]) {
			return data[:end]
		}
	}
	return data
}

// decode returns a body as text, by its byte order mark or the charset that it declares, unless it
// is binary. cut says that it is only a beginning.
func decode(contentType string, data []byte, cut bool) (decoded string, ok bool) {
	media, parameters, _ := mime.ParseMediaType(contentType)
	plain := data
	if cut {
		plain = withoutHalfRune(data)
	}
	if !textType.MatchString(media) && parameters["charset"] == "" {
		return string(plain), isText(plain)
	}
	encoding, name, declared := charset.DetermineEncoding(data, contentType)
	if stated := xmlEncoding.FindSubmatch(data); !declared && stated != nil {
		if known, knownName := charset.Lookup(string(stated[1])); known != nil {
			encoding, name, declared = known, knownName, true
		}
	}
	if name == "utf-8" || !declared && name == "windows-1252" && isText(plain) { // windows-1252 is the guess for anything.
		return strings.TrimPrefix(string(plain), "\ufeff"), isText(plain)
	}
	converted, err := encoding.NewDecoder().Bytes(data)
	if cut {
		converted = bytes.TrimSuffix(converted, []byte(string(utf8.RuneError)))
	}
	return strings.TrimPrefix(string(converted), "\ufeff"), err == nil && isText(converted)
}

// fileName is what a response would be saved as. The store cleans it.
func fileName(address *url.URL, disposition string) string {
	if _, parameters, err := mime.ParseMediaType(disposition); err == nil && parameters["filename"] != "" {
		return parameters["filename"]
	}
	if address == nil || strings.Trim(address.Path, "/") == "" {
		return "response"
	}
	return path.Base(address.Path)
}
