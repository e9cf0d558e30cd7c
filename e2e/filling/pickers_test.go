package filling

import (
	"testing"

	"browserd/internal/testkit"
)

func TestToggleButtons(t *testing.T) {
	t.Parallel()
	p := open(t, `<form onsubmit="return false"><div id=align role=group aria-label=Align><button aria-pressed=true>Left</button>
		<button aria-pressed=false>Right</button></div><div id=view class=btn-toggle><button class=btn--active>List</button><button>Board</button></div>
		</form><script>
		align.onclick = ({target}) => { for (const each of align.children) each.ariaPressed = each === target && each.ariaPressed !== 'true'; };
		view.onclick = ({target}) => { for (const each of view.children) each.className = each === target ? 'btn--active' : ''; };
		</script>`)
	const state = `[...document.querySelectorAll('[aria-pressed=true], .btn--active')].map((button) => button.textContent)`
	p.fill(t, labelled("Align", "Right"), P{"target": "#view", "value": "Board"})
	testkit.Equal(t, p.eval(state), "Right,Board")
	p.Fail("element.select", P{"target": "#align", "values": []string{"Left", "Right"}}, "value_rejected")
	testkit.Equal(t, p.eval(state), "Right,Board")
	testkit.Equal(t, p.Call("form.inspect", nil).JSON("fields.0.value"), `["Right"]`)
}

func TestDropdownOfSeveralThatMarksNothing(t *testing.T) {
	t.Parallel()
	p := open(t, `<div id=sizes role=combobox aria-controls=list tabindex=0>S</div>
		<ul id=list role=listbox hidden><li role=option>S<li role=option>M<li role=option>L</ul><script>
		const state = new Set(['S']);
		sizes.onclick = () => { list.hidden = false; };
		list.onclick = ({target: {textContent: size}}) => {
			if (!state.delete(size)) state.add(size);
			sizes.textContent = [...state].join(', ');
			list.hidden = true;
		};
		</script>`)
	p.Call("element.select", P{"target": "#sizes", "values": []string{"M"}})
	testkit.Equal(t, p.eval("[...state]"), "M")
	p.Call("element.select", P{"target": "#sizes", "values": []string{"S", "M"}})
	testkit.Equal(t, p.eval("[...state].sort()"), "M,S")
	p.Fail("element.select", P{"target": "#sizes", "values": []string{"L", "XL"}}, "not_found")
	testkit.Equal(t, p.eval("[...state].sort()"), "M,S")
}

func TestListThatLoadsMoreOrHoldsSomeBack(t *testing.T) {
	t.Parallel()
	p := open(t, `<div id=list role=listbox style="height:100px;overflow:auto"></div>
		<div id=part role=listbox><div role=option aria-setsize=50>One</div></div><script>
		const more = () => { for (let i = 0; i < 10; i++) list.insertAdjacentHTML('beforeend', '<div role=option>No. ' + list.children.length); };
		list.onscroll = async () => {
			if (list.scrollTop + 102 < list.scrollHeight || list.children.length >= 30) return;
			await fetch('/');
			more();
		};
		list.onclick = ({target}) => { target.ariaSelected = true; state = target.textContent; };
		more();
		</script>`)
	p.Call("element.select", P{"target": "#list", "values": []string{"No. 27"}})
	testkit.Equal(t, p.eval("state"), "No. 27")
	testkit.Equal(t, p.Fail("element.select", P{"target": "#part", "values": []string{"Two"}}, "not_found").Data.JSON("complete"), "false")
}

func TestClosingAListLeavesItsModalOpen(t *testing.T) {
	t.Parallel()
	p := open(t, `<dialog id=modal style="height:300px"><input id=size role=combobox readonly value=S aria-controls=list
		onclick="list.hidden = false" onblur="list.hidden = true"><ul id=list role=listbox hidden><li role=option>S</ul></dialog>
		<script>modal.showModal()</script>`)
	p.Fail("element.select", P{"target": "#size", "values": []string{"M"}}, "not_found")
	testkit.Equal(t, p.eval("[modal.open, list.hidden]"), "true,true")
}
