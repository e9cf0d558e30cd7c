// Package scripting_test drives the puppeteer methods, evaluation and contexts through JSON-RPC.
package scripting_test

import (
	"net/http"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

type P = testkit.P

func TestMain(m *testing.M) { testkit.Main(m) }

// open returns a client whose fresh context shows the page.
func open(t *testing.T, page any) (*testkit.Client, *testkit.Website) {
	t.Helper()
	site := testkit.Site(t, map[string]any{"/": page})
	client := testkit.Shared(t).Client(t)
	visit(client, site.URL)
	return client, site
}

func visit(client *testkit.Client, url string) testkit.Result {
	return client.Call("puppeteer.navigate", P{"url": url})
}

// run returns a script's value as JSON.
func run(client *testkit.Client, script string) string {
	return client.Call("puppeteer.execute_javascript", P{"script": script}).JSON("result")
}

func title(client *testkit.Client) string {
	return client.Call("puppeteer.get_page_title", nil).Str("title")
}

// served is a page with a status and a header.
func served(status int, name, value, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set(name, value)
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

func neverAnswer(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// loggedFor reports whether one line of the log holds both the context and the outcome.
func loggedFor(logs, context, outcome string) bool {
	for line := range strings.Lines(logs) {
		if strings.Contains(line, context) && strings.Contains(line, outcome) {
			return true
		}
	}
	return false
}
