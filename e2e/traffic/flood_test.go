package traffic

import (
	"slices"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

// The floods run alone and in a service of their own, since they would slow the other tests down.
func TestAPageThatLogsWithoutEndFailsNoNeighbour(t *testing.T) {
	service, site := testkit.Start(t), newSite(t, nil)
	neighbour := service.Client(t)
	for _, script := range []string{
		`for (;;) console.log('x')`,
		`const line = 'x'.repeat(1e6); setInterval(() => console.log(line), 4)`,
	} {
		flooder := service.Client(t)
		visit(flooder, site.OtherURL)
		run(flooder, "void setTimeout(() => {"+script+"})")
		testkit.Eventually(t, "messages to be dropped", func() bool {
			testkit.Equal(t, neighbour.Call("page.goto", P{"url": site.URL}).Str("title"), "Home")
			return flooder.Call("console.list", P{"max_chars": 100}).Int("dropped") > 0
		})
		testkit.Equal(t, neighbour.Call("page.goto", P{"url": site.URL}).Str("title"), "Home")
		flooder.Call("context.close", nil)
	}
}

// During a trace the driver words the messages, and otherwise the service does.
func TestMessagesReadTheSameDuringATrace(t *testing.T) {
	t.Parallel()
	client, site := open(t, P{"/log.js": `
		console.info('a', 1.5, null, undefined, true, Symbol('s'), {b: 'c', d: {}, get e() {}}, [1, , , 'f', [2]], new Map([[1, 2]]), document.body);
		reportError(new RangeError('one\ntwo'));
		reportError(Object.assign(new Error('renamed'), {name: 'Own'}));
		reportError('only text');`, "/logs": home + `<body><script src="/log.js"></script><img src="/missing.png">`})
	messages := func() (described []string) {
		visit(client, site.URL+"/logs")
		testkit.Eventually(t, "the messages", func() bool { return len(client.Call("console.list", nil).List("messages")) == 5 })
		for _, message := range client.Call("console.list", P{"clear": true}).List("messages") {
			described = append(described, message.Str("type")+" "+message.Str("tab")+" "+message.Str("text"))
			if message.Has("url") {
				described = append(described, strings.TrimPrefix(message.Str("url"), site.URL)+":"+message.JSON("line"))
			}
		}
		return slices.Sorted(slices.Values(described))
	}
	ours := strings.Join(messages(), "\n")
	client.Call("trace.start", P{"kind": "har"})
	testkit.Equal(t, ours, strings.Join(messages(), "\n"))
	testkit.Contains(t, ours, "info t1 a 1.5 null undefined true Symbol(s) {b: c, d: Object", "[1, empty x 2, f, Array(1)]", "/log.js:2", "Own: renamed")
}
