package seeing

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"browserd/internal/testkit"
	"browserd/internal/text"
)

// pageThrough joins the parts of a snapshot, and checks each against the budget.
func pageThrough(t rapid.TB, client *testkit.Client, view string, limit int) string {
	var whole strings.Builder
	for params := (P{"view": view, "max_chars": limit}); ; {
		part := client.Call("page.snapshot", params)
		if size := text.Len(part.Str("snapshot")); size > limit || size == 0 && part.Bool("truncated") {
			t.Fatalf("a part has %d characters of %d: %s", size, limit, part)
		}
		whole.WriteString(part.Str("snapshot"))
		if !part.Bool("truncated") {
			return whole.String()
		}
		params["cursor"] = part.Str("cursor")
	}
}

// markup draws a piece of a page. Its texts repeat; its controls differ, since twins are told apart only as far as a walk gets.
func markup(t *rapid.T, depth int, controls *int) string {
	leaves := []string{"<p>Same</p>", "Loose 😀 text ", "<b>bold</b>", "<h2>Part</h2>", "<button>Do #</button>", "<a href=/x>Link #</a>", "<input aria-label='Field #'>",
		"<p hidden>Unseen</p>", "<table><tr><td>Same<td><button>Row #</button></table>", "<pre>one\ntwo</pre>", "<nav></nav>", "<div>Label #</div><input>", "<p>" + strings.Repeat("long ", 30) + "</p>"}
	holders := []string{"<ul><li>%s</li></ul>", "<ol><li>%s</li></ol>", "<nav>%s</nav>", "<article>%s</article>", "<div>%s</div>", "<div><template shadowrootmode=open>%s</template></div>", `<iframe srcdoc="%s"></iframe>`}
	var out strings.Builder
	for range rapid.IntRange(1, 4).Draw(t, "parts") {
		if depth == 0 || rapid.Bool().Draw(t, "leaf") {
			*controls++
			out.WriteString(strings.ReplaceAll(rapid.SampledFrom(leaves).Draw(t, "kind"), "#", fmt.Sprint(*controls)))
			continue
		}
		holder, inner := rapid.SampledFrom(holders).Draw(t, "holder"), markup(t, depth-1, controls)
		if strings.HasPrefix(holder, "<iframe") {
			inner = html.EscapeString(inner)
		}
		fmt.Fprintf(&out, holder, inner)
	}
	return out.String()
}

func TestPagingLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	// A walk covers at least the max_chars setting, so a small one makes small pages stop early.
	client := testkit.Start(t, testkit.Config("max_chars", 10), testkit.Config("playwright_browser_args", []string{"--site-per-process"})).Client(t)
	site := testkit.Site(t, map[string]string{"/remote": "<p>Same</p><ul><li><button>Remote</button></ul><p>Same</p>"})
	page := tab{Client: client, t: t, site: site}
	page.show(`<div id=before></div><iframe src="OTHER/remote"></iframe><div id=after></div>`)
	rapid.Check(t, func(t *rapid.T) {
		controls := 0
		client.Call("page.evaluate", P{"args": []string{markup(t, 3, &controls), markup(t, 1, &controls)}, "script": `parts => {
			[before, after].forEach((holder, i) => holder.setHTMLUnsafe(parts[i]));
			return Promise.all([...document.querySelectorAll('[srcdoc]')].map(frame => new Promise(done => frame.onload = () => done()))) }`})
		view := rapid.SampledFrom([]string{"compact", "full", "interactive", "outline"}).Draw(t, "view")
		whole := func() string { return pageThrough(t, client, view, 1_000_000) }
		want := whole()
		got := pageThrough(t, client, view, 1+text.Len(want)*rapid.IntRange(10, 100).Draw(t, "percent")/100)
		// A frame in a shadow root may load meanwhile.
		if got != want && whole() == want {
			t.Fatalf("in parts:\n%s\nwhole:\n%s", got, want)
		}
	})
}

func TestPagingWhileThePageChanges(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&rows, "<p>Entry number %d.</p>", i)
	}
	page := open(t, rows.String())
	part := page.Call("page.snapshot", nil)
	page.run(`document.body.prepend('News')`)
	seen := part.Str("snapshot")
	for part.Bool("truncated") {
		cursor := P{"cursor": part.Str("cursor")}
		part = page.Call("page.snapshot", cursor)
		testkit.Equal(t, page.snapshot(cursor), part.Str("snapshot"))
		seen += part.Str("snapshot")
	}
	for i := range 1500 {
		testkit.Equal(t, strings.Count(seen, fmt.Sprintf(" %d.", i)), 1)
	}
	page.run(`document.body.lastChild.textContent = 'Edited'`)
	reads(t, page.snapshot(P{"diff": true}), `+ "News"`, `- "Entry number 1499."`, `+ "Edited"`)
}
