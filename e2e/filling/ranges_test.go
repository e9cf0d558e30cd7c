package filling

import (
	"testing"

	"browserd/internal/testkit"
)

// sliders makes a slider of each .track, with a thumb for each number in data-at.
const sliders = `<style>.track { position: relative; width: 300px; height: 20px; margin: 20px; background: #ccc }
	.track div { position: absolute; width: 16px; height: 20px; margin-left: -8px; background: #339 }</style>
	<script>for (const track of document.querySelectorAll('.track')) {
		const { at, max = 100, step = 1, keys = 1, names } = track.dataset;
		at.split(' ').forEach((start, index) => {
			const thumb = track.appendChild(Object.assign(document.createElement('div'),
				{ id: track.id + index, role: 'slider', tabIndex: 0, ariaValueMin: 0, ariaValueMax: max }));
			const put = (value) => {
				thumb.ariaValueNow = Math.min(Math.max(Math.round(value / step) * step, thumb.previousSibling?.ariaValueNow ?? 0),
					thumb.nextSibling?.ariaValueNow ?? max);
				thumb.style.left = thumb.ariaValueNow / max * 100 + '%';
				if (names) thumb.ariaValueText = names.split(' ')[thumb.ariaValueNow];
			};
			put(start);
			thumb.onkeydown = (event) => {
				const steps = keys * { ArrowRight: 1, ArrowLeft: -1, PageUp: 10, PageDown: -10 }[event.key];
				if (steps) event.preventDefault(), put(+thumb.ariaValueNow + steps * step);
			};
			thumb.onpointerdown = (event) => thumb.setPointerCapture(event.pointerId);
			thumb.onpointermove = (event) => event.buttons && put((event.clientX - track.offsetLeft) / 300 * max);
		});
	}
	const at = (id) => [...document.getElementById(id).children].map((thumb) => thumb.ariaValueNow).join()</script>`

func TestSlidersMoveByKeysOrPointer(t *testing.T) {
	t.Parallel()
	p := open(t, `<div class=track id=long data-at=10 data-max=20000></div><div class=track id=mouse data-at=10 data-keys=0></div>
		<div class=track id=turned data-at=10 data-keys=-1 data-max=12></div><div class=track id=pair data-at="20 50" data-step=5></div>
		<div class=track id=named data-at=1 data-max=2 data-names="Low Medium High"></div>`+sliders)
	p.fill(t, P{"target": "#long", "value": "12,345"}, P{"target": "#mouse", "value": 73}, P{"target": "#turned", "value": 7},
		P{"target": "#pair0", "value": 60}, P{"target": "#pair1", "value": 70}, P{"target": "#named", "value": "high"})
	testkit.Equal(t, p.eval(`['long', 'mouse', 'turned', 'pair', 'named'].map(at).join(' ')`), "12345 73 7 60,70 2")
	p.fill(t, P{"target": "#pair", "value": []int{30, 45}})

	for _, c := range []struct{ target, value, says string }{
		{"#pair1", "120", "from 0 up to 100"}, {"#pair1", "52", "stopped at"}, {"#pair0", "50", "cannot pass"}, {"#pair", "50", "2 thumbs"},
		{"#named", "Extreme", "no value of that name"},
	} {
		testkit.Contains(t, p.Fail("element.fill", P{"target": c.target, "value": c.value}, "value_rejected").Message, c.says)
	}
	testkit.Equal(t, p.eval(`at('pair') + ' ' + at('named')`), "30,45 2")
}

func TestADateInPartsIsFilledWhole(t *testing.T) {
	t.Parallel()
	p := open(t, `<fieldset id=born><legend>Born</legend><label>Day <input id=d value=1></label><label>Month <input id=m value=2></label>
		<label>Year <input id=y value=1990 onblur="value = Math.min(value, 2020)"></label></fieldset>`)
	p.fill(t, P{"target": "#born", "value": "1985-11-04"})
	p.Fail("element.fill", P{"target": "#born", "value": "1985-02-30"}, "value_rejected")
	p.Fail("element.fill", P{"target": "#born", "value": "2031-05-06"}, "value_rejected")
	testkit.Equal(t, p.eval("[d.value, m.value, y.value]"), "04,11,1985")
}

func TestARangeInOneInputIsJoinedAsTheFieldShows(t *testing.T) {
	t.Parallel()
	p := open(t, `<input id=stay placeholder="DD.MM.YYYY bis DD.MM.YYYY"><input id=note>`)
	p.fill(t, P{"target": "#stay", "value": []string{"2024-07-03", "2024-08-09"}}, P{"target": "#note", "value": "2024-07-03/2024-08-09"})
	testkit.Equal(t, p.eval("[stay.value, note.value]"), "03.07.2024 bis 09.08.2024,2024-07-03/2024-08-09")
}

func TestAButtonsCalendarIsPickedFrom(t *testing.T) {
	t.Parallel()
	p := open(t, `<button id=due aria-haspopup=dialog onclick="pane.hidden = false">March 15th, 2024</button>
		<div id=pane role=dialog hidden style="position: absolute; width: 220px">
			<span class=next><button aria-label="Next year" onclick="draw(12)">»</button><button aria-label="Next month"
				onclick="draw(1)">›</button></span><b id=heading></b><div id=days></div></div>
		<script>let month = 2;
		const spell = (day, parts) => new Date(2024, month, day).toLocaleDateString('en', { year: 'numeric', month: 'long', ...parts });
		function draw(ahead) {
			month += ahead;
			heading.textContent = spell(1);
			days.replaceChildren(...Array.from({ length: 28 }, (_, i) => Object.assign(document.createElement('button'), {
				textContent: i + 1, disabled: i == 12,
				onclick() { due.textContent = spell(i + 1, { day: 'numeric' }); pane.hidden = true },
			})));
		}
		draw(0)</script>`)
	testkit.Equal(t, p.fill(t, P{"target": "#due", "value": "2024-06-04"}).Str("fields.0.value"), "June 4, 2024")
	testkit.Contains(t, p.Fail("element.fill", P{"target": "#due", "value": "2024-06-13"}, "value_rejected").Message, "does not offer")
	testkit.Equal(t, p.eval("due.textContent"), "June 4, 2024")
}

func TestANumberThatThePageChangesIsNoSuccess(t *testing.T) {
	t.Parallel()
	p := open(t, `<input id=seats type=number min=1 max=50 value=3>
		<input id=blurred inputmode=decimal value=3 onblur="value = Math.min(value, 50)">
		<input id=entered type=number value=3 onkeydown="if (event.key == 'Enter') value = Math.min(value, 50)">
		<input id=title value=Old onkeydown="if (event.key == 'Enter') value = 'Old'">
		<form onsubmit="event.preventDefault(); window.sent = amount.value; reset()"><input id=amount type=number step=any value=1></form>`)
	testkit.Contains(t, p.Call("element.fill", P{"target": "#seats", "value": "99"}).JSON("notices"), "from 1 up to 50")
	testkit.Equal(t, p.eval("seats.value"), "99")
	p.Fail("element.fill", P{"target": "#blurred", "value": "99"}, "value_rejected")
	testkit.Equal(t, p.eval("blurred.value"), "3")
	p.Call("element.fill", P{"target": "#blurred", "value": "9"})
	testkit.Equal(t, p.eval("document.activeElement.id"), "blurred")
	limited := p.Fail("element.fill", P{"target": "#entered", "value": "99", "submit": true}, "value_rejected")
	testkit.Equal(t, limited.Data.Str("value"), "50")
	p.Fail("element.fill", P{"target": "#title", "value": "New", "submit": true}, "value_rejected")
	testkit.Contains(t, p.Call("element.fill", P{"target": "#amount", "value": "$1,250.50", "submit": true}).String(), "old value again")
	testkit.Equal(t, p.eval("sent"), "1250.5")
}
