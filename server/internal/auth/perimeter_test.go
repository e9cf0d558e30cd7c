package auth

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/zap"

	"browserd/config"
)

// The peer rule is tested on the handler, so that no test traffic leaves loopback.
func TestPeerRule(t *testing.T) {
	for _, test := range []struct {
		peer   string
		auth   config.Auth
		served bool
	}{
		{"127.0.0.9:1", config.Auth{}, true},
		{"[::1]:1", config.Auth{}, true},
		{"[::ffff:127.0.0.1]:1", config.Auth{}, true},
		{"192.0.2.1:1", config.Auth{}, false},
		{"[2001:db8::1]:1", config.Auth{}, false},
		{"192.0.2.1:1", config.Auth{AllowNone: true}, true},
		{"192.0.2.1:1", config.Auth{Token: "t"}, true},
	} {
		request, response := httptest.NewRequest(http.MethodPost, "http://localhost/jsonrpc", nil), httptest.NewRecorder()
		request.RemoteAddr = test.peer
		request.Header.Set("X-Forwarded-For", "127.0.0.1")
		served := false
		New(config.Config{Auth: test.auth}, zap.NewNop(), func(string) {}).Perimeter(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { served = true })).ServeHTTP(response, request)
		explained := response.Code == http.StatusForbidden && strings.Contains(response.Body.String(), "auth.token or auth.allow_none")
		if served != test.served || explained == served {
			t.Errorf("%+v: got %d %s", test, response.Code, response.Body)
		}
	}
}
