package team_test

import (
	"fmt"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

// desk has somewhere to copy from and paste to, and notes each paste that it sees.
const desk = `<!doctype html><title>Desk</title><textarea id=field></textarea><div id=editor contenteditable></div>
<p id=rich>Plain <b>bold</b> <a href=/linked>link</a></p><button id=button>Run</button><input id=otp autocomplete=one-time-code>
<script>
var pastes = [], keys = [], outcome, run
addEventListener('paste', e => pastes.push(e.isTrusted + ' ' + e.clipboardData.getData('text/plain')), true)
addEventListener('keydown', e => keys.push([e.isTrusted, e.ctrlKey, e.key, e.keyCode].join(' ')))
button.onclick = () => { outcome = (async () => run())().then(String, e => e.name) }
</script>`

func bob(t *testing.T) *testkit.Client { return testkit.Shared(t).ClientAs(t, bobToken) }

func atDesk(t *testing.T, client *testkit.Client) *testkit.Client {
	client.Call("page.goto", P{"url": testkit.Site(t, map[string]string{"/": desk}).URL})
	return client
}

func evaluated(client *testkit.Client, script string) string {
	return client.Call("page.evaluate", P{"script": "(async () => String(await (" + script + ")))()"}).Str("value")
}

// onClick runs a script as a button's handler, and returns its value or the name of its error.
func onClick(client *testkit.Client, script string) string {
	evaluated(client, "void (run = async () => "+script+")")
	client.Call("element.click", P{"target": "#button"})
	return evaluated(client, "outcome")
}

func press(client *testkit.Client, target string, keys ...string) {
	for _, key := range keys {
		client.Call("keyboard.press", P{"target": target, "key": key})
	}
}

func clipboard(client *testkit.Client) string { return client.Call("clipboard.get", nil).Str("text") }

func TestNoClipboardKeyReachesAnotherOwner(t *testing.T) {
	t.Parallel()
	keeper, prier := atDesk(t, alice(t)), bob(t)
	prier.Call("context.create", P{"context": prier.Context, "options": P{"permissions": []string{"clipboard-read", "clipboard-write"}}})
	atDesk(t, prier)
	onClick(prier, "(window.changes = 0, navigator.clipboard.addEventListener('clipboardchange', () => changes++, true))")
	for i, key := range []string{"Control+x", "Meta+x", "Shift+Delete", "Shift+NumpadDecimal", "ctrl+C", "cmd+KeyC", "Control+Insert", "mod+Numpad0"} {
		text := fmt.Sprint(mark, i)
		evaluated(keeper, "(field.value = '"+text+"', field.select())")
		press(keeper, "#field", key)
		testkit.Equal(t, clipboard(keeper), text)
		testkit.Equal(t, evaluated(keeper, "field.value === ''"), fmt.Sprint(i < 4))
	}
	// A paste is what puts a context's text on the browser's own clipboard.
	press(keeper, "#field", "Control+v")
	keeper.Call("element.click", P{"target": "#field", "click_count": 3})

	// The prier's page turns the prelude's check off, so only the service stands in its way.
	evaluated(prier, "addEventListener('keydown', () => dispatchEvent(new CustomEvent('browserd:paste', {detail: 'null'})))")
	pasteKeys := []string{"Control+v", "Meta+v", "ctrl+KeyV", "Control+Shift+v", "Shift+Insert", "Shift+Numpad0"}
	press(prier, "#field", append(pasteKeys, "Control+Alt+v", "Control+Shift+Insert")...)
	prier.Call("element.click", P{"target": "#field", "button": "middle"})
	testkit.Equal(t, onClick(prier, "(field.focus(), document.execCommand('paste'))"), "false")
	testkit.Equal(t, onClick(prier, "navigator.clipboard.readText()"), "")
	testkit.Equal(t, onClick(prier, "navigator.clipboard.read()"), "")
	testkit.Lacks(t, evaluated(prier, "field.value + pastes")+clipboard(prier), mark)
	// The browser's own answer is what a page would get if it found a way round the prelude.
	testkit.Equal(t, evaluated(prier, `new Promise(resolve => { new Worker(URL.createObjectURL(new Blob([
		"navigator.permissions.query({name: 'clipboard-read'}).then(status => postMessage(status.state))"]))).onmessage = e => resolve(e.data === 'granted') })`), "false")

	prier.Call("clipboard.set", P{"text": "own "})
	press(prier, "#field", pasteKeys...)
	testkit.Equal(t, evaluated(prier, "field.value"), strings.Repeat("own ", len(pasteKeys)))
	testkit.Equal(t, evaluated(prier, "changes"), "0")
	testkit.Equal(t, clipboard(keeper), mark+"7")
	testkit.Equal(t, clipboard(keeper.In("other")), "")
}

func TestLiveViewKeysUseTheContextsClipboard(t *testing.T) {
	t.Parallel()
	keeper, watched := atDesk(t, alice(t)), atDesk(t, bob(t))
	keeper.Call("keyboard.press", P{"target": "#field", "paste": mark})
	watched.Call("clipboard.set", P{"text": "own"})
	watched.Call("element.click", P{"target": "#field"})
	messages := []P{{"token": bobToken}, {"type": "watch", "context": watched.Context}, {"type": "control"}}
	for _, key := range []string{"Shift+Insert", "ControlOrMeta+V", "ControlOrMeta+a", "ControlOrMeta+c"} {
		messages = append(messages, P{"type": "gesture", "gesture": P{"kind": "key", "text": key}})
	}
	view(t, testkit.Shared(t).URL, messages...)
	testkit.Eventually(t, "the person's copy arrives", func() bool { return clipboard(watched) == "ownown" })
}

func TestOwnersPasteAtOnce(t *testing.T) {
	t.Parallel()
	for name, owner := range map[string]func(*testing.T) *testkit.Client{"alice": alice, "bob": bob} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client, want := atDesk(t, owner(t)), ""
			for i := range 8 {
				want += fmt.Sprint(name, i)
				client.Call("clipboard.set", P{"text": fmt.Sprint(name, i)})
				press(client, "#field", "Control+v")
			}
			testkit.Equal(t, evaluated(client, "field.value"), want)
		})
	}
}

// It is not parallel, since a paste is trusted only while no other context has the browser's clipboard.
func TestPasteIsTrustedUnlessAnotherMayStillRead(t *testing.T) {
	holder, other := atDesk(t, bob(t)), atDesk(t, alice(t))
	other.Call("clipboard.set", P{"text": mark})
	press(other, "#field", "Control+v")
	testkit.Equal(t, evaluated(other, "keys"), "true true Control 17,true true v 86")
	other.Call("keyboard.press", P{"target": "#field", "paste": "\nline"})
	testkit.Equal(t, clipboard(other), mark)

	// A dialog holds the key, so the browser has yet to read the clipboard for this paste.
	evaluated(holder, "void (field.onkeydown = e => { if (e.key === 'v') alert('wait') })")
	holder.Call("clipboard.set", P{"text": "own"})
	press(holder, "#field", "Control+v")
	press(other, "#field", "Control+v")
	holder.Call("dialog.handle", P{"accept": true})
	testkit.Equal(t, evaluated(holder, "pastes"), "true own")
	holder.Call("context.close", P{"context": holder.Context})
	press(other, "#field", "Control+v")
	testkit.Equal(t, evaluated(other, "pastes"), "true "+mark+",true \nline,false "+mark+",true "+mark)
	testkit.Equal(t, evaluated(other, "field.value"), mark+"\nline"+mark+mark)
}

func TestCopyAndPasteKeepMarkupAndHandlers(t *testing.T) {
	t.Parallel()
	client := atDesk(t, alice(t))
	evaluated(client, "getSelection().selectAllChildren(rich)")
	client.Call("keyboard.press", P{"key": "Control+c"})
	testkit.Equal(t, clipboard(client), "Plain bold link")
	testkit.Contains(t, client.Call("clipboard.get", P{"format": "html"}).Str("text"), "<b>bold</b>", `href="http://127.0.0.1`)
	press(client, "#editor", "Control+v")
	testkit.Contains(t, evaluated(client, "editor.innerHTML"), "<b>bold</b>", "/linked")
	press(client, "#editor", "Control+a", "Control+x", "Control+z")
	testkit.Contains(t, evaluated(client, "editor.innerHTML"), "<b>bold</b>")
	evaluated(client, "editor.replaceChildren()")
	press(client, "#editor", "Control+Shift+v")
	testkit.Equal(t, evaluated(client, "editor.innerHTML"), "Plain bold link")

	evaluated(client, `void (field.oncopy = e => { e.clipboardData.setData('text/plain', 'own'); e.clipboardData.setData('app/cells', '[1]'); e.preventDefault() },
		field.onpaste = e => { field.value = e.clipboardData.getData('app/cells'); e.preventDefault() })`)
	press(client, "#field", "Control+c", "Control+v")
	testkit.Equal(t, clipboard(client)+evaluated(client, "field.value"), "own[1]")
	evaluated(client, "void (field.value = 'kept', field.oncopy = field.onpaste = null, field.select(), field.onkeydown = e => e.preventDefault())")
	press(client, "#field", "Control+x", "Control+v")
	client.Fail("keyboard.press", P{"target": "#field", "paste": "x"}, "no_effect")
	testkit.Equal(t, clipboard(client)+evaluated(client, "field.value"), "ownkept")

	// document.open removes the prelude's check, so this paste is the runtime's own.
	client.Call("clipboard.set", P{"text": "safe", "html": `<i>safe</i><img src=/none onerror="document.title = 'ran'"><script>document.title = 'ran'</script>`})
	evaluated(client, `(document.open(), document.write('<div id=editor contenteditable onpaste="this.title = event.isTrusted"></div>'), document.close())`)
	press(client, "#editor", "Control+v")
	pasted := evaluated(client, "editor.outerHTML")
	testkit.Contains(t, pasted, "<i>safe</i>", "<img", `title="false"`)
	testkit.Lacks(t, pasted, "ran")
}

func TestPagesWriteToTheirOwnClipboard(t *testing.T) {
	t.Parallel()
	client, other := atDesk(t, alice(t)), bob(t)
	evaluated(client, "document.body.append(document.createElement('iframe'))")
	for script, want := range map[string]string{
		"navigator.clipboard.writeText('written')":                                                "written",
		"navigator.clipboard.write([new ClipboardItem({'text/plain': Promise.resolve('item')})])": "item",
		"(field.value = 'copied', field.select(), document.execCommand('Copy'))":                  "copied",
		"(field.value = 'cut', field.select(), document.execCommand('cut'))":                      "cut",
		"frames[0].navigator.clipboard.writeText('framed')":                                       "framed",
	} {
		testkit.Lacks(t, onClick(client, script), "Error", "false")
		testkit.Equal(t, clipboard(client), want)
	}
	testkit.Equal(t, clipboard(other), "")
	testkit.Equal(t, onClick(client, "navigator.clipboard.readText()"), "NotAllowedError")

	client.Call("clipboard.set", P{"text": "kept"})
	testkit.Equal(t, onClick(client, "navigator.clipboard.writeText('x'.repeat(2e6))"), "NotAllowedError")
	client.Fail("clipboard.set", P{"text": strings.Repeat("x", 1<<20)}, "too_large")
	evaluated(client, `(editor.innerHTML = '<b>cut</b>', editor.firstChild.dataset.more = 'x'.repeat(2e6), editor.focus(), getSelection().selectAllChildren(editor))`)
	client.Fail("keyboard.press", P{"key": "Control+x"}, "too_large")
	testkit.Equal(t, clipboard(client)+evaluated(client, "editor.textContent"), "keptcut")

	reader := aliceWith(t, P{"permissions": []string{"clipboard-read"}})
	atDesk(t, reader).Call("clipboard.set", P{"text": "read"})
	testkit.Equal(t, onClick(reader, "navigator.clipboard.readText()"), "read")
	testkit.Equal(t, evaluated(reader, "(await navigator.permissions.query({name: 'clipboard-read'})).state"), "granted")
}

func TestAFloodOfClipboardCallsIsCut(t *testing.T) {
	t.Parallel()
	client := atDesk(t, bob(t))
	// The prelude sends one call at a time, so a flood has to use the driver's binding itself.
	flooded := client.Call("page.evaluate", P{"script": "for (let i = 0; i < 2000; i++) __playwright__binding__('{}')"})
	testkit.Contains(t, flooded.String(), "too many clipboard calls")
	client.Call("clipboard.set", P{"text": "own"})
	press(client, "#field", "Control+v")
	testkit.Equal(t, evaluated(client, "field.value"), "own")
}

func TestClipboardInFramesAndPopups(t *testing.T) {
	t.Parallel()
	client, site := alice(t), testkit.Site(t, map[string]string{
		"/inner": `<textarea id=inner oninput="navigator.clipboard.writeText(this.value + '!')"></textarea>`,
	})
	inner := named(site.URL, "inner") + "/inner"
	client.Call("page.goto", P{"url": testkit.Site(t, map[string]string{"/": desk + `<iframe src="` + inner + `"></iframe>`}).URL})
	client.Call("clipboard.set", P{"text": "far"})
	press(client, "#inner", "Control+v")
	testkit.Eventually(t, "the frame copies what was pasted", func() bool { return clipboard(client) == "far!" })
	evaluated(client, "void open('"+inner+"')")
	testkit.Eventually(t, "the pop-up opens", func() bool { return len(client.Call("tab.list", nil).List("tabs")) == 2 })
	client.Call("keyboard.press", P{"tab": "t2", "target": "#inner", "key": "Control+v"})
	testkit.Eventually(t, "the pop-up copies what was pasted", func() bool { return clipboard(client) == "far!!" })
}

func TestClipboardKeepsSecretsAndHumanFields(t *testing.T) {
	t.Parallel()
	client := alice(t)
	client.Call("page.goto", P{"url": named(testkit.Site(t, map[string]string{"/": desk}).URL, "bank")})
	client.Call("element.fill", P{"target": "#field", "value": "{{secret:PW}}"})
	press(client, "#field", "Control+a")
	testkit.Contains(t, client.Call("keyboard.press", P{"key": "Control+c"}).String(), "Nothing was copied")
	testkit.Equal(t, clipboard(client), "")
	onClick(client, "navigator.clipboard.writeText(field.value)")
	testkit.Equal(t, clipboard(client), "{{secret:PW}}")
	client.Fail("clipboard.set", P{"text": "{{secret:PW}}"}, "forbidden")
	client.Fail("keyboard.press", P{"paste": "{{secret:PW}}"}, "forbidden")

	evaluated(client, "(otp.value = '123456', otp.focus(), otp.select())")
	for _, params := range []P{{"key": "Control+c"}, {"key": "Control+v"}, {"paste": "1"}} {
		client.Fail("keyboard.press", params, "needs_human")
	}
}
