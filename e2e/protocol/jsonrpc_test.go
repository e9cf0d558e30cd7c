package protocol_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func TestScenarioOverJSONRPC(t *testing.T) {
	client := testkit.Shared(t).Client(t)
	client.Call("puppeteer.navigate", P{"url": formSite(t).URL})
	client.Call("puppeteer.fill_form_field", P{"selector": "#name", "value": 1815})
	testkit.Equal(t, client.Call("element.describe", P{"target": "#name"}).Str("value"), "1815")
	client.Call("puppeteer.fill_form_field", P{"selector": "#name", "value": "Ada"})
	client.Call("puppeteer.click_element", P{"selector": "button"})
	testkit.Equal(t, client.Call("puppeteer.get_element_text", P{"selector": "#out"}).Str("text"), "Hello, Ada")
	image, _ := base64.StdEncoding.DecodeString(client.Call("puppeteer.take_page_screenshot", nil).Str("image_base64"))
	testkit.Equal(t, http.DetectContentType(image), "image/png")
}

// summary spells each response as its id and its error code, or ok.
func summary(t *testing.T, response testkit.Response) string {
	if response.Status != http.StatusOK {
		return fmt.Sprint("HTTP ", response.Status, response.Body)
	}
	spell := func(answer testkit.Result) string {
		testkit.Equal(t, answer.Str("jsonrpc"), "2.0")
		testkit.Equal(t, answer.Has("result"), !answer.Has("error"))
		if answer.Has("result") {
			return answer.JSON("id") + ":ok"
		}
		return answer.JSON("id") + ":" + answer.JSON("error.code")
	}
	answer := testkit.Parse(t, response.Body)
	if !strings.HasPrefix(response.Body, "[") {
		return spell(answer)
	}
	var all []string
	for _, item := range answer.List("") {
		all = append(all, spell(item))
	}
	return fmt.Sprint(all)
}

func TestSpecification(t *testing.T) {
	const call = `"jsonrpc":"2.0","method":"server.status"`
	cases := map[string]string{
		`{` + call + `,"id":1}`:                  "1:ok",
		`{` + call + `,"id":1,"params":[]}`:      "1:ok",
		`{` + call + `,"id":1,"params":null}`:    "1:ok",
		"\ufeff {" + call + `,"id":1}` + "\r\n":  "1:ok",
		`{` + call + `,"id":1,"params":[42,23]}`: "1:-32602",
		`{` + call + `,"id":1,"params":"bar"}`:   "1:-32600",
		`{` + call + `,"id":true}`:               "null:-32600",
		`{` + call + `,"id":{}}`:                 "null:-32600",
		`{` + call + `}`:                         "HTTP 204",
		`{"jsonrpc":"2.0","method":"foobar"}`:    "HTTP 204",
		`[{` + call + `},{` + call + `}]`:        "HTTP 204",

		`{"jsonrpc":"2.0","method":"foobar","id":"1"}`:        `"1":-32601`,
		`{"jsonrpc":"2.0","method":"foobar,"params":"bar]`:    "null:-32700",
		`{"jsonrpc":"2.0","method":1,"params":"bar"}`:         "null:-32600",
		`{"jsonrpc":"2.0","method":null,"id":1}`:              "1:-32600",
		`{"jsonrpc":"1.0","method":"server.status","id":1}`:   "1:-32600",
		`{"jsonrpc":2.0,"method":"server.status","id":1}`:     "1:-32600",
		`{"jsonrpc":"2.0","Method":"server.status","id":1}`:   "1:-32600",
		`[{` + call + `,"id":"1"},{"jsonrpc":"2.0","method"]`: "null:-32700",
		`{` + call + `,"id":1}{}`:                             "null:-32700",
		`{` + call + `,"id":"` + "\xff" + `"}`:                "null:-32700",
		``:                                                    "null:-32700",
		`null`:                                                "null:-32600",
		`[]`:                                                  "null:-32600",
		`[1]`:                                                 "[null:-32600]",
		`[1, 2, [3]]`:                                         "[null:-32600 null:-32600 null:-32600]",
		`[{` + call + `,"id":"1"}, {` + call + `}, {"foo":"boo"}, {"jsonrpc":"2.0","method":"foo.get","id":"5"}]`: `["1":ok null:-32600 "5":-32601]`,
	}
	for _, id := range []string{`null`, `0`, `-7`, `1.5`, `1e2`, `12345678901234567890123`, `""`, `"<a\u00e9>"`} {
		cases[`{`+call+`,"id":`+id+`}`] = id + ":ok"
	}
	client := testkit.Shared(t).Client(t)
	for body, want := range cases {
		response := client.HTTP("POST", "/jsonrpc", body, "Content-Type", "application/x-www-form-urlencoded")
		if got := summary(t, response); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestBatchRunsInOrderInTheContextOfTheURL(t *testing.T) {
	client := testkit.Shared(t).Client(t)
	push := func(n int) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","method":"page.evaluate","params":{"script":"window.seen = (window.seen ?? '') + %d"}}`, n)
	}
	response := client.In("").HTTP("POST", "/jsonrpc?context="+client.Context, "["+push(1)+","+push(2)+","+push(3)+"]")
	testkit.Equal(t, response.Status, http.StatusNoContent)
	testkit.Equal(t, client.Call("page.evaluate", P{"script": "seen"}).Str("value"), "123")
}

func TestLimits(t *testing.T) {
	client := testkit.Shared(t).Client(t)
	const request = `{"jsonrpc":"2.0","id":1,"method":"server.status"}`
	for _, path := range []string{"/jsonrpc", "/mcp"} {
		response := client.HTTP("POST", path, request+strings.Repeat(" ", 8*requestLimit))
		testkit.Equal(t, response.Status, http.StatusRequestEntityTooLarge)
		testkit.Contains(t, response.Body, "max_request_bytes", `"too_large"`)
		testkit.Contains(t, client.HTTP("POST", path, strings.Repeat("[", 100_000)).Body, "limit of 128 levels")
		testkit.Contains(t, client.HTTP("POST", path, "["+strings.Repeat(request+",", 1000)+request+"]").Body, "limit of 1000 requests")
	}
	testkit.Equal(t, summary(t, client.HTTP("POST", "/jsonrpc", request+strings.Repeat(" ", requestLimit-len(request)))), "1:ok")
	brackets := `"\"` + strings.Repeat("[", 200) + `"`
	testkit.Equal(t, summary(t, client.HTTP("POST", "/jsonrpc", strings.Replace(request, "1", brackets, 1))), brackets+":ok")
}

func awaitOutcome(t *testing.T, service *testkit.Service, context, outcome string) {
	t.Helper()
	line := fmt.Sprintf(`"context":%q,"outcome":%q`, context, outcome)
	testkit.Eventually(t, "the log has "+line, func() bool { return strings.Contains(service.Logs(), line) })
}

func TestDroppedConnectionCancelsTheCall(t *testing.T) {
	service, page := testkit.Shared(t), newGate(t)
	client := service.Client(t)
	ctx, drop := context.WithCancel(t.Context())
	defer drop()
	go func() { _, _, _ = client.Send(ctx, "puppeteer.navigate", P{"url": page.url}) }()
	page.await(t)
	drop()
	awaitOutcome(t, service, client.Context, "cancelled")
}

func TestRequestIDs(t *testing.T) {
	service := testkit.Shared(t)
	client := service.Client(t)
	const request = `{"jsonrpc":"2.0","id":1,"method":"server.status"}`
	for sent, kept := range map[string]bool{"trace-42": true, `a "b"`: false, "": false} {
		id := client.HTTP("POST", "/jsonrpc", request, "X-Request-Id", sent).Header.Get("X-Request-Id")
		testkit.Equal(t, id == sent, kept)
		testkit.Eventually(t, "the id is logged", func() bool { return strings.Contains(service.Logs(), `"request_id":"`+id+`"`) })
	}
}
