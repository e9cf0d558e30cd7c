package filling

import (
	"testing"

	"browserd/internal/testkit"
)

func TestContinueIsFinalUnlessAStepFollows(t *testing.T) {
	t.Parallel()
	p := open(t, `<form onsubmit="event.preventDefault(); window.sent = true; this.innerHTML = '<input aria-label=Town><button>Send</button>'"></form>`)
	const name, fields = `<div><input aria-label=Name></div>`, `<input aria-label=Name><input aria-label=Email>`
	for form, final := range map[string]bool{
		name + `<button>Continue</button>`:                                                            true,
		name + `<button>Next</button>`:                                                                false,
		name + `<button>Suivant</button>`:                                                             false,
		`<p>Step 2 of 2</p>` + name + `<button>Next</button>`:                                         true,
		name + `<div hidden><input aria-label=Other></div><button>Proceed</button>`:                   true,
		`<p>Step 1 of 2</p>` + name + `<button>Continue</button>`:                                     false,
		name + `<button>Next step</button>`:                                                           false,
		`<div>` + fields + `</div><div hidden><input aria-label=Town></div><button>Continue</button>`: false,
	} {
		p.Call("page.evaluate", P{"script": "html => { document.forms[0].innerHTML = html }", "args": form})
		if got := p.Call("form.inspect", nil).Bool("primary_action.final"); got != final {
			t.Errorf("%s: final is %t", form, got)
		}
	}
	p.Call("page.evaluate", P{"script": "html => { document.forms[0].innerHTML = html }", "args": name + "<button>Continue</button>"})
	p.Fail("form.advance", nil, "confirm_required")
	testkit.Equal(t, p.eval("!!window.sent"), "false")
	p.advance(t, true, "next_step")
}
