// Package wire holds what the front ends share: who is calling, bounded
// reading of messages, refusals, and the count of running calls.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"
	"unicode/utf8"

	"browserd/internal/fault"
)

const (
	maxNesting  = 128
	maxBatch    = 1000
	bodyTimeout = 2 * time.Minute
	// maxDiscard is how much of an oversized body is read and thrown away,
	// because many clients see no answer until they have sent it all.
	maxDiscard = 256 << 20
)

// ReadBody returns a body of at most limit bytes. If it cannot, it answers the request.
func ReadBody(w http.ResponseWriter, r *http.Request, limit int) (body []byte, ok bool) {
	controller := http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Now().Add(bodyTimeout))
	announced := r.ContentLength > int64(limit)
	if !announced {
		body, err := io.ReadAll(io.LimitReader(r.Body, int64(limit)+1))
		if err != nil {
			Refuse(w, http.StatusBadRequest, fault.New(fault.ParseError, "the request body did not arrive whole").WithHint("Send it again."))
			return nil, false
		}
		if len(body) <= limit {
			_ = controller.SetReadDeadline(time.Time{})
			return body, true
		}
	}
	if !announced || r.Header.Get("Expect") == "" {
		_, _ = io.CopyN(io.Discard, r.Body, maxDiscard)
	}
	Refuse(w, http.StatusRequestEntityTooLarge, TooLarge(limit))
	return nil, false
}

// TooLarge is the error for a message of more than limit bytes.
func TooLarge(limit int) *fault.Error {
	return fault.New(fault.TooLarge, "the request is larger than max_request_bytes (%d)", limit).
		WithHint("Send less in one request, or raise max_request_bytes.")
}

// CheckJSON returns the message without a byte-order mark or surrounding space,
// or says why it is not JSON that the service reads.
func CheckJSON(message []byte) ([]byte, *fault.Error) {
	const hint = "Send one JSON-RPC 2.0 message as UTF-8 JSON."
	message = bytes.Trim(bytes.TrimPrefix(message, []byte("\ufeff")), " \t\r\n")
	switch {
	case nestsTooDeep(message):
		return nil, fault.New(fault.InvalidRequest, "the JSON is nested deeper than the limit of %d levels", maxNesting).
			WithHint("Flatten the value, or pass it as a string.")
	case !utf8.Valid(message):
		return nil, fault.New(fault.ParseError, "the request is not UTF-8").WithHint(hint)
	case json.Valid(message):
		return message, nil
	}
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(message, new(json.RawMessage))); ok {
		offset = syntax.Offset
	}
	return nil, fault.New(fault.ParseError, "the request is not valid JSON (at byte %d of %d)", offset, len(message)).WithHint(hint)
}

func nestsTooDeep(message []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(message) && depth <= maxNesting; i++ {
		switch c := message[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxNesting
}

// SplitBatch returns the messages of an array that is known to be valid JSON.
func SplitBatch(body []byte) ([]json.RawMessage, *fault.Error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	_, _ = decoder.Token()
	var messages []json.RawMessage
	for decoder.More() {
		if len(messages) == maxBatch {
			return nil, fault.New(fault.InvalidRequest, "the batch has more than the limit of %d requests; none was run", maxBatch).
				WithHint("Split it into smaller batches.")
		}
		var message json.RawMessage
		if err := decoder.Decode(&message); err != nil {
			return nil, fault.From(err)
		}
		messages = append(messages, message)
	}
	if messages == nil {
		return nil, fault.New(fault.InvalidRequest, "the batch is empty").WithHint("Send at least one request.")
	}
	return messages, nil
}
