package jsonrpc

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"go.uber.org/zap"

	"browserd/methods/registry"
	"browserd/server/internal/wire"
)

// owedIDs reads a body by the specification, and returns the id of each response that it is owed. A body that is no request is owed a null.
func owedIDs(body []byte) (ids []any, isBatch bool) {
	var whole any
	if body = bytes.TrimPrefix(body, []byte("\ufeff")); !utf8.Valid(body) || !json.Valid(body) || decode(body, &whole) != nil {
		return []any{nil}, false
	}
	requests, _ := whole.([]any)
	if isBatch = len(requests) > 0; !isBatch {
		requests = []any{whole}
	}
	for _, each := range requests {
		request, _ := each.(map[string]any)
		_, named := request["method"].(string)
		switch request["params"].(type) {
		case string, json.Number, bool:
			named = false
		}
		id, hasID := request["id"]
		switch id.(type) {
		case bool, []any, map[string]any:
			id = nil
		}
		if hasID || !named || request["jsonrpc"] != "2.0" {
			ids = append(ids, id)
		}
	}
	return ids, isBatch
}

func decode(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// FuzzEnvelope checks that any body gets just the responses that it is owed, in order and well-formed, and never an internal error.
func FuzzEnvelope(f *testing.F) {
	for _, seed := range []string{
		``, ` `, `[]`, `[[]]`, `[1,null]`, `{`, "\ufeff{}", `"\ud800"`, `{"jsonrpc":"2.0","method":"a.b"}`, `{"jsonrpc":"2.0","id":null,"method":"a.b","params":[]}`,
		`[{"jsonrpc":"2.0","id":-1.5e3,"method":"a.b","params":null},{"jsonrpc":"2.0","id":{},"method":"a_b"}]`, `{"jsonrpc":2,"id":"\u0000","method":1}`,
	} {
		f.Add([]byte(seed))
	}
	method := registry.Define(registry.Spec{Name: "a.b"}, func(context.Context, *registry.Call, registry.None) (registry.None, error) {
		return registry.None{}, nil
	})
	handler := Handler{Calls: wire.NewCalls(registry.New(registry.Options{DefaultTimeout: time.Minute, Log: zap.NewNop()}, method)), MaxRequestBytes: 1 << 16}
	f.Fuzz(func(t *testing.T, body []byte) {
		recorder := httptest.NewRecorder()
		handler.ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/jsonrpc", bytes.NewReader(body)))
		answer := recorder.Body.String()
		if strings.Contains(answer, "the limit of") || recorder.Code == http.StatusRequestEntityTooLarge {
			return // The limits are ours, and not the specification's.
		}
		owed, isBatch := owedIDs(body)
		if len(owed) == 0 {
			if recorder.Code != http.StatusNoContent || answer != "" {
				t.Fatalf("notifications got %d %s", recorder.Code, answer)
			}
			return
		}
		if !isBatch {
			answer = "[" + answer + "]"
		}
		var responses []struct {
			JSONRPC    string
			ID, Result json.RawMessage
			Error      *struct{ Code int }
		}
		if err := json.Unmarshal([]byte(answer), &responses); err != nil || len(responses) != len(owed) || recorder.Code != http.StatusOK {
			t.Fatalf("%d %s, want the ids %v: %v", recorder.Code, answer, owed, err)
		}
		for i, r := range responses {
			var id any
			if r.JSONRPC != "2.0" || decode(r.ID, &id) != nil || id != owed[i] || (r.Result == nil) == (r.Error == nil) || r.Error != nil && r.Error.Code == -32603 {
				t.Fatalf("%s, want the ids %v", answer, owed)
			}
		}
	})
}
