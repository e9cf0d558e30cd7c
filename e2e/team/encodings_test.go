package team_test

import (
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
