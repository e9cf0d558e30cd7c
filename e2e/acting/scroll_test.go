package acting_test

import (
	"testing"
	"time"

	"browserd/internal/testkit"
)

func TestScrollTheDocumentAndItsPanes(t *testing.T) {
	client, _ := open(t, `<body style="margin:0;height:5000px"><style>html {scroll-behavior:smooth}</style>
		<div id=pane style="height:100px;width:300px;overflow:auto"><p id=row style="height:900px;width:900px;margin:0">Row</div>
		<div id=chat style="height:100px;overflow:auto;display:flex;flex-direction:column-reverse"><p style="flex:0 0 500px;margin:0">Chat</div>
		<p id=far style="margin-top:3000px">Far`)
	scroll := func(params P) testkit.Result { return client.Call("page.scroll", params) }
	first := scroll(P{"direction": "down", "amount": "400"})
	testkit.Equal(t, first.Int("y"), 400)
	testkit.Equal(t, first.Bool("at_end") || first.Has("scroller"), false)
	testkit.Equal(t, scroll(nil).Int("y"), 1012)
	testkit.Equal(t, scroll(P{"direction": "bottom"}).Bool("at_end"), true)
	testkit.Equal(t, scroll(P{"target": "#far"}).Int("y") < 3300, true)
	testkit.Equal(t, scroll(P{"y": 0}).Int("y"), 0)
	testkit.Equal(t, scroll(P{"target": "#pane", "direction": "right", "amount": 50}).Int("x"), 50)
	testkit.Equal(t, scroll(P{"target": "#row", "direction": "bottom"}).Str("scroller"), refOf(client, "#pane"))
	testkit.Equal(t, scroll(P{"target": "#chat", "direction": "up", "amount": 50}).Bool("at_end"), false)
	testkit.Equal(t, scroll(P{"target": "#chat", "direction": "top"}).Bool("at_end"), true)
	testkit.Equal(t, value(client, "[scrollY, pane.scrollTop > 700, chat.scrollTop]"), "[0,true,-400]")
}

func TestScrollFindsTheMainScroller(t *testing.T) {
	client, site := open(t, `<body style="margin:0;height:100vh;overflow:hidden;display:flex"><nav style="width:200px;overflow:auto"><p style="height:3000px">Menu</nav>
		<main id=feed style="flex:1;overflow:auto"><p style="height:2000px">First</main><dialog id=terms style="height:200px"><p style="height:900px">Terms</dialog>
		<script>feed.onscroll = async () => { feed.onscroll = null; await fetch('/more'); feed.insertAdjacentHTML('beforeend', '<p style="height:2000px">Second') }</script>`,
		"/more", after(80*time.Millisecond, ""), "/framed", `<!doctype html><body style="margin:0"><iframe src=/tall style="border:0;width:100%;height:100vh"></iframe>`, "/tall", `<p style="height:4000px">Tall`)
	loaded := client.Call("page.scroll", P{"direction": "bottom"})
	testkit.Contains(t, loaded.Str("changes.diff"), "Second")
	testkit.Equal(t, loaded.Bool("at_end"), false)
	testkit.Equal(t, client.Call("page.scroll", P{"direction": "bottom"}).Bool("at_end"), true)
	value(client, "terms.showModal()")
	testkit.Equal(t, client.Call("page.scroll", nil).Str("scroller"), refOf(client, "#terms"))
	client.Call("page.goto", P{"url": site.URL + "/framed", "wait_until": "load"})
	client.Call("page.scroll", P{"amount": 300})
	testkit.Equal(t, value(client, "frames[0].scrollY"), "300")
}
