package filling

import (
	"testing"

	"browserd/internal/testkit"
)

func TestOldTextIsReplacedAndTheApplicationKnows(t *testing.T) {
	t.Parallel()
	p := open(t, `<input id=plain value=old oninput="state = this.value"><textarea id=area onchange="state = this.value">old</textarea>
		<input id=combo role=combobox oninput="state = this.value"><div id=editor contenteditable oninput="state = this.innerText"><p>old <b>text</b></p></div>
		<div id=host></div><input id=keyed>
		<script>
		const draw = (value) => { host.innerHTML = '<input id=redrawn>'; redrawn.value = state = value; redrawn.oninput = () => draw(redrawn.value); };
		draw('old');
		keyed.onkeydown = (event) => { if (/^\d$/.test(event.key)) state = keyed.value + event.key; };
		</script>`)
	for target, value := range map[string]string{"#plain": "née 👋", "#area": "one\ntwo", "#combo": "free text", "#editor": "new", "#redrawn": "anew", "#keyed": "5551234"} {
		testkit.Equal(t, p.Call("element.fill", P{"target": target, "value": value}).Str("value"), value)
		testkit.Equal(t, p.eval("state"), value)
	}
	testkit.Equal(t, p.Call("element.fill", P{"target": "#area", "value": "!", "append": true}).Str("value"), "one\ntwo!")
	testkit.Equal(t, p.Call("element.fill", P{"target": "#plain", "value": 42}).Str("value"), "42")
	testkit.Equal(t, p.Call("element.fill", P{"target": "#editor", "value": ""}).Str("value"), "")
}

func TestMasksAndRefusedValues(t *testing.T) {
	t.Parallel()
	p := open(t, `<input id=short maxlength=4 value=old><input id=day type=date value=2030-01-15><input id=locked readonly value=2030-01-15>
		<input id=phone value="(111) 222-3333" oninput="value = value.replace(/\D/g, '').slice(0, 10).replace(/^(\d{3})(\d{3})/, '($1) $2-')">
		<input id=cents value=1.00 oninput="value = (value.replace(/\D/g, '') / 100).toFixed(2)"><input id=count type=number value=7>
		<input id=german placeholder=DD.MM.YYYY><input id=late value=old oninput="fetch('/').then(() => value = 'old')">`)
	for _, c := range []struct{ target, value, kept string }{
		{"#short", "ABCDEF", "old"}, {"#phone", "555123456789", "(111) 222-3333"}, {"#cents", "1250", "1.00"},
		{"#day", "next week", "2030-01-15"}, {"#count", "12 boxes", "7"}, {"#short", "a\nb", "old"}, {"#late", "new", "old"},
	} {
		testkit.Equal(t, p.Fail("element.fill", P{"target": c.target, "value": c.value}, "value_rejected").Data.Str("value"), c.kept)
		testkit.Equal(t, p.eval(c.target[1:]+".value"), c.kept)
	}
	testkit.Contains(t, p.Fail("element.fill", P{"target": "#locked", "value": "2031-02-03"}, "not_actionable").Message, "read-only")
	testkit.Equal(t, p.eval("locked.value"), "2030-01-15")
	testkit.Equal(t, p.Call("element.fill", P{"target": "#phone", "value": "5551234567"}).Str("value"), "(555) 123-4567")
	testkit.Equal(t, p.Call("element.fill", P{"target": "#german", "value": "2030-03-04"}).Str("value"), "04.03.2030")
	testkit.Equal(t, p.Call("element.fill", P{"target": "#day", "value": "2030-03-04"}).Str("value"), "2030-03-04")
}

func TestModesAndPasswords(t *testing.T) {
	t.Parallel()
	p := open(t, `<input id=plain><input id=picky><input id=secret type=password><input id=easy type=password><script>
		let keys = 0, keyed = false;
		addEventListener('keypress', () => { keys++; keyed = true; }, true);
		for (const field of [picky, secret]) field.oninput = () => { if (!keyed) field.value = ''; keyed = false; };
		</script>`)
	p.Fail("element.fill", P{"target": "#picky", "value": "abc", "mode": "set"}, "value_rejected")
	p.Call("element.fill", P{"target": "#plain", "value": "abc"})
	const password = "correct-horse"
	testkit.Lacks(t, p.Fail("element.fill", P{"target": "#secret", "value": password}, "value_rejected").String(), password)
	testkit.Lacks(t, p.fill(t, P{"target": "#easy", "value": password}).String()+p.Call("form.inspect", nil).String(), password)
	testkit.Equal(t, p.eval("[keys, easy.value]"), "0,"+password)

	testkit.Equal(t, p.Call("element.fill", P{"target": "#picky", "value": "abc"}).Str("value"), "abc")
	testkit.Lacks(t, p.Call("element.fill", P{"target": "#secret", "value": password, "mode": "keys"}).String(), password)
	testkit.Equal(t, p.eval("[keys, secret.value]"), "16,"+password)
	testkit.Lacks(t, testkit.Shared(t).Logs(), password)
}

func TestABadFieldStopsNoOtherAndAResetOneIsReported(t *testing.T) {
	t.Parallel()
	p := open(t, `<label>Code <input maxlength=2></label><label>Region <input id=region></label>
		<label>Country <select onchange="region.value = ''"><option>Chad<option>Peru</select></label>`)
	filled := p.Call("form.fill", P{"fields": []P{labelled("Code", "long"), labelled("Region", "Cusco"), labelled("Country", "Peru")}})
	testkit.Equal(t, filled.Bool("ok"), false)
	testkit.Contains(t, filled.Str("fields.0.error.message"), "at most 2")
	testkit.Contains(t, filled.Str("fields.1.error.message"), "changed it afterwards")
	testkit.Equal(t, filled.Str("fields.2.value"), "Peru")
}
