package traffic

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/registry"
)

// payload is the parameters that give a body.
type payload struct {
	Headers    map[string]registry.Text `json:"headers"`
	JSON       json.RawMessage          `json:"json" doc:"The body as a JSON value, which sets the content type."`
	Body       *string                  `json:"body" doc:"The body as text."`
	BodyBase64 *string                  `json:"body_base64" doc:"The body as bytes."`
}

// read returns the headers, with a content type where the body implies one, and the body.
func (p payload) read() (header http.Header, body []byte, err error) {
	header = http.Header{}
	for name, value := range p.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(string(value)) {
			return nil, nil, fault.Params(`parameter "headers": %q is not a header name with one line of text`, text.Clip(name, 80))
		}
		header.Set(name, string(value))
	}
	switch err = atMostOne("json, body and body_base64", p.JSON != nil, p.Body != nil, p.BodyBase64 != nil); {
	case err != nil:
	case p.JSON != nil:
		body = unquoted(p.JSON)
		defaultType(header, "application/json")
	case p.Body != nil:
		body = []byte(*p.Body)
	case p.BodyBase64 != nil:
		if body, err = text.FromBase64(*p.BodyBase64); err != nil {
			err = fault.Params(`parameter "body_base64" is not valid base64`)
		}
	}
	return header, body, err
}

func defaultType(header http.Header, contentType string) {
	header.Set("Content-Type", cmp.Or(header.Get("Content-Type"), contentType))
}

// atMostOne refuses parameters that rule each other out.
func atMostOne(names string, given ...bool) error {
	count := 0
	for _, is := range given {
		if is {
			count++
		}
	}
	if count > 1 {
		return fault.Params("give only one of the parameters %s", names)
	}
	return nil
}

var errBadForm = fault.Params(
	`parameter "form" must be a list of [name, value] or of {name, value}, or an object; ` +
		`a value is text, a number, a boolean or a list of them`)

// encodeForm keeps the order of the fields, and the spelling of numbers.
func encodeForm(form json.RawMessage) ([]byte, error) {
	fields, ok := formFields(unquoted(form))
	if !ok {
		return nil, errBadForm
	}
	var pairs []string
	for _, field := range fields {
		values := []json.RawMessage{field.Value}
		if field.Value[0] == '[' {
			values = text.ItemsOf(field.Value)
		}
		for _, value := range values {
			if strings.ContainsRune("[{n", rune(value[0])) {
				return nil, errBadForm
			}
			plain := string(value)
			_ = json.Unmarshal(value, &plain) // A number or a boolean stays as it is.
			pairs = append(pairs, url.QueryEscape(field.Key)+"="+url.QueryEscape(plain))
		}
	}
	return []byte(strings.Join(pairs, "&")), nil
}

func formFields(form json.RawMessage) (fields []text.Member, ok bool) {
	if form[0] != '[' {
		return text.MembersOf(form), form[0] == '{'
	}
	for _, item := range text.ItemsOf(form) {
		var field struct {
			Name  string
			Value json.RawMessage
		}
		if pair := text.ItemsOf(item); len(pair) == 2 && json.Unmarshal(pair[0], &field.Name) == nil {
			field.Value = pair[1]
		} else if json.Unmarshal(item, &field) != nil || field.Name == "" || field.Value == nil {
			return nil, false
		}
		fields = append(fields, text.Member{Key: field.Name, Value: field.Value})
	}
	return fields, true
}

// unquoted returns the object or list that a string spells, as shells and models send them, and any
// other value as it is.
func unquoted(value json.RawMessage) json.RawMessage {
	var spelled string
	_ = json.Unmarshal(value, &spelled) // What is no string spells nothing.
	if inner := []byte(strings.TrimSpace(spelled)); bytes.IndexAny(inner, "{[") == 0 && json.Valid(inner) {
		return inner
	}
	return value
}
