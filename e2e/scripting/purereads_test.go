package scripting_test

import (
	"testing"

	"browserd/internal/testkit"
)

// Each script must give with readonly what the browser's own methods give without it.
func TestReadOnlyAllowsPureReads(t *testing.T) {
	t.Parallel()
	client, _ := open(t, `<form id=f class=outer><p id="1 a" style="margin-top:3px"><b id=b>x</b></p><input name=q><select><option>o</select></form>
		<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = '<i id=inner></i>';
		state = {n: 1}; library = {closest: x => x + state.n, matches: () => state.n++}</script>`)
	for _, script := range []string{
		"document.getElementById('1 a').textContent + state.n", "[document.getElementById('none'), document.getElementById('')]",
		"const e = document.getElementById('b'); if (e) return e.closest('.outer, p').id", "b.closest('table')", "() => b.closest('html').tagName",
		"[...document.querySelectorAll('*')].filter(e => e.matches('form > *')).length", "document.querySelector('none')?.firstChild.closest('p').id",
		"host.shadowRoot.getElementById('inner').closest('div')", "host.shadowRoot.firstChild.getRootNode({composed: true}) === document",
		"[b, f, host].flatMap(x => [b, f, host].map(y => x.compareDocumentPosition(y)))", "b.isSameNode(f)", "b.getAttributeNode('id').value",
		"f.elements.namedItem('q').name", "f.querySelector('select').item(0).text", "getComputedStyle(b.parentNode).getPropertyValue('margin-top')",
		"['1a', '-', '-1', 'a b#é'].map(x => CSS.escape(x))", "Object.fromEntries([['a', 1]])", "location.toString() + (255).toString(16)",
		"`a\n ${b.closest('p').id}` + '.closest(' + /a.matches(b)/.test('a.matchesb') + library.closest(1)",
		"{ const t = `a\n b`; for (const e of [b]) { return t + e.matches('b') } }",
	} {
		result, failure := client.Try("page.evaluate", P{"script": script, "readonly": true})
		if want := run(client, script); failure != nil {
			t.Errorf("%s: %v", script, failure)
		} else if got := result.JSON("value"); !sameJSON(got, want) {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
	for _, script := range []string{
		"document.getElementById('b').remove()", "b.closest('p').id = 'x'", "library.matches()", "b.matches({toString() { return state.n++ }})",
	} {
		testkit.Contains(t, client.Fail("page.evaluate", P{"script": script, "readonly": true}, "script_error").Message, "readonly")
	}
	testkit.Contains(t, client.Fail("page.evaluate", P{"script": "b.matches('[')", "readonly": true}, "script_error").Message, "script")
	testkit.Equal(t, run(client, "[state.n, b.parentNode.id]"), `[1,"1 a"]`)
}
