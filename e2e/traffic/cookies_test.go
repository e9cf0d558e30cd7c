package traffic

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"testing"

	"browserd/internal/testkit"
)

// partitionedSite has a page that sets partitioned cookies in three places: at the top, in a frame
// of another site, and in a frame of its own site inside that one. /who shows what each is sent.
func partitionedSite(t *testing.T) *testkit.Website {
	site := newSite(t, nil)
	site.HandleFunc("/{step}/{place}", func(w http.ResponseWriter, r *http.Request) {
		step, place := r.PathValue("step"), r.PathValue("place")
		if step == "set" {
			w.Header().Set("Set-Cookie", "chip="+place+"; Path=/; Secure; SameSite=None; Partitioned")
		}
		fmt.Fprintf(w, `<!doctype html><script>seen = []; onmessage = (e) => seen.push(e.data); top.postMessage(%q, '*')</script>`,
			place+":"+r.Header.Get("Cookie"))
		if next := map[string]string{"top": site.OtherURL + "/%s/frame", "frame": site.URL + "/%s/nested"}[place]; next != "" {
			fmt.Fprintf(w, `<iframe src="`+next+`"></iframe>`, step)
		}
	})
	return site
}

func sentToEachPlace(client *testkit.Client, address string) string {
	client.Call("page.goto", P{"url": address})
	return client.Call("page.evaluate", P{"script": `async () => {
		while (seen.length < 3) await new Promise((done) => setTimeout(done, 10));
		return seen.sort().join(' ');
	}`}).Str("value")
}

func TestPartitionedCookiesKeepTheirWholeKey(t *testing.T) {
	t.Parallel()
	const all = "frame:chip=frame nested:chip=nested top:chip=top"
	site, service := partitionedSite(t), testkit.Shared(t)
	who, client := site.URL+"/who/top", service.Client(t)
	client.Call("context.create", P{"context": client.Context, "profile": client.Context})
	sentToEachPlace(client, site.URL+"/set/top")
	testkit.Equal(t, sentToEachPlace(client, who), all)
	testkit.Contains(t, client.Call("http.request", P{"url": "/echo"}).String(), `chip=top\"`, `:\"chip=top`)

	client.Call("context.close", nil)
	client.Call("context.create", P{"context": client.Context, "profile": client.Context})
	exported := client.Call("context.export", P{"reveal": true}).JSON("storage_state")
	testkit.Equal(t, sentToEachPlace(client, who), all)

	fromState := func(state string) string {
		other := service.Client(t)
		other.Call("context.create", P{"context": other.Context, "options": P{"storage_state": state}})
		return sentToEachPlace(other, who)
	}
	testkit.Equal(t, fromState(exported), all)
	bare := `{"name":"chip","value":%q,"domain":%q,"path":"/","expires":-1,"secure":true,"sameSite":"None","partitionKey":"http://127.0.0.1"}`
	testkit.Equal(t, fromState(`{"cookies":[`+fmt.Sprintf(bare, "top", "127.0.0.1")+","+fmt.Sprintf(bare, "frame", "localhost")+`]}`),
		"frame:chip=frame nested: top:chip=top")

	for _, listing := range []testkit.Result{client.Call("cookies.get", P{"reveal": true}), testkit.Parse(t, exported)} {
		var cookies []P
		listing.Decode("cookies", &cookies)
		other := service.Client(t)
		testkit.Equal(t, len(other.Call("cookies.set", P{"cookies": cookies}).List("cookies")), 3)
		testkit.Equal(t, sentToEachPlace(other, who), all)
	}

	testkit.Equal(t, client.Call("cookies.clear", P{"name": "chip"}).Int("cleared"), 3)
	client.Call("http.request", P{"url": "/set/top"})
	testkit.Equal(t, sentToEachPlace(client, who), "frame: nested: top:chip=top")
}

// The browser is the reference: http.request must keep what a page's own request keeps.
func TestSetCookieIsReadAsTheBrowserReadsIt(t *testing.T) {
	t.Parallel()
	lines := []string{
		"token", "plain=1", " spaced = a b ", `quoted="a,b"`, "=", "empty=", "zero=1; Max-Age=0", "minus=1; Max-Age=-5",
		"padded=1; Max-Age=00900000000", "huge=1; Max-Age=99999999999999999999999", "soon=1; Max-Age=soon",
		"wins=1; Max-Age=900000000; Expires=Thu, 01 Jan 1970 00:00:01 GMT", "relative=1; Path=x", "last=1; Path=/x; path=/y",
		"foreign=1; Domain=example.invalid", "strict=1; samesite=STRICT; HTTPONLY", "none=1; SameSite=None",
	}
	for i, date := range []string{
		"Thu, 01-Jan-70 00:00:01 GMT", "Thursday, 01-Jan-70 00:00:01 GMT", "Thu Jan  1 00:00:01 1970", "1 january 99 0:0:1",
		"Tue, 01-Jan-69 00:00:00 GMT", "Sun, 06 Nov 1994 08:49:37 +0000", "Wed, 31 Feb 2001 00:00:00 GMT", "0", "01 Jan 2001",
	} {
		lines = append(lines, fmt.Sprintf("date%d=1; Expires=%s", i, date))
	}
	client, _ := open(t, P{"/a/b/set": func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Set-Cookie"] = lines
		_, _ = io.WriteString(w, "set")
	}})
	kept := func(set func()) string {
		client.Call("cookies.clear", nil)
		set()
		listed := client.Call("cookies.get", P{"reveal": true}).JSON("cookies")
		return regexp.MustCompile(`"expires":[\d.e+]+`).ReplaceAllString(listed, `"expires":"later"`)
	}
	byPage := kept(func() { fetched(client, "/a/b/set") })
	testkit.Contains(t, byPage, `"token"`, `"date4"`)
	testkit.Lacks(t, byPage, `"date0"`)
	testkit.Equal(t, kept(func() { client.Call("http.request", P{"url": "/a/b/set"}) }), byPage)
	sent := testkit.Parse(t, client.Call("http.request", P{"url": "/echo"}).Str("body"))
	testkit.Equal(t, sent.Has("cookie"), false)
}

func TestACookieWithAURLGetsItsFolder(t *testing.T) {
	t.Parallel()
	client, site := open(t, nil)
	set := client.Call("cookies.set", P{"cookies": []P{
		{"name": "a", "value": "1", "url": site.URL + "/shop/cart/item?x=/y"}, {"name": "b", "value": "1", "url": site.URL + "/shop"},
		{"name": "c", "value": "1", "url": site.URL + "/shop/"}, {"name": "d", "value": "1", "url": site.URL + "/shop/", "path": "/x"},
	}})
	testkit.Equal(t, column("cookies", "path", set), "/shop/cart / /shop /x")
}
