package testkit

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
)

// Website is a loopback HTTP server. Handlers may be added while it runs.
type Website struct {
	*http.ServeMux
	// URL is the origin, such as http://127.0.0.1:41234.
	URL string
	// OtherURL reaches the same pages as another site, through localhost.
	OtherURL string
}

// Site serves pages until the test ends. A key is a ServeMux pattern, except that
// "/" is the root alone. A value is a handler, or a string: HTML, unless the key's
// extension says otherwise. To mix them, pass a map[string]any.
func Site[V any](t testing.TB, pages map[string]V) *Website {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	for pattern, page := range pages {
		if pattern == "/" {
			pattern = "/{$}"
		}
		switch page := any(page).(type) {
		case string:
			contentType := cmp.Or(mime.TypeByExtension(path.Ext(pattern)), "text/html; charset=utf-8")
			mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", contentType)
				_, _ = io.WriteString(w, page)
			})
		case http.Handler:
			mux.Handle(pattern, page)
		case func(http.ResponseWriter, *http.Request):
			mux.HandleFunc(pattern, page)
		default:
			t.Fatalf("page %s is a %T, want a string or a handler", pattern, page)
		}
	}
	server := httptest.NewServer(mux)
	t.Cleanup(func() { _ = server.Config.Close() }) // Unlike server.Close, it does not wait for handlers that hang.
	return &Website{mux, server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)}
}
