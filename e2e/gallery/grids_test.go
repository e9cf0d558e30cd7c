//go:build apps

package gallery

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

// extractsAll checks that page.extract gives the records that a script makes of the application's state.
func extractsAll(t *testing.T, client *testkit.Client, target, script string) {
	t.Helper()
	var got, want []map[string]string
	result := client.Call("page.extract", P{"target": target, "scroll": true, "max_chars": 1_000_000})
	result.Decode("items", &got)
	client.Call("puppeteer.execute_javascript", P{"script": script}).Decode("result", &want)
	for i := range min(len(got), len(want)) {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("%s: record %d is %v, want %v", target, i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) || !result.Bool("complete") || result.Has("notices") {
		t.Fatalf("%s: %d records, want all %d: %s", target, len(got), len(want), result.String()[max(len(result.String())-400, 0):])
	}
}

func TestAgGrid(t *testing.T) {
	t.Parallel()
	client := open(t, "aggrid", "rows=90")
	shot := client.Call("page.snapshot", nil)
	testkit.Contains(t, shot.Str("snapshot"), "rows=90 columns=12 partial shown=1-", `row "2 | Item 2 | Graz | 14 |`, "columns not drawn")
	testkit.Equal(t, shot.Bool("partial"), true)
	testkit.Equal(t, len(shot.Str("snapshot")) < 2000, true)

	read := client.Call("page.read", P{"format": "tables"})
	testkit.Equal(t, read.Bool("partial"), true)
	testkit.Equal(t, client.Call("page.search", P{"text": "note-71"}).Bool("partial"), true)

	extractsAll(t, client, "#app", "state.rows")
	testkit.Equal(t, evaluate(client, "[state.grid.getVerticalPixelRange().top, state.grid.getHorizontalPixelRange().left]"), "[0,0]")

	found := client.Call("page.search", P{"text": "781", "scroll": true}) // The eleventh column of row 71.
	testkit.Equal(t, found.Int("count"), 1)
	testkit.Equal(t, found.Has("partial"), false)
	testkit.Equal(t, found.Int("matches.0.row"), 71)
	client.Call("element.click", P{"target": found.Str("matches.0.ref")})
	const focused = "[state.grid.getFocusedCell().rowIndex, state.grid.getFocusedCell().column.getId()]"
	testkit.Equal(t, evaluate(client, focused), `[70,"Sold"]`)

	// The focused cell stays drawn when its column is not, and the other rows must not look empty there.
	client.Call("page.scroll", P{"target": "[role=grid]", "x": 0})
	for _, row := range client.Call("page.read", P{"format": "tables"}).List("tables.0.rows") {
		if cells := row.Strings(""); cells[len(cells)-2] == "" {
			t.Fatalf("a cell that is not drawn reads as empty: %s", row)
		}
	}

	client.Call("page.scroll", P{"target": "[role=grid]", "y": 0})
	text := client.Call("page.snapshot", nil).Str("snapshot")
	diff := client.Call("element.click", P{"target": regexp.MustCompile(`columnheader "City" (@e\d+)`).FindStringSubmatch(text)[1]}).
		Str("changes.diff")
	testkit.Contains(t, diff, "sorted=ascending")
	testkit.Equal(t, len(diff) < 2500, true)

	text = client.Call("page.snapshot", nil).Str("snapshot")
	cells := client.Call("page.snapshot", P{"target": regexp.MustCompile(`row "7 \|.*" (@e\d+)`).FindStringSubmatch(text)[1]}).Str("snapshot")
	client.Call("element.click", P{"target": regexp.MustCompile(`(@e\d+) column="Stock"`).FindStringSubmatch(cells)[1]})
	testkit.Equal(t, evaluate(client, focused), `[1,"Stock"]`)
}

func TestAgGridWhoseRowsLoadLate(t *testing.T) {
	t.Parallel()
	extractsAll(t, open(t, "aggrid", "rows=70&late"), "#app", "state.rows")
}

// Its header is a table apart, its rows have no roles, and only a script moves them.
func TestVirtualTableAndDropdownOfAntDesign(t *testing.T) {
	t.Parallel()
	client := open(t, "virtual-antd", "")
	extractsAll(t, client, "#table", "state.rows.map(({a, b}) => ({A: a, B: b}))")
	client.Call("element.click", P{"target": "#select"})
	scrolled := client.Call("page.scroll", P{"target": ".ant-select-dropdown", "direction": "bottom"})
	testkit.Equal(t, scrolled.Bool("at_end"), true)
	testkit.Equal(t, scrolled.Int("y") > 0, true)
	testkit.Contains(t, scrolled.Str("changes.diff"), `"A39"`)
}

func TestVirtualListsOfReact(t *testing.T) {
	t.Parallel()
	client := open(t, "virtual", "")
	testkit.Equal(t, strings.Count(client.Call("page.snapshot", nil).Str("snapshot"), " partial"), 3)
	extractsAll(t, client, "#tanstack", "state.messages.map((text) => ({text}))")
	extractsAll(t, client, "#window", "state.names.map((text) => ({text}))")
	extractsAll(t, client, "#cells", "state.cells.map((row) => Object.fromEntries(row.map((cell, n) => [`column ${n + 1}`, cell])))")
}
