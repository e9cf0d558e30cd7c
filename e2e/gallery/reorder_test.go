//go:build apps

package gallery

import (
	"strconv"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func TestSortableLists(t *testing.T) {
	t.Parallel()
	for _, library := range []string{"jquery", "native", "fallback"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			client := open(t, "sortable", library)
			for _, move := range []struct{ item, to, place, state string }{
				{"A", "B", "", "BACD XY"}, {"C", "A", "", "BCAD XY"}, {"B", "D", "before", "CABD XY"}, {"D", "C", "after", "CDAB XY"},
				{"C", "X", "after", "DAB XCY"}, {"Y", "D", "before", "YDAB XC"},
			} {
				params := P{"target": "#" + move.item, "to": "#" + move.to}
				if move.place != "" {
					params["place"] = move.place
				}
				order := strings.Join(client.Call("element.drag", params).Strings("order"), "")
				testkit.Equal(t, evaluate(client, "window.state"), strconv.Quote(move.state))
				for list := range strings.FieldsSeq(move.state) {
					if strings.Contains(list, move.item) {
						testkit.Equal(t, order, list)
					}
				}
			}
		})
	}
}

func TestExpandInLibraries(t *testing.T) {
	t.Parallel()
	client := open(t, "disclosures", "")
	for label, key := range map[string]string{"Asia": "tree", "Shipping": "collapse", "Returns": "accordion"} {
		for _, action := range []string{"expand", "expand", "collapse"} {
			client.Call("element.act", P{"target": label, "by": "text", "action": action})
			testkit.Equal(t, evaluate(client, "window.state."+key), strconv.FormatBool(action == "expand"))
		}
	}
	testkit.Equal(t, evaluate(client, "window.state.checked"), "false")
}
