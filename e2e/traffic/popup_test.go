package traffic

import (
	"slices"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

// Under the race detector this also holds that no kind of answer races with the making of the page.
func TestRoutesAnswerTheFirstRequestOfAPopup(t *testing.T) {
	t.Parallel()
	client, site := open(t, P{"/real": "<title>Real</title>", "/links": home + `<a id=mocked href=/mocked target=_blank>a</a>
		<a id=blocked href=/blocked target=_blank>b</a> <button id=real onclick="window.open('/real')">c</button>`})
	client.Call("network.route", P{"url": "*/mocked", "body": "<title>Mocked</title>"})
	client.Call("network.route", P{"url": "*/blocked", "action": "block"})
	visit(client, site.URL+"/links")
	for _, link := range []string{"#mocked", "#blocked", "#real"} {
		client.Call("element.click", P{"target": link, "tab": "t1"})
	}
	testkit.Eventually(t, "the pop-ups to load", func() bool {
		tabs := client.Call("tab.list", nil)
		titles := strings.Fields(column("tabs", "title", tabs))
		return len(tabs.List("tabs")) == 4 && slices.Contains(titles, "Mocked") && slices.Contains(titles, "Real")
	})
}
