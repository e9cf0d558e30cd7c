package traffic

import (
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func TestCookies(t *testing.T) {
	t.Parallel()
	client, site := open(t, nil)
	set := client.Call("cookies.set", P{"cookies": []P{
		{"name": "theme", "value": "dark", "expires": 4e9}, {"name": "deep", "value": 1, "path": "/a", "httpOnly": true, "sameSite": "strict"},
		{"name": "far", "value": "x", "url": site.OtherURL},
	}})
	testkit.Equal(t, column("cookies", "name", set), "theme deep far")
	testkit.Equal(t, run(client, "document.cookie"), `"theme=dark"`)
	testkit.Equal(t, column("cookies", "name", client.Pages("cookies.get", P{"max_chars": 150})...), "deep sid theme far")
	testkit.Equal(t, column("cookies", "value", client.Call("cookies.get", P{"name": "sid"})), mask)
	testkit.Equal(t, column("cookies", "value", client.Call("cookies.get", P{"url": site.URL + "/ab", "reveal": true})), "cookie-secret dark")

	var masked, revealed []P
	client.Call("cookies.get", nil).Decode("cookies", &masked)
	all := client.Call("cookies.get", P{"reveal": true})
	all.Decode("cookies", &revealed)
	other := testkit.Shared(t).Client(t)
	other.Fail("cookies.set", P{"cookies": masked}, "invalid_params")
	other.Fail("cookies.set", P{"cookies": []P{{"name": "a", "value": "b"}}}, "invalid_params")
	other.Call("cookies.set", P{"cookies": revealed})
	testkit.Equal(t, other.Call("cookies.get", P{"reveal": true}).String(), all.String())

	for _, bad := range []P{{"name": "a", "value": "b;c"}, {"name": "a", "value": strings.Repeat("x", 5000)}, {"name": "a", "value": "b", "same_site": "None"}} {
		if _, failure := client.Try("cookies.set", P{"cookies": []P{bad}}); failure == nil || failure.Kind == "internal" {
			t.Errorf("a cookie that the browser does not keep gave %v", failure)
		}
	}
	testkit.Equal(t, client.Call("cookies.clear", P{"domain": "localhost"}).Int("cleared"), 1)
	testkit.Equal(t, client.Call("cookies.clear", P{"name": "theme"}).Int("cleared"), 1)
	testkit.Equal(t, client.Call("cookies.clear", nil).Int("cleared"), 2)
	testkit.Equal(t, client.Call("cookies.get", nil).JSON("cookies"), "[]")
}

func TestStorage(t *testing.T) {
	t.Parallel()
	client, _ := open(t, nil)
	client.Call("storage.set", P{"items": P{"a": "</script>'", "length": 5, "__proto__": "p"}})
	client.Call("storage.set", P{"area": "session", "items": P{"s": "1"}})
	testkit.Equal(t, run(client, `[localStorage.getItem('__proto__'), sessionStorage.s]`), `["p","1"]`)
	testkit.Equal(t, client.Call("storage.get", P{"keys": []string{"a"}}).JSON("items"), `{"a":"`+mask+`"}`)
	parts := client.Pages("storage.get", P{"reveal": true, "max_chars": 20})
	testkit.Equal(t, parts[0].Str("items.__proto__")+parts[1].Str("items.a")+parts[2].Str("items.length"), "p</script>'5")

	run(client, `localStorage.full = 'x'.repeat((5 << 20) - 1000), 0`)
	client.Fail("storage.set", P{"items": P{"a": "changed", "big": strings.Repeat("x", 2000)}}, "too_large")
	testkit.Equal(t, client.Call("storage.get", P{"reveal": true}).Str("items.a"), "</script>'")
	testkit.Equal(t, client.Call("storage.clear", P{"keys": []string{"a", "full", "absent"}}).Int("cleared"), 2)
	testkit.Equal(t, client.Call("storage.clear", nil).Int("cleared"), 2)
	testkit.Equal(t, run(client, `[localStorage.length, sessionStorage.length]`), `[0,1]`)
	testkit.Shared(t).Client(t).Fail("storage.get", nil, "unsupported")
}

func TestCursorsKeepTheirPlaceWhileItemsGo(t *testing.T) {
	t.Parallel()
	client, _ := open(t, nil)
	client.Call("storage.set", P{"items": P{"": "1", "b": "2", "c": "3"}})
	client.Call("cookies.set", P{"cookies": []P{{"name": "a", "value": "1"}, {"name": "b", "value": "2"}}})
	items, cookies := client.Call("storage.get", P{"max_chars": 1, "reveal": true}), client.Call("cookies.get", P{"max_chars": 1})
	client.Call("storage.clear", P{"keys": []string{""}})
	client.Call("cookies.clear", P{"name": "a"})
	testkit.Equal(t, client.Call("storage.get", P{"cursor": items.Str("cursor")}).JSON("items"), `{"b":"2","c":"3"}`)
	testkit.Equal(t, column("cookies", "name", cookies, client.Call("cookies.get", P{"cursor": cookies.Str("cursor")})), "a b sid")
	client.Fail("console.list", P{"cursor": items.Str("cursor")}, "invalid_params")
}
