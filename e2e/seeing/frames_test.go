package seeing

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"browserd/internal/testkit"
)

// openNested shows a frame of another site, which holds a frame of the first site again.
func openNested(t *testing.T) tab {
	t.Helper()
	leaf := testkit.Site(t, map[string]string{"/leaf": `<body style="margin:0"><input id=city placeholder=City style="all:unset;display:block;width:50px;height:20px">`})
	return openSite(t, `<button id=top>Go</button><iframe name=pay src="OTHER/checkout?step=1" style="position:absolute;left:100px;top:200px;border:3px solid"></iframe>
		<iframe class=note srcdoc="<p>Inline</p>"></iframe><iframe hidden src="OTHER/tracker"></iframe>`, map[string]any{
		"/checkout": `<button id=framed>Go</button><iframe title=Address src="` + leaf.URL + `/leaf" style="position:absolute;left:10px;top:30px;border:0"></iframe>`,
		"/tracker":  `<button>Unseen</button>`,
	})
}

func TestOneTreeCoversFrames(t *testing.T) {
	t.Parallel()
	page := openNested(t)
	reads(t, page.first, `button "Go" @`, `iframe "pay" @`, `  button "Go" @`, `  iframe "Address" @`, `    textbox "City" @`, `iframe @`, `  "Inline"`)
	city := page.Call("element.describe", P{"target": "City", "by": "placeholder"})
	testkit.Equal(t, city.JSON("box"), `{"x":113,"y":233,"width":50,"height":20}`)
	testkit.Equal(t, city.Str("frame"), refOn(t, page.first, "Address"))
	testkit.Equal(t, len(page.Fail("element.describe", P{"target": "button"}, "ambiguous").Data.List("candidates")), 2)
	reads(t, page.snapshot(P{"target": city.Str("frame")}), `iframe "Address" @`, `  textbox "City" @`)
}

func TestFrameListAndUse(t *testing.T) {
	t.Parallel()
	page := openNested(t)
	frames := page.Call("frame.list", nil)
	pay := refOn(t, page.first, `"pay"`)
	testkit.Equal(t, len(frames.List("frames")), 4)
	testkit.Equal(t, frames.JSON("frames.0"), `{"ref":"`+pay+`","name":"pay","url":"`+page.site.OtherURL+`/checkout?step=1"}`)
	testkit.Equal(t, frames.Str("frames.1.parent"), pay)
	testkit.Equal(t, frames.Bool("frames.3.hidden"), true)

	for _, name := range []string{pay, "pay", "iframe[name=pay]", "/checkout?step", "*/checkout*"} {
		testkit.Equal(t, page.Call("frame.use", P{"frame": name}).Bool("frames.0.active"), true)
		testkit.Equal(t, page.idOf(P{"target": "button"}), "framed")
		testkit.Lacks(t, page.Call("frame.use", nil).String(), "active")
	}
	testkit.Equal(t, page.run("location.pathname"), `"/"`)
	page.Fail("frame.use", P{"frame": "iframe"}, "ambiguous")
	page.Fail("frame.use", P{"frame": refOn(t, page.first, "Go")}, "invalid_params")
	testkit.Equal(t, page.Fail("frame.use", P{"frame": "nowhere["}, "not_found").Data.Str("candidates.0.ref"), pay)

	page.Call("frame.use", P{"frame": "Address"})
	reads(t, page.snapshot(nil), `textbox "City" @`)
	testkit.Equal(t, page.run("location.pathname"), `"/leaf"`)
	page.Call("puppeteer.execute_javascript", P{"script": "document.querySelector('iframe').remove()"})
	after := page.Call("page.snapshot", nil)
	testkit.Contains(t, after.String(), "Inline", "frame.use is gone")
}

func TestFramesThatDoNotLoadAreNoted(t *testing.T) {
	t.Parallel()
	page := openSite(t, `<button>Mine</button>`, map[string]any{
		"/never":  func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"/broken": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	})
	page.Call("page.evaluate", P{"args": page.site.OtherURL, "script": `origin => new Promise(done => {
		document.body.insertAdjacentHTML('beforeend', '<iframe src="' + origin + '/never"></iframe><iframe src="' + origin + '/broken"></iframe>');
		document.body.lastChild.onload = () => done() })`})
	reads(t, page.snapshot(nil), `button "Mine" @`, `iframe @ (still loading)`, `iframe @ (failed to load)`)
	testkit.Contains(t, page.Call("frame.list", nil).JSON("frames.0"), "still loading", "/never")
	testkit.Equal(t, page.Call("element.find", P{"target": "button"}).Int("count"), 1)
}

func TestAHungFrameIsNotedAndComesBack(t *testing.T) {
	t.Parallel()
	hung, release := make(chan struct{}), make(chan struct{})
	letGo := sync.OnceFunc(func() { close(release) })
	defer letGo()
	// A synchronous request holds the frame's thread as an endless loop would, but can be ended.
	page := openSite(t, `<button>Mine</button><iframe src="OTHER/inner"></iframe><p>After</p>`, map[string]any{
		"/inner": `<button>Theirs</button><script>onmessage = () => { const r = new XMLHttpRequest(); r.open('GET', '/hold', false); r.send() }</script>`,
		"/hold":  func(http.ResponseWriter, *http.Request) { close(hung); <-release },
	})
	page.run(`frames[0].postMessage(0, '*')`)
	<-hung
	reads(t, page.snapshot(nil), `button "Mine" @`, `iframe @ (not responding)`, `"After"`)
	testkit.Equal(t, page.Call("element.describe", P{"target": "button"}).Str("name"), "Mine")
	testkit.Equal(t, page.Call("frame.list", nil).Str("frames.0.state"), "not responding")
	testkit.Contains(t, page.Call("element.find", P{"target": "Theirs", "by": "text"}).JSON("notices"), "not searched")
	_, shot := page.shoot(P{"annotate": true})
	reads(t, shot.Str("refs"), `button "Mine" @`)
	letGo()
	testkit.Eventually(t, "the frame's content", func() bool { return strings.Contains(page.snapshot(nil), "Theirs") })
}

func TestAFrameMayChangeProcess(t *testing.T) {
	t.Parallel()
	page := openSite(t, `<iframe src="OTHER/where"></iframe>`, map[string]any{"/where": `<script>document.write('On ' + location.hostname)</script>`})
	for _, origin := range []string{page.site.URL, page.site.OtherURL, page.site.URL} {
		page.navigateFrame(origin + "/where")
		host, _, _ := strings.Cut(strings.TrimPrefix(origin, "http://"), ":")
		reads(t, page.snapshot(nil), `iframe @`, `  "On `+host+`"`)
	}
}

// navigateFrame returns once the page's first iframe has loaded the address.
func (b tab) navigateFrame(url string) {
	b.t.Helper()
	b.Call("page.evaluate", P{"args": url, "script": `src => new Promise(done => Object.assign(document.querySelector('iframe'), {onload: () => done(), src}))`})
}
