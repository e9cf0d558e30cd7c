package filling

import (
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func TestListOfLinksWithTicks(t *testing.T) {
	t.Parallel()
	p := open(t, `<div id=labels role=combobox tabindex=0 aria-controls=list><b>Labels</b>
		<div id=list role=listbox hidden style="position:absolute;background:white"><style>#list a {display:block}</style>
		<a href="?1" data-value=1><span>bug</span><div>It is broken</div></a>
		<a href="?2" data-value=2 class=checked><span>idea</span><div>It could be better</div></a>
		<a href="?3" data-value=3 class="active selected"><span>question</span><div>It is unclear</div></a>
		<a href="?4" data-value=4><span>locked</span></a></div></div>
		<script>
		labels.onclick = (event) => {
			event.preventDefault();
			list.hidden = false;
			event.target.closest('a:not([data-value="4"])')?.classList.toggle('checked');
			document.activeElement.blur();
		};
		labels.onkeydown = (event) => { if (event.key === 'Escape') list.hidden = true; };
		</script>`)
	const state = `[...list.querySelectorAll('.checked span')].map((label) => label.textContent) + ' ' + list.hidden`
	p.Call("element.select", P{"target": "#labels", "values": []string{"bug", "question"}})
	testkit.Equal(t, p.eval(state), "bug,question true")
	p.Call("element.select", P{"target": "#labels", "values": []string{"bug"}})
	testkit.Equal(t, p.eval(state), "bug true")
	testkit.Contains(t, p.Fail("element.select", P{"target": "#labels", "values": []string{"urgent"}}, "not_found").Data.JSON("options"), "idea")
	p.Fail("element.select", P{"target": "#labels", "values": []string{"locked"}}, "no_effect")
	testkit.Equal(t, p.eval(state), "bug true")
}

func TestPromptOfADropdownIsNoValue(t *testing.T) {
	t.Parallel()
	p := open(t, `<form><label for=kind>Kind</label><div><input id=kind role=combobox required><div class="default text">Select a kind.</div></div></form>`)
	form := p.Call("form.inspect", nil)
	testkit.Equal(t, form.Str("fields.0.value"), "")
	testkit.Contains(t, form.JSON("pending_required"), "Kind")
}

func TestModalWithoutARoleOnAScrolledPage(t *testing.T) {
	t.Parallel()
	p := open(t, `<form><label>Name <input id=behind></label>`+strings.Repeat(`<p style="height:100px"><input type=checkbox aria-label=Option></p>`, 60)+`</form>
		<button onclick="layer.hidden = false">Delete</button>
		<div id=layer hidden style="position:fixed;inset:0;background:#0008"><form style="margin:30vh auto;width:400px;height:40vh;background:white">
		<label>Name <input id=front></label><button>Really delete</button></form></div>`)
	p.Call("element.click", P{"target": "Delete", "by": "text"})
	testkit.Equal(t, len(p.Call("form.inspect", nil).List("fields")), 1)
	p.fill(t, labelled("Name", "tea"))
	testkit.Equal(t, p.eval("[behind.value, front.value]"), ",tea")
}
