package filling

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"browserd/internal/testkit"
)

func TestNativeSelect(t *testing.T) {
	t.Parallel()
	p := open(t, `<select id=one onchange="state = value"><option value=a>Dark red<option value=b>Red<option value=c id=blue>Blue<option disabled>Gold
		<option value=1>2<option value=2>3</select><select id=many multiple><option selected>A<option>B<option>C</select>
		<select id=stuck onchange="value = 'A'"><option>A<option>B</select>`)
	testkit.Equal(t, p.Call("element.select", P{"target": "#one", "values": []string{"Red"}}).JSON("selected"), `["Red"]`)
	testkit.Equal(t, p.eval("state"), "b")
	p.Call("element.click", P{"target": "#blue"})
	p.Fail("element.select", P{"target": "#one", "values": []string{"2"}}, "ambiguous")
	p.Fail("element.select", P{"target": "#one", "values": []string{"Gold"}}, "value_rejected")
	testkit.Contains(t, p.Fail("element.select", P{"target": "#one", "values": []string{"Dark"}}, "not_found").Data.JSON("options"), "Dark red")
	testkit.Equal(t, p.eval("[state, one.value]"), "c,c")
	testkit.Equal(t, p.Call("element.select", P{"target": "#many", "values": []string{"B", "C"}}).JSON("selected"), `["B","C"]`)
	p.Fail("element.select", P{"target": "#stuck", "values": []string{"B"}}, "value_rejected")
}

func TestListboxWidgets(t *testing.T) {
	t.Parallel()
	p := open(t, `<div><button id=works aria-haspopup=listbox>Dark red</button></div><div><button id=broken aria-haspopup=listbox>Dark red</button></div>
		<ul id=list role=listbox hidden><li role=option>Dark red<li role=option>Red</ul>
		<ul id=sizes role=listbox aria-multiselectable=true><li role=option aria-selected=true>S<li role=option>M<li role=option>L</ul>
		<script>
		let opener;
		works.onclick = broken.onclick = (event) => { opener = event.target; list.hidden = false; };
		list.onclick = (event) => { list.hidden = true; if (opener === works) works.textContent = state = event.target.textContent; };
		sizes.onclick = (event) => { event.target.ariaSelected = event.target.ariaSelected !== 'true'; };
		</script>`)
	testkit.Equal(t, p.Call("element.select", P{"target": "#works", "values": []string{"Red"}}).JSON("selected"), `["Red"]`)
	testkit.Equal(t, p.eval("state"), "Red")
	testkit.Equal(t, p.Fail("element.select", P{"target": "#broken", "values": []string{"Red"}}, "no_effect").Data.Str("value"), "Dark red")
	p.Call("element.select", P{"target": "#sizes", "values": []string{"M", "L"}})
	testkit.Equal(t, p.eval("[...sizes.children].map((size) => size.ariaSelected)"), "false,true,true")
}

func TestGroupsAreFoundByTheirQuestion(t *testing.T) {
	t.Parallel()
	p := open(t, `<style>.styled input { display: none }</style><form>
		<fieldset><legend>Size</legend><label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l>Large</label></fieldset>
		<p>Do you smoke?</p><label><input type=radio name=smoke value=y>Yes</label><label><input type=radio name=smoke value=n>No</label><br>
		Can you drive? <input type=radio name=drive value=n> No <input type=radio name=drive value=y> Yes<br>
		<div class=styled><div><span>Which shift?</span></div><small>Pick one</small>
			<div><div><label><input type=radio name=shift value=d>Day</label></div><div><label><input type=radio name=shift value=n>Night</label></div></div></div>
		<div><p>Languages</p><label><input type=checkbox name=go>Go</label><label><input type=checkbox name=c checked>C</label><label><input type=checkbox name=js>JS</label></div>
		<label><input type=checkbox name=terms checked>I agree</label></form>`)
	p.fill(t, labelled("Size", "Large"), labelled("Do you smoke?", false), labelled("Can you drive", true), labelled("Which shift?", "Night"), labelled("Languages", []string{"Go", "JS"}))
	testkit.Equal(t, p.eval("new URLSearchParams(new FormData(document.forms[0]))"), "size=l&smoke=n&drive=y&shift=n&go=on&js=on&terms=on")
	p.Fail("element.select", P{"target": "form", "values": []string{"Yes"}}, "ambiguous")

	var listed []string
	for _, field := range p.Call("form.inspect", nil).List("fields") {
		listed = append(listed, field.Str("label")+" "+strings.Join(field.Strings("options"), "/")+" "+field.JSON("value"))
	}
	testkit.Equal(t, strings.Join(listed, "; "),
		`Size Small/Large "Large"; Do you smoke? Yes/No "No"; Can you drive? No/Yes "Yes"; Which shift? Day/Night "Night"; Languages Go/C/JS ["Go","JS"]; I agree  true`)
}

func TestAComponentWhoseRoleIsInItsInternals(t *testing.T) {
	t.Parallel()
	p := open(t, `<label><x-box id=box>☐</x-box> Gift wrap</label><script>
		customElements.define('x-box', class extends HTMLElement {
			#internals = Object.assign(this.attachInternals(), {role: 'checkbox', ariaChecked: 'false'});
			connectedCallback() { this.onclick = () => { window.state = this.#internals.ariaChecked = String(this.#internals.ariaChecked !== 'true'); }; }
		});</script>`)
	p.fill(t, P{"target": "#box", "value": true}, P{"target": "#box", "value": true})
	testkit.Equal(t, p.eval("state"), "true")
}

func TestWidgetsOfAPagesOwn(t *testing.T) {
	t.Parallel()
	p := page{testkit.Shared(t).Client(t)}
	site := testkit.Site(t, map[string]any{
		"/": fixture(t, "own-widgets.html"),
		"/cities": func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(400 * time.Millisecond) // With the page's debounce, longer than a list is waited for.
			_, _ = io.WriteString(w, "<li role=option><b>York</b> Beach<li role=option><b>York</b>")
		},
	})
	p.Call("page.goto", P{"url": site.URL})
	p.Call("element.select", P{"target": "#bare", "values": []string{"Pear"}})
	p.fill(t, labelled("Year", "Year 60"), labelled("City", "York"), labelled("Volume", 30))
	testkit.Equal(t, p.eval("Object.values(state)"), "Pear,Year 60,York,30")
	p.Fail("element.fill", labelled("Volume", 45), "value_rejected")
	p.Fail("element.select", P{"target": "Year", "by": "label", "values": []string{"Year 900"}}, "not_found")
	testkit.Equal(t, p.eval("[Object.values(state), document.querySelector('dialog').open]"), "Pear,Year 60,York,30,true")
}

func TestOpenDropdownIsNotTakenForItsFilterBox(t *testing.T) {
	t.Parallel()
	page := open(t, `<div role=combobox aria-label=Branch aria-expanded=true tabindex=0><span id=shown>main</span><div role=listbox id=list><input placeholder=Filter>
		<div role=option>main</div><div role=option onclick="shown.textContent = 'next'; list.hidden = true">next</div></div></div>`)
	testkit.Equal(t, page.Call("element.select", P{"target": "[role=combobox]", "values": []string{"next"}}).JSON("selected"), `["next"]`)
	testkit.Equal(t, page.eval("shown.textContent"), "next")
}
