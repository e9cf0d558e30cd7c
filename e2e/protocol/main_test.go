// Package protocol_test checks the transports, the guards in front of them and the command line.
package protocol_test

import (
	"net/http"
	"testing"

	"browserd/internal/testkit"
)

const (
	requestLimit   = 1 << 20
	newestRevision = "2026-07-28"
)

type P = testkit.P

func TestMain(m *testing.M) {
	testkit.Main(m, testkit.Config("tool_profile", "full"), testkit.Config("max_request_bytes", requestLimit),
		testkit.Config("allowed_origins", []string{"https://app.example"}), testkit.Config("allowed_hosts", []string{"browserd.example"}))
}

// formSite serves the page of the main scenario.
func formSite(t *testing.T) *testkit.Website {
	return testkit.Site(t, map[string]string{"/": `<title>Greeter</title><input id="name">
		<button onclick="out.textContent = 'Hello, ' + document.querySelector('#name').value">Greet</button><p id="out"></p>`})
}

// gate is a page that loads only once it is opened.
type gate struct {
	url           string
	reached, open chan struct{}
}

func newGate(t *testing.T) gate {
	g := gate{reached: make(chan struct{}, 8), open: make(chan struct{})}
	g.url = testkit.Site(t, map[string]http.HandlerFunc{"/": func(w http.ResponseWriter, r *http.Request) {
		g.reached <- struct{}{}
		select {
		case <-g.open:
			_, _ = w.Write([]byte("<title>Through</title>"))
		case <-r.Context().Done():
		}
	}}).URL
	return g
}

func (g gate) await(t *testing.T) {
	t.Helper()
	testkit.Eventually(t, "the browser asks for the page", func() bool { return len(g.reached) > 0 })
}
