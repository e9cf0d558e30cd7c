package team_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func TestSecretIsMaskedInAHARHoweverItWasEscaped(t *testing.T) {
	t.Parallel()
	client := alice(t)
	site, _ := bank(t)
	client.Call("page.goto", P{"url": site})
	client.Call("element.fill", P{"target": "#field", "value": mention})
	client.Call("trace.start", P{"kind": "har"})
	client.Call("page.evaluate", P{"script": `async () => {
		for (const encode of [escape, encodeURI, encodeURIComponent, (s) => escape(escape(s)), (s) => escape(JSON.stringify(s))]) {
			const body = 'word=' + encode(field.value) + '&n=1';
			await (await fetch('/?' + body, {method: 'POST', body, headers: {'Content-Type': 'application/x-www-form-urlencoded'}})).text();
		}
	}`})
	har := download(client, client.Call("trace.stop", P{"kind": "har", "reveal": true}))
	hidden(t, "the HAR", har)
	for _, list := range []string{"queryString", "postData.params"} {
		testkit.Equal(t, testkit.Parse(t, har).JSON("log.entries.0.request."+list), `[{"name":"word","value":"`+mention+`"},{"name":"n","value":"1"}]`)
	}
}

// Chromium answers names under localhost itself, so nothing leaves the machine if this fails.
func TestTheBrowserLooksUpNoTURNServer(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "net.json")
	service := testkit.Start(t, testkit.Config("playwright_browser_args", []string{"--log-net-log=" + log}))
	client, pad := service.Client(t), launchPad(t)
	client.Call("page.goto", P{"url": pad.URL})
	client.Call("page.evaluate", P{"args": strings.TrimPrefix(named(pad.URL, "relay"), "http://"), "script": `async (server) => {
		const peer = new RTCPeerConnection({iceServers: [{urls: 'turn:' + server + '?transport=tcp', username: 'a', credential: 'b'}]});
		peer.createDataChannel('x');
		const ended = new Promise((done) => { peer.onicecandidateerror = done; setTimeout(done, 1000); });
		await peer.setLocalDescription();
		await ended;
	}`})
	service.Stop()
	events, err := os.ReadFile(log)
	testkit.Equal(t, err, nil)
	lookups := strings.Join(regexp.MustCompile(`"dns_query_type":[^}]*?"host":"[^"]*"`).FindAllString(string(events), -1), "\n")
	testkit.Contains(t, lookups, "127.0.0.1")
	testkit.Lacks(t, lookups, "relay.localhost")
	testkit.Contains(t, string(events), "relay.localhost") // The connection went to the gateway by name.
}
