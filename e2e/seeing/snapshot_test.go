package seeing

import (
	"fmt"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

const shop = `<title>Shop</title><nav><a href=/home>Home</a></nav>
<main><h1>Order</h1><p>Pick a <b>size</b>.</p><p hidden>Sold out</p>
<form aria-label=Basket><label>Name <input value=Ada required></label><label><input type=checkbox checked> Gift</label>
<select aria-label=Size><option>S<option selected>M</select><button disabled>Save</button></form>
<h2>Returns</h2><p>Within a month.</p><h2>Contact</h2><p>By post.</p></main>`

func TestViews(t *testing.T) {
	t.Parallel()
	page := open(t, shop)
	form := []string{`form "Basket" @`, `  textbox "Name" @ value="Ada" required`, `  checkbox "Gift" @ checked`, `  combobox "Size" @ value="M" options=["S","M"]`, `  button "Save" @ disabled`}
	nested := "  " + strings.Join(form, "\n  ")
	reads(t, page.first, `navigation @`, `  link "Home" @`, `main @`, `  heading "Order" level=1`, `  "Pick a size."`, nested,
		`  heading "Returns" level=2`, `  "Within a month."`, `  heading "Contact" level=2`, `  "By post."`)
	testkit.Equal(t, page.snapshot(nil), page.first)
	reads(t, page.snapshot(P{"view": "interactive"}), `navigation @`, `  link "Home" @`, `main @`, nested)
	reads(t, page.snapshot(P{"view": "surface"}), form...)
	testkit.Contains(t, page.snapshot(P{"view": "full"}), `"Sold out" hidden`, `"Pick a size."`+"\n")
	outline := page.snapshot(P{"view": "outline"})
	reads(t, outline, `navigation @`, `main @`, `  heading "Order" @ level=1`, `  form "Basket" @`, `  heading "Returns" @ level=2`, `  heading "Contact" @ level=2`)
	reads(t, page.snapshot(P{"target": refOn(t, outline, "Returns")}), `heading "Returns" level=2`, `"Within a month."`)
	reads(t, page.snapshot(P{"target": "form"}), form...)
}

func TestBoxes(t *testing.T) {
	t.Parallel()
	page := open(t, `<button style="position:absolute;left:10px;top:20px;width:100px;height:40px">Go</button>`)
	reads(t, page.snapshot(P{"boxes": true}), `button "Go" @ box=10,20,100,40`)
}

func TestOnlyWhatCanBeSeenIsListed(t *testing.T) {
	t.Parallel()
	page := open(t, `<p>Seen</p><p style="display:none">A</p><p style="visibility:hidden">B <b style="visibility:visible">Shown again</b></p>
		<div style="height:0;overflow:hidden"><button>C</button></div><a href=/x style="position:absolute;left:-9999px">D</a>
		<details><summary>More</summary>E<button>F</button></details><dialog>G</dialog><template>H</template><input type=hidden value=I>
		<div style="display:contents"><button>Kept</button></div><p style="margin-top:3000px">Far down</p>`)
	reads(t, page.first, `"Seen"`, `"Shown again"`, `button "More" @ collapsed`, `button "Kept" @`, `"Far down"`)
}

func TestIdenticalControlsSayWhereTheyAre(t *testing.T) {
	t.Parallel()
	for name, item := range map[string]struct{ around, each string }{
		"list":  {"<ul>%s</ul>", `<li>%s <a href="#">Delete</a></li>`},
		"table": {"<table>%s</table>", `<tr><td>%s<td><a href="#">Delete</a>`},
		"cards": {"%s", `<div><div><h3>%s</h3></div><div><a href="#">Delete</a></div></div>`},
		"flat":  {"%s", `<span>%s</span> <a href="#">Delete</a><br>`},
	} {
		t.Run(name, func(t *testing.T) {
			page := open(t, fmt.Sprintf(item.around, fmt.Sprintf(strings.Repeat(item.each, 3), "a.txt", "b.txt", "c.txt")))
			testkit.Contains(t, bare(page.snapshot(P{"view": "interactive"})), `link "Delete" @ in "a.txt"`, `link "Delete" @ in "b.txt"`, `link "Delete" @ in "c.txt"`)
		})
	}
}

func TestUnnamedControlsGetTheBestName(t *testing.T) {
	t.Parallel()
	page := open(t, `<style>button, i {display:inline-block;min-width:20px;min-height:20px}</style>
		<button title=Settings></button><button><i class="fa fa-trash"></i></button><button><svg width=9 height=9><title>Share</title></svg></button>
		<div id=card>Open card</div><div style="cursor:pointer">Pointer</div><div onclick="0" class=close-icon style="width:20px;height:20px"></div>
		<div><span>Signature</span><canvas></canvas></div><script>card.addEventListener('click', () => {})</script>`)
	reads(t, page.snapshot(P{"view": "interactive"}), `button "Settings" @`, `button "trash" @`, `button "Share" @`,
		`clickable "Open card" @`, `clickable "Pointer" @`, `clickable "close" @`, `canvas "Signature" @`)
}

func TestLongOptionListsAreCounted(t *testing.T) {
	t.Parallel()
	var options, items strings.Builder
	for i := range 200 {
		fmt.Fprintf(&options, "<option>Land %d", i)
		fmt.Fprintf(&items, "<div role=option aria-selected=%t>Town %d</div>", i == 150, i)
	}
	page := open(t, `<select aria-label=Country>`+options.String()+`</select><div role=listbox aria-label=Town>`+items.String()+`</div>`)
	reads(t, page.first, `combobox "Country" @ value="Land 0" (200 options)`, `listbox "Town" @ (200 options)`, `  option "Town 150" @ selected`)
	testkit.Contains(t, page.snapshot(P{"target": "select"}), `"Land 199"`)
	testkit.Contains(t, page.snapshot(P{"target": "[role=listbox]"}), `"Town 199"`)
}

func TestRowsKeepTheirCells(t *testing.T) {
	t.Parallel()
	page := open(t, `<table><tr><th>A<th>B<th>C<tr><td rowspan=2>1<td><td>3<tr><td colspan=2>x|y</table>`)
	reads(t, page.first, `table @ rows=3`, `  row "A | B | C"`, `  row "1 |  | 3"`, `  row "^ | x\\|y | <"`)
}

func TestShadowContentIsInRenderedOrder(t *testing.T) {
	t.Parallel()
	page := open(t, `<x-card><template shadowrootmode=open><slot name=top></slot><p>Middle</p><slot></slot><slot name=none>Fallback</slot></template>
		<button>Last</button><p slot=top>First</p><p slot=nowhere>Unslotted</p></x-card>`)
	reads(t, page.first, `"First"`, `"Middle"`, `button "Last" @`, `"Fallback"`)
}

func TestAModalComesFirst(t *testing.T) {
	t.Parallel()
	const inner = `<p>Sure?</p><button id=front>OK</button>`
	for name, modal := range map[string]string{
		"native":   `<dialog>` + inner + `</dialog><script>document.querySelector('dialog').showModal()</script>`,
		"aria":     `<div role=dialog aria-modal=true>` + inner + `</div>`,
		"unmarked": `<div style="position:fixed;inset:0;background:#0008"><div style="margin:200px;background:#fff">` + inner + `</div></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			page := open(t, `<button id=back>OK</button>`+modal)
			testkit.Equal(t, strings.HasPrefix(bare(page.first), "dialog @ modal\n  \"Sure?\"\n  button \"OK\" @"), true)
			testkit.Contains(t, page.first, "\nbehind the modal (inert until it closes)\n  button \"OK\"")
			reads(t, page.snapshot(P{"view": "surface"}), `dialog @ modal`, `  "Sure?"`, `  button "OK" @`)
			testkit.Equal(t, page.idOf(P{"target": "OK", "by": "text"}), "front")
		})
	}
}

func TestAFixedShellOrABannerIsNoModal(t *testing.T) {
	t.Parallel()
	page := open(t, `<div style="position:fixed;inset:0"><button>Inbox</button></div>`)
	reads(t, page.first, `button "Inbox" @`)
	banner := page.show(`<button>Inbox</button><div role=dialog style="position:fixed;inset:auto 0 0">Cookies <button>Fine</button></div>`)
	testkit.Lacks(t, banner.Str("snapshot"), "modal")
}

func TestDiff(t *testing.T) {
	t.Parallel()
	page := openSite(t, `<p id=note>Draft</p><input id=title aria-label=Title><button id=old>Undo</button><p>Footer</p><iframe src="OTHER/inner"></iframe>`,
		map[string]any{"/inner": `<p id=framed>One</p>`})
	unchanged := page.Call("page.snapshot", P{"diff": true})
	testkit.Equal(t, unchanged.Str("snapshot"), "")
	testkit.Contains(t, unchanged.JSON("notices"), "Nothing has changed")

	page.run(`note.textContent = 'Saved'; title.value = 'Plan'; old.outerHTML = '<a href=/next>Next</a>'`)
	page.Call("page.evaluate", P{"target": "#framed", "script": "p => p.textContent = 'Two'"})
	reads(t, page.snapshot(P{"diff": true}), `- "Draft"`, `- button "Undo"`, `+ "Saved"`, `~ textbox "Title" @ value="Plan"`, `+ link "Next" @`, `- "One"`, `+   "Two"`)
	testkit.Equal(t, page.snapshot(P{"diff": true}), "")

	fresh := page.Call("page.snapshot", P{"diff": true, "view": "interactive"})
	testkit.Contains(t, fresh.Str("snapshot"), `link "Next"`)
	testkit.Contains(t, fresh.JSON("notices"), "whole one")
}

func TestSecurityControls(t *testing.T) {
	t.Parallel()
	page := openSite(t, "", map[string]any{"/pay": `<input autocomplete=cc-number>`})
	for html, want := range map[string]string{
		`<div class=g-recaptcha style="height:70px"></div>`:    "captcha",
		`<input autocomplete=one-time-code>`:                   "otp",
		`<label>Card number <input></label>`:                   "payment",
		`<iframe src="OTHER/pay"></iframe>`:                    "payment",
		`<button>Sign in with a passkey</button>`:              "biometric",
		`<label>Passport number <input></label><input id=otp>`: "identity otp",
		`<p>We never ask for a card number or a captcha.</p><label>Promo code <input></label><label>Library card number <input></label>
		 <label><input type=radio> Credit card</label><input autocomplete=one-time-code hidden><div class=g-recaptcha data-size=invisible>.</div>`: "",
	} {
		if got := strings.Join(page.show(html).Strings("security_controls"), " "); got != want {
			t.Errorf("%s gives %q, want %q", html, got, want)
		}
	}
}
