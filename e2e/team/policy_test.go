package team_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

// reachOut tries each way by which a page connects, and ends when all have succeeded or failed.
const reachOut = `async (to) => {
	const element = (tag, key, path, more) => new Promise((done) =>
		document.body.append(Object.assign(document.createElement(tag), more, {[key]: to + path, onload: done, onerror: done})));
	const answer = (port, from, message) => new Promise((done) => { from.onmessage = done; port.postMessage(message); });
	const worker = new Worker('/worker.js'), shared = new SharedWorker('/worker.js').port;
	await navigator.serviceWorker.register('/worker.js');
	await Promise.allSettled([
		element('img', 'src', '/image'), element('script', 'src', '/script'), element('iframe', 'src', '/frame'), element('link', 'href', '/style', {rel: 'stylesheet'}),
		fetch(to + '/fetch'), fetch(to + '/keepalive', {keepalive: true}), fetch('/go?to=' + to + '/redirect'),
		new Promise((done) => { new WebSocket(to.replace('http', 'ws') + '/socket').onclose = done; }),
		new Promise((done) => { const source = new EventSource(to + '/events'); source.onerror = () => done(source.close()); }),
		answer(worker, worker, to + '/worker'), answer(shared, shared, to + '/shared'),
		answer((await navigator.serviceWorker.ready).active, navigator.serviceWorker, to + '/service'),
	]);
}`

const workerScript = `const relay = (port) => (event) => fetch(event.data).catch(() => {}).then(() => (port ?? event.source ?? self).postMessage(1));
	onmessage = relay();
	self.onconnect = ({ports: [port]}) => { port.onmessage = relay(port); };`

func launchPad(t *testing.T) *testkit.Website {
	return testkit.Site(t, map[string]any{"/": "<!doctype html><title>Pad</title><body>Pad", "/worker.js": workerScript, "/go": redirect})
}

func TestEveryWayOutObeysThePolicy(t *testing.T) {
	t.Parallel()
	client, pad := alice(t), launchPad(t)
	target, seen := witness(t)
	allowed, denied := named(target, "allowed"), named(target, "denied")
	client.Call("page.goto", P{"url": pad.URL})
	client.Call("page.evaluate", P{"script": reachOut, "args": denied})
	client.Call("page.evaluate", P{"script": reachOut, "args": allowed})
	for way := range strings.FieldsSeq("image script frame style fetch keepalive redirect socket events worker shared service") {
		testkit.Contains(t, seen.String(), "allowed.localhost/"+way+" ")
	}
	for _, address := range []string{denied, pad.URL + "/go?to=" + denied, named(target, "DENIED"), strings.Replace(denied, "localhost", "localhost.", 1)} {
		for name, params := range map[string]P{
			"page.goto": {"url": address}, "puppeteer.navigate": {"url": address}, "tab.open": {"url": address}, "http.request": {"url": address, "allow_cross_origin": true},
		} {
			testkit.Contains(t, client.Fail(name, params, "forbidden").Message, "network.deny_hosts: denied.localhost")
		}
	}
	testkit.Equal(t, client.Call("http.request", P{"url": pad.URL + "/go?to=" + allowed, "allow_cross_origin": true}).Int("status"), 200)
	testkit.Lacks(t, strings.ToLower(seen.String()), "denied")
}

func TestRefusedCallMakesNoContext(t *testing.T) {
	t.Parallel()
	client := alice(t)
	target, _ := witness(t)
	client.Fail("page.goto", P{"url": named(target, "denied")}, "forbidden")
	testkit.Lacks(t, client.Call("context.list", nil).String(), `"`+client.Context+`"`)
}

func TestServiceIsOutOfItsOwnReach(t *testing.T) {
	t.Parallel()
	client, pad, own := alice(t), launchPad(t), testkit.Shared(t).URL+"/health"
	for _, address := range []string{own, named(own, "any"), strings.Replace(own, "127.0.0.1", "2130706433", 1), pad.URL + "/go?to=" + own} {
		testkit.Contains(t, client.Fail("page.goto", P{"url": address}, "forbidden").Message, "own ports")
		testkit.Contains(t, client.Fail("http.request", P{"url": address, "allow_cross_origin": true}, "forbidden").Message, "own ports")
	}
}

func TestWebRTCSendsNoUDP(t *testing.T) {
	t.Parallel()
	socket, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.Close() }()
	client := alice(t)
	client.Call("page.goto", P{"url": launchPad(t).URL})
	// Where UDP is free, gathering would go on until the server has answered, and it never does.
	candidates := client.Call("page.evaluate", P{"args": socket.LocalAddr().String(), "script": `async (server) => {
		const peer = new RTCPeerConnection({iceServers: [{urls: ['stun:' + server, 'turn:' + server], username: 'a', credential: 'b'}]}), found = [];
		peer.createDataChannel('x');
		const gathered = new Promise((done) => { peer.onicecandidate = ({candidate}) => candidate ? found.push(candidate.protocol) : done(); setTimeout(done, 2000); });
		await peer.setLocalDescription();
		await gathered;
		return found;
	}`})
	testkit.Lacks(t, candidates.String(), "udp")
	_, _ = socket.WriteTo([]byte("last"), socket.LocalAddr())
	packet := make([]byte, 1500)
	size, _, _ := socket.ReadFrom(packet)
	testkit.Equal(t, string(packet[:size]), "last")
}

func TestStartUpRefusesWhatCannotHold(t *testing.T) {
	t.Parallel()
	endpoint := testkit.Config("browser_endpoint", launchPad(t).URL)
	for i, c := range []struct {
		says    string
		options []testkit.Option
	}{
		{"cannot be enforced", []testkit.Option{endpoint, testkit.Config("network.allow_hosts", []string{"localhost"})}},
		{"cannot be enforced", []testkit.Option{endpoint, testkit.Config("network.deny_hosts", []string{"localhost"})}},
		{"cannot be enforced", []testkit.Option{endpoint, testkit.Config("network.allow_private", false)}},
		{"network.deny_hosts", []testkit.Option{testkit.Config("network.deny_hosts", []string{"http://localhost/"})}},
		{"same token", []testkit.Option{testkit.Config("auth.tokens", P{"a": "hunter2", "b": "hunter2"})}},
		{`"local"`, []testkit.Option{testkit.Config("auth.token", "other"), testkit.Config("auth.tokens", P{"local": "hunter2"})}},
		{"must list the hosts", []testkit.Option{testkit.Config("secrets", P{"PW": P{"value": "hunter2"}})}},
		{"proxy.server", []testkit.Option{testkit.Config("proxy.server", "ftp://user:hunter2@localhost")}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			output, err := testkit.Command(t, c.options...).CombinedOutput()
			testkit.Equal(t, err != nil, true)
			testkit.Contains(t, string(output), c.says)
			testkit.Lacks(t, string(output), "hunter2")
		})
	}
}
