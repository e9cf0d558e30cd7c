package scripting_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

// withOptions returns a client for a new context that has the options.
func withOptions(t *testing.T, options P) *testkit.Client {
	t.Helper()
	client := testkit.Shared(t).Client(t)
	client.Call("context.create", P{"context": client.Context, "options": options})
	return client
}

func camelCase(options P) P {
	renamed := P{}
	for name, value := range options {
		name = regexp.MustCompile(`_.`).ReplaceAllStringFunc(name, func(s string) string { return strings.ToUpper(s[1:]) })
		renamed[strings.NewReplacer("Https", "HTTPS", "aHttp", "aHTTP", "Csp", "CSP", "Url", "URL").Replace(name)] = value
	}
	return renamed
}

func TestOptionsTakeEffectInBothSpellings(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t, map[string]any{"/sw.js": "", "/app/page": func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user+":"+password != "ann:pw" {
			served(401, "WWW-Authenticate", "Basic", "")(w, r)
			return
		}
		served(200, "Content-Security-Policy", "script-src 'none'",
			fmt.Sprintf("<title>%s %s</title><script>inline = true</script>", r.UserAgent(), r.Header.Get("X-Team_name")))(w, r)
	}})
	secure := httptest.NewUnstartedServer(served(200, "X-Any", "", "secure"))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	options := P{
		"user_agent": "Agent/1", "viewport": P{"width": 400, "height": 500}, "screen": P{"width": 800, "height": 900}, "device_scale_factor": 2,
		"is_mobile": true, "has_touch": true, "locale": "de-DE", "timezone_id": "Asia/Tokyo", "geolocation": P{"latitude": 0, "longitude": 2.5},
		"permissions": []string{"geolocation"}, "color_scheme": "dark", "reduced_motion": "reduce", "forced_colors": "active", "bypass_csp": true,
		"service_workers": "block", "base_url": site.URL + "/app/", "extra_http_headers": P{"X-Team_name": "blue"},
		"http_credentials": P{"username": "ann", "password": "pw"}, "ignore_https_errors": true,
		"storage_state": P{
			"cookies": []P{{"name": "a", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax"}},
			"origins": []P{{"origin": site.URL, "localStorage": []P{{"name": "k", "value": "v"}}}},
		},
	}
	for _, spelled := range []P{options, camelCase(options)} {
		client := withOptions(t, spelled)
		testkit.Equal(t, visit(client, "page").Int("http_status"), 200)
		for script, want := range map[string]string{
			"document.title": `"Agent/1 blue"`, "[outerWidth > 0, screen.width, screen.height, devicePixelRatio]": "[true,800,900,2]",
			"[document.documentElement.clientWidth, navigator.maxTouchPoints > 0]":                                                    "[980,true]",
			"[navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone]":                                                  `["de-DE","Asia/Tokyo"]`,
			"new Promise((ok, no) => navigator.geolocation.getCurrentPosition(p => ok([p.coords.latitude, p.coords.longitude]), no))": "[0,2.5]",
			"matchMedia('(prefers-color-scheme: dark) and (prefers-reduced-motion) and (forced-colors: active)').matches":             "true",
			"[inline, document.cookie, localStorage.k]":                                                                               `[true,"a=1","v"]`, "!await navigator.serviceWorker.register('/sw.js')": "true",
		} {
			testkit.Equal(t, run(client, script), want)
		}
		testkit.Equal(t, describeImage(shoot(client, P{"full_page": false})), "png 800x1000")
		testkit.Equal(t, visit(client, secure.URL).Int("http_status"), 200)
	}
	testkit.Contains(t, testkit.Shared(t).Client(t).Fail("puppeteer.navigate", P{"url": secure.URL}, "navigation_failed").Message, "ERR_CERT")
}

func TestOptionsThatChangeTheRoute(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t, map[string]string{"/": "<title>Direct</title>"})
	testkit.Contains(t, withOptions(t, P{"offline": true}).Fail("puppeteer.navigate", P{"url": site.URL}, "navigation_failed").Message, "DISCONNECTED")

	proxy := testkit.Site(t, map[string]string{"/": "<title>Proxied</title><script>document.title = 'ran'</script>"})
	client := withOptions(t, P{"proxy": P{"server": proxy.URL}, "javaScriptEnabled": false, "acceptDownloads": false})
	visit(client, site.URL)
	testkit.Equal(t, title(client), "Proxied")
}

func TestStorageStateFromAFile(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t, map[string]string{"/": ""})
	state := fmt.Sprintf("\ufeff"+`{"origins":[{"origin":%q,"localStorage":[{"name":"k","value":"v"}]}]}`, site.URL)
	if err := os.WriteFile(filepath.Join(testkit.Shared(t).Dir, "state.json"), []byte(state), 0o600); err != nil {
		t.Fatal(err)
	}
	client := withOptions(t, P{"storage_state": "state.json"})
	visit(client, site.URL)
	testkit.Equal(t, run(client, "localStorage.k"), `"v"`)
	client.Fail("context.create", P{"options": P{"storage_state": "missing.json"}}, "no_file")
}

func TestBadOptionsLeaveNoContext(t *testing.T) {
	t.Parallel()
	client := testkit.Shared(t).Client(t)
	for _, bad := range []struct {
		name  string
		value any
	}{
		{"no_such_option", 1}, {"viewport", P{"width": 0, "height": 1}}, {"viewport", "wide"}, {"timezone_id", "Mars/Olympus"}, {"locale", "not a locale!"},
		{"permissions", []string{"mind-reading"}}, {"geolocation", P{"latitude": 91, "longitude": 0}}, {"color_scheme", "pink"}, {"base_url", "file:///"},
		{"user_agent", "a\r\nb"}, {"extra_http_headers", P{"a b": "c"}}, {"extra_http_headers", P{"a": "b\r\nc: d"}}, {"http_credentials", P{"username": "a"}},
		{"proxy", P{"server": "gopher://127.0.0.1"}}, {"proxy", P{"server": ""}}, {"storage_state", 5}, {"storage_state", P{"cookies": []P{{"name": "a"}}}},
		{"storage_state", P{"origins": []P{{"origin": "file:///", "localStorage": []P{}}}}},
	} {
		_, failure := client.Try("context.create", P{"context": client.Context, "options": P{bad.name: bad.value}})
		if failure == nil {
			t.Errorf("%v was taken", bad)
			client.Call("context.close", nil)
		} else if failure.Kind != "invalid_params" || !strings.Contains(failure.Message, bad.name) {
			t.Errorf("%v: got %v, want invalid_params that names it", bad, failure)
		}
		testkit.Lacks(t, client.Call("context.list", nil).String(), client.Context)
	}
}
