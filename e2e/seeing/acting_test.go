package seeing

import (
	"fmt"
	"strings"
	"testing"

	"browserd/internal/testkit"
	"browserd/internal/text"
)

func TestARefSurvivesAPrependedSibling(t *testing.T) {
	t.Parallel()
	page := open(t, `<div id=row onclick="clicked = event.target.id"><button id=a>Go</button><button id=b>Go</button><button id=c>Go</button></div>`)
	first := refOn(t, page.first, `button "Go"`)
	page.run(`row.insertAdjacentHTML('afterbegin', '<button id=new>Go</button>')`)
	testkit.Equal(t, refOn(t, page.snapshot(nil), `button "Go"`) != first, true)
	page.Call("element.click", P{"target": first})
	testkit.Equal(t, page.run("clicked"), `"a"`)
}

func TestARefDiesWithItsFrame(t *testing.T) {
	t.Parallel()
	for name, origin := range map[string]func(*testkit.Website) string{
		"another process":  func(site *testkit.Website) string { return site.OtherURL },
		"the same process": func(site *testkit.Website) string { return site.URL },
	} {
		t.Run(name, func(t *testing.T) {
			const button = `<button onclick="this.textContent = 'Clicked'">%s</button>`
			page := openSite(t, `<iframe></iframe>`, map[string]any{"/keep": fmt.Sprintf(button, "Keep"), "/delete": fmt.Sprintf(button, "Delete")})
			page.navigateFrame(origin(page.site) + "/keep")
			keep := refOn(t, page.snapshot(nil), "Keep")
			page.navigateFrame(origin(page.site) + "/delete")
			page.Fail("element.click", P{"target": keep}, "stale_ref")
			reads(t, page.snapshot(nil), `iframe @`, `  button "Delete" @`)
			page.Fail("element.click", P{"target": keep}, "stale_ref")
		})
	}
}

func TestFieldsInShadowRootsAndFramesAreFilled(t *testing.T) {
	t.Parallel()
	page := openSite(t, `<x-field><template shadowrootmode=open><label>Nickname <input></label></template></x-field><iframe src="OTHER/inner"></iframe>`,
		map[string]any{"/inner": `<input placeholder=Postcode>`})
	page.Call("element.fill", P{"target": "Nickname", "by": "label", "value": "ada"})
	page.Call("element.fill", P{"target": "Postcode", "by": "placeholder", "value": "N1 9GU"})
	reads(t, page.snapshot(nil), `textbox "Nickname" @ value="ada"`, `iframe @`, `  textbox "Postcode" @ value="N1 9GU"`)
}

func TestAPasswordIsNeverShown(t *testing.T) {
	t.Parallel()
	const password = "correct-horse-7"
	// Like React, the page mirrors the value into the attribute.
	page := open(t, `<label>Password <input id=secret type=password oninput="this.setAttribute('value', this.value)"></label><button aria-labelledby=secret>Go</button>`)
	shown := page.Call("element.fill", P{"target": "#secret", "value": password}).String()
	testkit.Equal(t, page.run("secret.value"), `"`+password+`"`)
	testkit.Contains(t, page.snapshot(nil), `value="••••••"`)
	for _, step := range []string{"0", "secret.type = 'text'"} {
		page.run(step)
		shown += page.snapshot(P{"diff": true}) + page.snapshot(P{"view": "full"}) +
			page.Call("element.describe", P{"target": "#secret", "reveal": true}).String() + page.Call("element.find", P{"target": "*"}).String()
	}
	testkit.Lacks(t, shown+testkit.Shared(t).Logs(), password)
}

func TestALongReferencePageFitsTheBudget(t *testing.T) {
	t.Parallel()
	var manual strings.Builder
	for i := 0; manual.Len() < 700_000; i++ {
		fmt.Fprintf(&manual, `<h2>Method %d</h2><p>%s<a href="#%[1]d">Source %[1]d</a></p>`, i, strings.Repeat("It returns a copy of the sequence. ", 60))
	}
	page := open(t, "")
	first := page.show(manual.String())
	testkit.Equal(t, first.Bool("truncated") && text.Len(first.Str("snapshot")) <= 12000, true)
	testkit.Contains(t, first.Str("remaining"), "more elements", "page.search")
	heading := refOn(t, page.snapshot(P{"view": "outline"}), `"Method 250"`)
	testkit.Contains(t, page.snapshot(P{"target": heading}), `link "Source 250"`)
}
