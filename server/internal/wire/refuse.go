package wire

import (
	"encoding/json"
	"net/http"

	"github.com/sourcegraph/jsonrpc2"

	"browserd/internal/fault"
	"browserd/internal/text"
)

// response is our own because jsonrpc2.Response cannot hold every id.
type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Error   *jsonrpc2.Error `json:"error"`
}

// ErrorResponse encodes a JSON-RPC error response. A nil id is null.
func ErrorResponse(id json.RawMessage, failure *fault.Error) []byte {
	data, err := text.JSON(failure.Data())
	if err != nil {
		return ErrorResponse(id, fault.From(err))
	}
	encoded, _ := text.JSON(response{"2.0", id, &jsonrpc2.Error{Code: int64(failure.Kind.Code()), Message: failure.Message, Data: &data}})
	return encoded
}

// Refuse answers with an HTTP status and the error in its JSON-RPC form.
func Refuse(w http.ResponseWriter, status int, failure *fault.Error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(ErrorResponse(nil, failure), '\n'))
}
