// Package jsonrpc serves the methods as JSON-RPC 2.0 over HTTP.
package jsonrpc

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"browserd/internal/fault"
	"browserd/server/internal/wire"
)

// Handler answers POST requests of any Content-Type.
type Handler struct {
	Calls           *wire.Calls
	MaxRequestBytes int
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, ok := wire.ReadBody(w, r, h.MaxRequestBytes)
	if !ok {
		return
	}
	body, failure := wire.CheckJSON(body)
	switch {
	case failure != nil:
		wire.Refuse(w, http.StatusOK, failure)
	case body[0] == '[':
		h.serveBatch(w, r, body)
	default:
		if response := h.answer(r, body); response != nil {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(append(response, '\n'))
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	}
}

// serveBatch runs the calls in order, and writes each response as it comes so that none pile up.
func (h Handler) serveBatch(w http.ResponseWriter, r *http.Request, body []byte) {
	messages, failure := wire.SplitBatch(body)
	if failure != nil {
		wire.Refuse(w, http.StatusOK, failure)
		return
	}
	separator := "["
	for _, message := range messages {
		if r.Context().Err() != nil {
			return
		}
		if response := h.answer(r, message); response != nil {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, separator)
			_, _ = w.Write(response)
			separator = ","
		}
	}
	if separator == "[" {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	_, _ = io.WriteString(w, "]\n")
}

// answer runs one request and returns its response, which is nil for a notification.
func (h Handler) answer(r *http.Request, message []byte) []byte {
	request, id, failure := parse(message)
	if failure != nil {
		return wire.ErrorResponse(id, failure)
	}
	outcome := h.Calls.Call(r.Context(), wire.CallerOf(r), request.Method, *request.Params)
	switch {
	case request.Notif:
		return nil
	case outcome.Err != nil:
		return wire.ErrorResponse(id, outcome.Err)
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, []byte(id), []byte(outcome.Result))
}

// parse keeps the id as it was spelled, since jsonrpc2.ID misreads null, negative and fractional ones.
func parse(message []byte) (request jsonrpc2.Request, id json.RawMessage, failure *fault.Error) {
	var members map[string]json.RawMessage
	if message[0] != '{' || json.Unmarshal(message, &members) != nil {
		return request, nil, invalid("a request must be a JSON object")
	}
	id, params := members["id"], members["params"]
	if id != nil && !startsWith(id, `"n-0123456789`) {
		return request, nil, invalid(`"id" must be a string, a number or null`)
	}
	var version string
	switch {
	case json.Unmarshal(members["jsonrpc"], &version) != nil || version != "2.0":
		return request, id, invalid(`"jsonrpc" must be "2.0"`)
	case !startsWith(members["method"], `"`) || json.Unmarshal(members["method"], &request.Method) != nil:
		return request, id, invalid(`"method" must be a string`)
	case params != nil && !startsWith(params, "{[n"):
		return request, id, invalid(`"params" must be an object`)
	}
	request.Params, request.Notif = &params, id == nil
	return request, id, nil
}

// startsWith tells the type of a JSON value by its first character.
func startsWith(value json.RawMessage, characters string) bool {
	return len(value) > 0 && strings.IndexByte(characters, value[0]) >= 0
}

func invalid(message string) *fault.Error {
	return fault.New(fault.InvalidRequest, "%s", message).
		WithHint(`A request looks like {"jsonrpc":"2.0","id":1,"method":"page.info","params":{}}.`)
}
