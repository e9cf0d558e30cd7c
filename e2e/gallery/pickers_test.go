//go:build apps

package gallery

import (
	"regexp"
	"testing"

	"browserd/internal/testkit"
)

// pickers is the page of Ant Design's pickers, whose ids are their keys in window.state.
type pickers struct {
	*testkit.Client
	t *testing.T
}

const openLists = `[...document.querySelectorAll('.ant-select-dropdown')].filter((list) => list.checkVisibility()).length`

func (p pickers) holds(id, want string) {
	p.t.Helper()
	if got := evaluate(p.Client, "state."+id); got != want {
		p.t.Errorf("%s holds %s, not %s", id, got, want)
	}
	testkit.Eventually(p.t, "the list of "+id+" to close", func() bool { return evaluate(p.Client, openLists) == "0" })
}

func (p pickers) fill(id string, value any, want string) {
	p.t.Helper()
	if filled := p.Call("form.fill", P{"fields": []P{{"target": "#" + id, "value": value}}, "observe": false}); !filled.Bool("ok") {
		p.t.Error(filled)
	}
	p.holds(id, want)
}

// refuse returns the error's data as JSON.
func (p pickers) refuse(id, kind, evidence string, values ...string) string {
	p.t.Helper()
	before := evaluate(p.Client, "state."+id)
	failure := p.Fail("element.select", P{"target": "#" + id, "values": values, "observe": false}, kind)
	p.holds(id, before)
	return failure.Data.JSON(evidence)
}

func TestSelectsThatHaveAValue(t *testing.T) {
	t.Parallel()
	p := pickers{open(t, "pickers", ""), t}
	snapshot := p.Call("page.snapshot", nil).Str("snapshot")
	for _, line := range []string{`"Plain" @e\d+ value="Item 2"`, `"Many" @e\d+ value="Item 1, Item 28"`} {
		if !regexp.MustCompile(line).MatchString(snapshot) {
			t.Errorf("no %s in\n%s", line, snapshot)
		}
	}
	testkit.Equal(t, p.Call("form.inspect", nil).Str("fields.0.value"), "Item 2")

	p.Call("element.click", P{"target": "#plain"}) // Its value is no cover, and an open list is used as it is.
	p.fill("plain", "Item 21", `"i21"`)
	testkit.Contains(t, p.refuse("plain", "not_found", "options", "Item 31"), `"Item 30"`)
	p.refuse("plain", "value_rejected", "value", "Item 25")
	p.refuse("plain", "value_rejected", "value", "Item 3", "Item 4")
	p.fill("plain", "", "null")
	testkit.Equal(t, p.refuse("locked", "no_effect", "value", "Item 3"), `"Item 2"`)
	p.Call("element.fill", P{"target": "#search", "value": "Item 21"})
	p.holds("search", `"i21"`)
	p.fill("view", "Board", `"Board"`)
	p.fill("city", "York", `"York"`)
	p.fill("city", "Leeds", `"Leeds"`)

	p.refuse("many", "not_found", "value", "Item 2", "Item 31")
	p.fill("many", []string{"Item 28", "Item 21"}, `["i28","i21"]`)
	p.fill("two", []string{"Item 3", "Item 2"}, `["i2","i3"]`)
	p.refuse("few", "value_rejected", "value", "Item 4", "Item 25")
	p.fill("few", []string{"Item 1", "Item 3", "Item 20"}, `["i1","i3","i20"]`)

	p.Call("element.select", P{"target": ".ql-picker-label", "values": []string{"Heading 2"}})
	testkit.Equal(t, evaluate(p.Client, "quill.getFormat(0, 1).header"), "2")
}

func TestTreesAndCascaders(t *testing.T) {
	t.Parallel()
	p := pickers{open(t, "pickers", "trees"), t}
	testkit.Contains(t, p.Call("page.snapshot", nil).Str("snapshot"), `value="Europe / Spain"`)
	p.fill("cascader", "Asia / Japan", `["asia","japan"]`)
	p.fill("cascader", "Arctic / Antarctic", `["arctic / antarctic"]`)
	p.fill("cascader", "Lyon", `["europe","france","lyon"]`)
	p.refuse("cascader", "no_effect", "value", "Asia")
	p.fill("cascaders", []string{"Asia / India / Pune", "Europe / France"}, `[["asia","india","pune"],["europe","france"]]`)

	p.fill("tree", "Pune", `"pune"`)
	testkit.Contains(t, p.refuse("tree", "ambiguous", "candidates", "Other"), "Asia / Other")
	testkit.Contains(t, p.refuse("tree", "not_found", "options", "Asia / Paris"), "Europe / France / Paris")
	p.fill("tree", "Asia / Other", `"as"`)
	p.fill("big", "Town 68", `"town 68"`)
	p.fill("wide", "Town 68", `["region 68","town 68"]`)
	p.fill("rows", []string{"Asia", "Europe"}, `["asia","europe"]`)
	p.fill("checks", []string{"Europe / France", "Asia / Japan"}, `["paris","lyon","japan"]`)

	p.Call("element.select", P{"target": "Inline", "by": "label", "values": []string{"Asia / India"}})
	testkit.Equal(t, evaluate(p.Client, "state.inline.toSorted()"), `["delhi","india","pune"]`)
}
