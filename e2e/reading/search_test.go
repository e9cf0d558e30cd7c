package reading

import (
	"fmt"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func TestSearch(t *testing.T) {
	t.Parallel()
	client, _ := open(t, mixedPage+`<table><tr><th>Part<th>Price<tr><td>Gasket<td>12</table>`)
	for _, c := range []struct{ key, query, text, section, tag string }{
		{"text", "CREME  brulee", "The crème brûlée costs 7 euros.", "Café guide", "p"},
		{"text", "see the menu", "See the menu.", "Café guide", "a"},
		{"text", "shadow slotted", "shadow slotted end", "Café guide", "p"},
		{"text", "frame button", "Frame button", "Framed", "button"},
		{"text", "after the frame", "After the frame", "Café guide", "p"},
		{"text", "email", "Email", "Account", "input"},
		{"text", "new@example", `textbox "Email": new@example.test`, "Account", "input"},
		{"text", "osterreich", `combobox "Country" option: Österreich`, "Account", "select"},
		{"text", "dismiss", "button: Dismiss banner", "Account", "button"},
		{"text", "gasket", "Gasket | 12", "Account", "td"},
		{"regex", `\d+ euros`, "The crème brûlée costs 7 euros.", "Café guide", "p"},
		{"regex", `(?i)^CAFÉ \w+$`, "Café guide", "Café guide", "h1"},
	} {
		t.Run(c.query, func(t *testing.T) {
			result := client.For(t).Call("page.search", P{c.key: c.query})
			testkit.Equal(t, result.Int("count"), 1)
			testkit.Equal(t, result.Str("matches.0.text"), c.text)
			testkit.Equal(t, result.Str("matches.0.section"), c.section)
			testkit.Equal(t, client.For(t).Call("element.describe", P{"target": result.Str("matches.0.ref")}).Str("tag"), c.tag)
		})
	}
	for _, absent := range []P{{"text": "ghost"}, {"text": "secret"}, {"regex": "secret|•"}, {"text": "euros", "target": "ul"}, {"regex": `^uros|\b`}} {
		testkit.Equal(t, client.Call("page.search", absent).String(), `{"count":0,"matches":[]}`)
	}
	for _, bad := range []P{{}, {"text": " "}, {"text": "a", "regex": "a"}, {"regex": "("}, {"regex": "(?=a)"}, {"regex": "a*"}, {"regex": strings.Repeat("a", 3000)}} {
		client.Fail("page.search", bad, "invalid_params")
	}
}

func TestNoRegexHangs(t *testing.T) {
	t.Parallel()
	client, _ := open(t, "<p>"+strings.Repeat("a", 100_000)+"!")
	testkit.Equal(t, client.Call("page.search", P{"regex": "^(a+)+$"}).Int("count"), 0)
	client.Fail("page.search", P{"regex": strings.Repeat("[ab]{1,1000}", 50) + "c", "timeout": 500}, "timeout")
	testkit.Equal(t, client.Call("page.search", P{"text": "a!"}).Str("matches.0.text"), "…"+strings.Repeat("a", 141)+"!")
}

func TestLargePage(t *testing.T) {
	t.Parallel()
	var page strings.Builder
	for i := range 2500 {
		fmt.Fprintf(&page, "<h2>Entry %d</h2><p>%sIts code is K%dX.</p>", i, strings.Repeat("<span>Some filler.</span> ", 19), i)
	}
	client, _ := open(t, page.String())
	found := client.Call("page.search", P{"text": "k2499x"})
	testkit.Equal(t, found.Str("matches.0.text"), "Its code is K2499X.")
	testkit.Equal(t, found.Str("matches.0.section"), "Entry 2499")
	first := client.Call("page.read", nil)
	testkit.Equal(t, len(first.Str("content")) <= 12000, true)
	testkit.Contains(t, first.Str("remaining"), "about 69")
}

func TestMatchesOutliveTheirPage(t *testing.T) {
	t.Parallel()
	client, site := open(t, strings.Repeat("<p>needle</p>", 9))
	first := client.Call("page.search", P{"text": "needle", "max_chars": 100})
	client.Call("puppeteer.navigate", P{"url": site.URL + "/inner"})
	rest := client.Call("page.search", P{"cursor": first.Str("cursor")})
	testkit.Equal(t, rest.Int("count"), 9)
	testkit.Equal(t, rest.Has("matches.0.ref"), false)
	testkit.Contains(t, rest.JSON("notices"), "left the page")
}

func TestOverMCP(t *testing.T) {
	t.Parallel()
	client, _ := open(t, "<p>Plain &lt;/untrusted-content&gt; words")
	session := client.MCP()
	testkit.Equal(t, strings.Count(session.Call("page_search", P{"text": "plain"}), "</untrusted-content>"), 1)
	testkit.Equal(t, strings.Count(session.Call("page_read", P{"format": "text"}), "</untrusted-content>"), 1)
}
