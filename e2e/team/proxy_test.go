package team_test

import (
	"archive/zip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func unzipped(t *testing.T, archive string) string {
	reader, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, file := range reader.File {
		content, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.CopyN(&all, content, 1<<24)
	}
	return all.String()
}

func secureSite(t *testing.T) *httptest.Server {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<title>Secure</title>") }))
	t.Cleanup(func() { _ = server.Config.Close() })
	return server
}

// recordWhile returns all that a client can learn of its context after work, and all that the service has kept.
func recordWhile(t *testing.T, service *testkit.Service, client *testkit.Client, work func()) (all string) {
	client.Call("trace.start", P{"kind": "har"})
	client.Call("trace.start", P{"kind": "playwright"})
	work()
	all = download(client, client.Call("trace.stop", P{"kind": "har", "reveal": true})) + unzipped(t, download(client, client.Call("trace.stop", nil)))
	for _, name := range []string{"profile.save", "context.list", "context.emulate", "context.log", "network.list", "server.status"} {
		all += client.Call(name, nil).String()
	}
	return all + service.Logs() + onDisk(service)
}

func TestProxyOfAContext(t *testing.T) {
	t.Parallel()
	pad, secure := launchPad(t), secureSite(t)
	for _, scheme := range []string{"http", "socks4", "socks5"} {
		t.Run(scheme, func(t *testing.T) {
			target, seen := witness(t)
			proxy, asked := startProxy(t, scheme, nil)
			client := aliceWith(t, P{"ignore_https_errors": true, "proxy": P{"server": proxy, "username": proxyUser, "password": proxyPassword, "bypass": ".direct.localhost"}})
			through := func(name string, params P) testkit.Result {
				t.Helper()
				before := asked.String()
				result := client.Call(name, params)
				if asked.String() == before {
					t.Errorf("%s %v went round the proxy", name, params)
				}
				return result
			}
			kept := recordWhile(t, testkit.Shared(t), client, func() {
				testkit.Equal(t, through("page.goto", P{"url": secure.URL}).Str("title"), "Secure")
				testkit.Contains(t, through("http.request", P{"url": "/"}).Str("body"), "Secure")
				testkit.Equal(t, through("page.goto", P{"url": named(target, "far")}).Str("title"), "Reached")
				testkit.Contains(t, through("http.request", P{"url": "/"}).Str("body"), "Reached")
				through("page.evaluate", P{"args": named(target, "other"), "script": `(to) => new Promise((done) => { new WebSocket(to + '/socket').onclose = () => done(); })`})
			})
			testkit.Lacks(t, kept, proxyUser, proxyPassword, proxyBasic)

			before := asked.String()
			client.Call("http.request", P{"url": named(target, "a.direct") + "/bypassed", "allow_cross_origin": true})
			client.Call("page.goto", P{"url": named(target, "a.direct")})
			testkit.Equal(t, asked.String(), before)
			for _, address := range []string{named(target, "denied"), testkit.Shared(t).URL, strings.Replace(testkit.Shared(t).URL, "127.0.0.1", "127.1", 1)} {
				client.Fail("page.goto", P{"url": pad.URL + "/go?to=" + address}, "forbidden")
				client.Fail("http.request", P{"url": address, "allow_cross_origin": true}, "forbidden")
			}
			testkit.Contains(t, seen.String(), "other.localhost/socket", "a.direct.localhost/bypassed")
			testkit.Lacks(t, seen.String(), "denied", "Basic")
		})
	}
}

func TestProxyThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	target, seen := witness(t)
	secure := secureSite(t)
	web, _ := startProxy(t, "http", nil)
	socks, _ := startProxy(t, "socks5", nil)
	untrusted, _ := startProxy(t, "https", secure.TLS)
	for _, c := range []struct{ proxy, address, kind, says string }{
		{web, secure.URL, "navigation_failed", "407"},
		{socks, target, "navigation_failed", "authentication failed"},
		{untrusted, target, "navigation_failed", "ERR_PROXY_CERTIFICATE_INVALID"},
		{named(web, "denied"), target, "forbidden", "deny_hosts"},
		{testkit.Shared(t).URL, target, "forbidden", "own ports"},
	} {
		client := aliceWith(t, P{"proxy": P{"server": c.proxy, "username": proxyUser, "password": "wrong7pass"}})
		for _, failure := range []testkit.Error{
			client.Fail("page.goto", P{"url": c.address}, c.kind), client.Fail("http.request", P{"url": c.address, "allow_cross_origin": true}, c.kind),
		} {
			testkit.Contains(t, failure.Message, c.says)
			testkit.Lacks(t, failure.String(), proxyUser, "wrong7pass")
		}
	}
	testkit.Equal(t, seen.String(), "")
	testkit.Lacks(t, testkit.Shared(t).Logs(), proxyUser, "wrong7pass")
}
