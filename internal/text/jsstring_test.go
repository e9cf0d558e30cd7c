package text

import (
	"encoding/json"
	"testing"
)

func TestJSStringKeepsLoneHalves(t *testing.T) {
	for given, want := range map[string]string{
		`""`: `""`, `"\ud83d"`: `"\ud83d"`, `"a\uDC00\ud800\n\"힣"`: `"a\udc00\ud800\n\"힣"`,
		`"\ud83d\ud83d\ude00"`: `"\ud83d😀"`, `"\\ud83d\udfff"`: `"\\ud83d\udfff"`, "\"\uFFFD\"": "\"\uFFFD\"",
	} {
		var decoded JSString
		if err := json.Unmarshal([]byte(given), &decoded); err != nil {
			t.Fatal(err)
		}
		if got, err := JSON(decoded); err != nil || string(got) != want {
			t.Errorf("%s came back as %s, %v", given, got, err)
		}
	}
}
