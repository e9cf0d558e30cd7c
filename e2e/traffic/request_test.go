package traffic

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"browserd/internal/testkit"
)

// echoed returns what /echo saw of a call's request.
func echoed(t *testing.T, client *testkit.Client, method string, params P) testkit.Result {
	t.Helper()
	return testkit.Parse(t, client.Call(method, params).Str("body"))
}

func redirect(w http.ResponseWriter, r *http.Request) {
	status := http.StatusFound
	if r.URL.Query().Has("keep") {
		status = http.StatusTemporaryRedirect
	}
	http.Redirect(w, r, r.URL.Query().Get("to"), status)
}

func TestRequestSharesTheContextsIdentity(t *testing.T) {
	t.Parallel()
	client, _ := open(t, P{"/to": redirect, "/login": answer(303, "", "Location", "/echo",
		"Set-Cookie", `fresh={"a":1}; Path=/; Max-Age=60`, "Set-Cookie", "sid=; Path=/; Max-Age=0", "Set-Cookie", "foreign=1; Domain=localhost")})
	seen := echoed(t, client, "http.request", P{"url": "echo", "json": P{"n": 1}, "headers": P{"x-count": 5}})
	testkit.Equal(t, seen.Str("method")+seen.Str("body")+seen.Str("content-type")+seen.Str("x-count"), `POST{"n":1}application/json5`)
	testkit.Equal(t, seen.Str("cookie"), "sid=cookie-secret")
	testkit.Equal(t, seen.JSON("user-agent"), run(client, "navigator.userAgent"))
	for want, form := range map[string]any{
		"z=1&a=%26+%C3%A9&z=true": []any{[]any{"z", 1}, P{"name": "a", "value": "& é"}, []any{"z", true}}, "z=1&z=2&a=": `{"z": [1, 2], "a": ""}`,
	} {
		testkit.Equal(t, echoed(t, client, "http.request", P{"url": "/to?keep&to=/echo", "method": "put", "form": form}).Str("body"), want)
	}

	seen = echoed(t, client, "http.request", P{"url": "/login", "body": "x"})
	testkit.Equal(t, seen.Str("method")+seen.Str("body")+seen.Str("cookie"), `GETfresh={"a":1}`)
	testkit.Equal(t, run(client, "document.cookie"), `"fresh={\"a\":1}"`)
	testkit.Equal(t, column("cookies", "name", client.Call("cookies.get", nil)), "fresh")
	testkit.Equal(t, client.Call("http.request", P{"url": "/"}).Str("headers.set-cookie"), "sid="+mask+"; Path=/; HttpOnly")
	testkit.Equal(t, client.Call("http.request", P{"url": "/missing"}).Int("status"), 404)
}

func TestRequestStaysOnTheTabsHost(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	elsewhere := testkit.Site(t, P{"/": func(w http.ResponseWriter, r *http.Request) {
		reached.Add(1)
		echo(w, r)
	}})
	client, site := open(t, P{"/to": redirect, "/loop": answer(302, "", "Location", "/loop")})
	for _, url := range []string{elsewhere.URL, elsewhere.OtherURL, "/to?to=" + elsewhere.URL, "/to?to=" + strings.TrimPrefix(elsewhere.OtherURL, "http:")} {
		testkit.Contains(t, client.Fail("http.request", P{"url": url}, "forbidden").Hint, "allow_cross_origin")
	}
	testkit.Equal(t, reached.Load(), 0)
	seen := echoed(t, client, "http.request", P{"url": "/to?to=" + elsewhere.OtherURL, "allow_cross_origin": true, "headers": P{"authorization": "Basic x", "x-api-key": "k", "x-plain": "p"}})
	testkit.Equal(t, seen.Has("cookie") || seen.Has("authorization") || seen.Has("x-api-key") || !seen.Has("x-plain"), false)

	withLogin := strings.Replace(site.URL, "//", "//ada:url-secret@", 1)
	testkit.Lacks(t, client.Fail("http.request", P{"url": withLogin}, "invalid_params").String(), "url-secret")
	client.Fail("http.request", P{"url": "/to?to=" + withLogin}, "forbidden")
	client.Fail("http.request", P{"url": "/loop"}, "navigation_failed")
	for _, bad := range []P{{"url": "data:,x"}, {"url": "/", "method": "a b"}, {"url": "/", "form": 5}, {"url": "/", "form": P{"a": P{}}}, {"url": "/", "json": 1, "form": P{}}, {"url": "/", "body_base64": "*"}} {
		client.Fail("http.request", bad, "invalid_params")
	}
	testkit.Shared(t).Client(t).Fail("http.request", P{"url": site.URL}, "forbidden")
}

func TestRequestTakesTheContextsWayOut(t *testing.T) {
	t.Parallel()
	site := newSite(t, P{"/basic": func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "pw" {
			answer(401, "", "WWW-Authenticate", `Basic realm="x"`)(w, r)
			return
		}
		echo(w, r)
	}})
	testkit.Equal(t, proxied(t, site).Call("http.request", P{"url": site.URL, "allow_cross_origin": true}).Str("headers.via"), "test-proxy")

	secure := httptest.NewTLSServer(site)
	defer secure.Close()
	params, client := P{"url": secure.URL + "/basic", "allow_cross_origin": true}, testkit.Shared(t).Client(t)
	testkit.Contains(t, testkit.Shared(t).Client(t).Fail("http.request", params, "navigation_failed").Message, "certificate")
	client.Call("context.create", P{"context": client.Context, "options": P{
		"ignore_https_errors": true, "http_credentials": P{"username": "ada", "password": "pw"}, "locale": "nb-NO", "extra_http_headers": P{"x-team": "blue"},
	}})
	seen := echoed(t, client, "http.request", params)
	testkit.Equal(t, seen.Str("accept-language")+seen.Str("x-team"), "nb-NOblue")
}

func TestResponseIsDecodedAndBounded(t *testing.T) {
	t.Parallel()
	client, _ := open(t, P{
		"/latin": answer(200, "caf\xe9", "Content-Type", "text/plain; charset=iso-8859-1"),
		"/sjis":  answer(200, "<meta charset=shift_jis>\x93\xfa\x96\x7b", "Content-Type", "text/html"),
		"/bom":   answer(200, "\xff\xfeh\x00\xe9\x00", "Content-Type", "text/csv"),
		"/late":  answer(200, strings.Repeat(" ", 2000)+"é", "Content-Type", "application/json"),
		"/png":   answer(200, "\x89PNG\x00", "Content-Type", "image/png", "Content-Disposition", `attachment; filename="../a.png"`),
		"/short": answer(200, "half", "Content-Length", "100"),
		"/endless": func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, "aééé")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	})
	for url, want := range map[string]string{"/latin": "café", "/sjis": "<meta charset=shift_jis>日本", "/bom": "hé", "/late": "é"} {
		testkit.Equal(t, strings.TrimSpace(client.Call("http.request", P{"url": url}).Str("body")), want)
	}
	exact := client.Call("http.request", P{"url": "/png", "max_response_bytes": 5})
	testkit.Equal(t, exact.Str("body_base64"), "iVBORwA=")
	testkit.Equal(t, exact.Bool("truncated"), false)
	cut := client.Call("http.request", P{"url": "/endless", "max_response_bytes": 4})
	testkit.Equal(t, cut.Str("body"), "aé")
	testkit.Equal(t, cut.Bool("truncated"), true)
	saved := client.Call("http.request", P{"url": "/png", "save": true})
	testkit.Equal(t, saved.Str("name")+stored(client, saved.Str("file_id")), "a.png\x89PNG\x00")
	client.Fail("http.request", P{"url": "/endless", "timeout": 300}, "timeout")
	client.Fail("http.request", P{"url": "/short", "save": true}, "navigation_failed")
}

func TestReplay(t *testing.T) {
	t.Parallel()
	client, site := open(t, P{"/upload": echo, "/large": func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }, "/fields": echo, "/empty": echo})
	run(client, `const post = async (url, body, headers) => (await fetch(url, {method: 'POST', body, headers})).text();
		await post('/echo?a=1', '{"n":1}', {'content-type': 'application/json', 'x-csrf-token': 't'}); await post('/empty');
		const form = new FormData(); form.append('a', 'b'); await post('/fields', form);
		await post('/large', 'x'.repeat(3 << 20));
		document.body.innerHTML = '<form method=post action=/upload enctype=multipart/form-data><input name=a value=b><input type=file name=f><button>Send</button></form>';
		const picked = new DataTransfer(); picked.items.add(new File(['content'], 'a.txt')); document.forms[0].f.files = picked.files`)
	client.Call("element.click", P{"target": "button"})
	client.Call("cookies.set", P{"cookies": []P{{"name": "sid", "value": "renewed"}}})
	confirmed := func(url string) P { return P{"request_id": requestFor(t, client, url), "confirm_side_effects": true} }

	client.Fail("network.replay", P{"request_id": requestFor(t, client, "/echo")}, "confirm_required")
	replayed := client.Call("network.replay", confirmed("/echo"))
	seen := testkit.Parse(t, replayed.Str("body"))
	testkit.Equal(t, seen.Str("target")+seen.Str("body")+seen.Str("x-csrf-token")+seen.Str("cookie"), `/echo?a=1{"n":1}tsid=renewed`)
	testkit.Contains(t, replayed.JSON("omitted_headers"), "cookie", "content-length")
	testkit.Equal(t, echoed(t, client, "network.replay", confirmed("/empty")).Str("method"), "POST")
	testkit.Contains(t, echoed(t, client, "network.replay", confirmed("/fields")).Str("body"), `name="a"`)
	testkit.Equal(t, client.Call("network.replay", P{"request_id": "r1"}).Str("body"), home)
	for _, url := range []string{"/upload", "/large"} {
		testkit.Contains(t, client.Fail("network.replay", confirmed(url), "unsupported").Message, "incomplete")
	}
	visit(client, site.OtherURL)
	client.Fail("network.replay", confirmed("/echo"), "forbidden")
}

func TestBodyBase64TakesWhatFilePutTakes(t *testing.T) {
	t.Parallel()
	client, _ := open(t, nil)
	for _, encoded := range []string{"Pz8/Pg==", "Pz8_Pg", "Pz8/\r\nPg==\n"} {
		echoed := client.Call("http.request", P{"url": "/echo", "body_base64": encoded}).Str("body")
		testkit.Equal(t, testkit.Parse(t, echoed).Str("body"), "???>")
		testkit.Equal(t, stored(client, client.Call("file.put", P{"name": "a", "base64": encoded}).Str("file_id")), "???>")
	}
}
