package registry_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"browserd/internal/fault"
)

// FuzzArguments checks that arguments are either refused in one line, or read to valid values that
// read the same again. What a strict decoder reads from them must be what was read.
func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		``, `[]`, `[1]`, `null`, `{"count":"5","on":"TRUE","button":"Left"}`, `{"count":1e3}`, `{"scale":"NaN"}`, `{"scale":"0x1p-2"}`,
		`{"tags":"[\"a\"]"}`, `{"tags":[null]}`, `{"to":"{\"name\":\"x\"}"}`, `{"to":"x"}`, `{"labels":{"a":null}}`, `{"typed":-0.0}`,
		`{"timeout":-1}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, params string) {
		first := echo(params)
		if first.Err != nil {
			if kind := first.Err.Kind; kind != fault.InvalidParams && kind != fault.Timeout || strings.Contains(first.Err.Message, "\n") {
				t.Fatalf("%s: %s (%v)", kind, first.Err.Message, first.Err.Cause)
			}
			return
		}
		var got echoParams
		_ = json.Unmarshal(first.Result, &got)
		if got.Count < -1000 || got.Count > 1000 || len(got.Tags) > 3 || got.To != nil && got.To.Nth < 0 ||
			!slices.Contains([]string{"left", "middle", "right"}, got.Button) {
			t.Fatalf("%s passed the checks", first.Result)
		}
		var members map[string]json.RawMessage
		_ = json.Unmarshal([]byte(params), &members)
		strict := got
		for name, field := range map[string]any{"count": &strict.Count, "scale": &strict.Scale, "on": &strict.On, "note": &strict.Note} {
			_ = json.Unmarshal(members[name], field) // Any other spelling leaves the field as it is.
		}
		if !reflect.DeepEqual(got, strict) {
			t.Fatalf("read %+v, want %+v", got, strict)
		}
		if second := echo(string(first.Result)); string(second.Result) != string(first.Result) {
			t.Fatalf("%s read again is %s (%v)", first.Result, second.Result, second.Err)
		}
	})
}
