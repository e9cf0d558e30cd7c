package reading

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

// oversized is a page that makes every string it controls very long.
const oversized = `<!doctype html><body><script>
const long = 'x'.repeat(100000);
document.title = 'T'.repeat(100000);
const add = (tag, properties, parent = document.body) => parent.appendChild(Object.assign(document.createElement(tag), properties));
const boxed = {style: 'display:block;width:200px;height:20px;overflow:hidden'};
add('h1', {textContent: long, ...boxed});
const form = add('form', {ariaLabel: long, onsubmit: (event) => event.preventDefault()});
add('input', {id: 'field', name: long, value: long, placeholder: long, ariaLabel: long, required: true}, form).setCustomValidity(long);
const list = add('select', {id: 'list', ...boxed}, form);
for (const end of 'ab') add('option', {textContent: end + long, value: end + long}, list);
add('button', {id: 'send', ariaLabel: 'Submit ' + long, textContent: 'Submit'}, form);
add('button', {id: 'alert', textContent: 'Ask', onclick: () => prompt(long, long)});
add('button', {id: 'throw', textContent: 'Throw', onclick() { document.title += '!'; console.error(long); throw new Error(long) }});
add('button', {id: 'popup', textContent: 'Open', onclick: () => window.open('/small#' + long)});
add('a', {id: 'download', textContent: 'Save', href: '/small', download: long});
add('a', {textContent: 'Far', href: '/small#' + long});
add('x-' + long, {id: 'odd', textContent: 'Odd', role: long}).setAttribute('data-' + long, long);
add('div', {id: long, className: 'twin', textContent: 'Twin', onclick() {}}); add('div', {className: 'twin', textContent: long, ...boxed});
add('iframe', {name: long, title: long, src: '/small#' + long});
add('td', {textContent: long, ...boxed}, add('tr', {}, add('table', {})));
localStorage[long] = localStorage.z = long;
document.cookie = 'c=' + long.slice(0, 4000);
fetch('/headers?' + long.slice(0, 100000));
new WebSocket('ws://' + location.host + '/' + long.slice(0, 100000));
history.replaceState(null, '', '#' + 'u'.repeat(100000));
</script>`

func TestNoMethodReturnsAnUnboundedString(t *testing.T) {
	t.Parallel()
	type P = testkit.P
	// Several strings may each reach their bound, and any one of the page's is over this.
	const maxOutcomeBytes = 90_000
	service := testkit.Shared(t)
	client := service.Client(t)
	site := testkit.Site(t, map[string]any{"/": oversized, "/small": "<title>Small</title>",
		"/huge":    `<script>document.title = "T".repeat(2e6); history.replaceState(null, "", "#" + "u".repeat(1e6))</script>`,
		"/headers": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X-Long", strings.Repeat("h", 150000)) }})
	called := map[string]bool{}
	call := func(method string, params P) string {
		called[method] = true
		result, failure := client.Try(method, params)
		outcome := result.String()
		if failure != nil {
			if outcome = failure.String(); failure.Kind == "invalid_params" || failure.Kind == "internal" {
				t.Errorf("%s %v: %.300s", method, params, outcome)
			}
		}
		if len(outcome) > maxOutcomeBytes {
			t.Errorf("%s %v gave %d bytes: %.200s", method, params, len(outcome), outcome)
		}
		return outcome
	}
	for _, step := range []struct {
		method string
		params P
	}{
		{"page.goto", P{"url": site.URL + "/huge"}}, {"page.info", nil},
		{"page.goto", P{"url": site.URL}}, {"page.info", nil}, {"page.snapshot", nil}, {"tab.list", nil}, {"frame.list", nil},
		{"puppeteer.get_page_title", nil}, {"puppeteer.get_current_url", nil}, {"storage.get", P{"reveal": true}},
		{"element.click", P{"target": "#alert"}}, {"page.snapshot", nil}, {"page.info", nil},
	} {
		if outcome := call(step.method, step.params); !strings.Contains(outcome, "…") || !strings.Contains(outcome, "too long was cut") {
			t.Errorf("%s does not say that it cut: %.200s", step.method, outcome)
		}
	}
	call("dialog.handle", P{"accept": true})
	for _, target := range []string{"#field", "#list", "#odd", ".twin", "iframe"} {
		call("element.find", P{"target": target})
		call("element.describe", P{"target": target, "reveal": true})
		call("page.wait", P{"target": target})
	}
	for _, format := range []string{"text", "markdown", "html", "links", "tables"} {
		call("page.read", P{"format": format})
	}
	for _, target := range []string{"#throw", "#send", "#download", "#popup"} {
		call("element.click", P{"target": target})
	}
	for _, request := range client.Call("network.list", nil).List("requests") {
		var id any
		request.Decode("request_id", &id)
		call("network.get", P{"request_id": id, "reveal": true})
	}
	call("page.search", P{"text": "xxx"})
	call("page.evaluate", P{"script": "throw new Error(document.title)"})
	call("page.evaluate", P{"script": "document.title"})
	call("element.act", P{"target": "#field", "action": "focus"})
	call("element.select", P{"target": "#list", "values": []string{"missing"}})
	call("element.fill", P{"target": "#field", "value": "y", "append": true})
	call("form.fill", P{"fields": []P{{"target": ".twin", "value": "y"}}})
	call("form.advance", nil)
	call("http.request", P{"url": site.URL + "/headers"})
	call("steps.run", P{"steps": []P{{"method": "page.info"}}})
	call("tab.switch", P{"tab": "t2"})
	call("tab.close", P{"tab": "t2"})
	call("page.history", P{"action": "reload"})

	// The rest of the catalogue is called if it needs no parameters, and neither ends anything nor gives its content whole.
	skipped := " rpc.discover context.export context.close puppeteer.get_page_content page.screenshot puppeteer.take_page_screenshot " +
		"page.pdf human.request human.wait trace.start "
	for _, method := range client.Call("rpc.discover", nil).List("methods") {
		name := method.Str("name")
		if called[name] || strings.Contains(skipped, " "+name+" ") || strings.HasSuffix(name, "_context") {
			continue
		}
		result, failure := client.Try(name, nil)
		if size := len(fmt.Sprint(result, failure)); size > maxOutcomeBytes {
			t.Errorf("%s gave %d bytes", name, size)
		}
	}
	testkit.Lacks(t, service.Logs(), strings.Repeat("x", 20000))
}
