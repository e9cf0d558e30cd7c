package registry_test

import (
	"strings"
	"testing"

	"browserd/internal/fault"
)

// FuzzArguments checks that arguments are either refused in one line, or read to values that read the same again.
func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		``, `[]`, `[1]`, `null`, `{"count":"5","on":"TRUE","button":"Left"}`, `{"count":1e3}`, `{"scale":"NaN"}`, `{"scale":"0x1p-2"}`,
		`{"tags":"[\"a\"]"}`, `{"tags":[null]}`, `{"to":"{\"name\":\"x\"}"}`, `{"to":"x"}`, `{"labels":{"a":null}}`, `{"typed":-0.0}`, `{"timeout":-1}`,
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
		if second := echo(string(first.Result)); string(second.Result) != string(first.Result) {
			t.Fatalf("%s read again is %s (%v)", first.Result, second.Result, second.Err)
		}
	})
}
