package jsonrpc

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"go.uber.org/zap"

	"browserd/methods/registry"
	"browserd/server/internal/wire"
)

// FuzzEnvelope checks that any body gets well-formed responses or none, and never an internal error.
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
		if recorder.Code == http.StatusNoContent && answer == "" {
			return
		}
		if answer[0] != '[' {
			answer = "[" + answer + "]"
		}
		var responses []struct {
			JSONRPC    string
			ID, Result json.RawMessage
			Error      *struct{ Code int }
		}
		if err := json.Unmarshal([]byte(answer), &responses); err != nil || len(responses) == 0 {
			t.Fatalf("%s: %v", answer, err)
		}
		for _, r := range responses {
			if r.JSONRPC != "2.0" || r.ID == nil || (r.Result == nil) == (r.Error == nil) || r.Error != nil && r.Error.Code == -32603 {
				t.Fatal(answer)
			}
		}
	})
}
