package secrets

import "testing"

func TestLegacyAndLossyEncodingsAreMasked(t *testing.T) {
	for value, spellings := range map[string][]string{
		"Größe+12": {
			"Gr%F6%DFe+12", "Gr\ufffd\ufffde 12", "Gr\xf6\xdfe+12", "GrÃ¶ÃŸe+12", `Gr\xf6\xdfe+12`, "Gr&ouml;&szlig;e+12",
			"Gr%25F6%25DFe%2B12", "Gr%EF%BF%BD%EF%BF%BDe%2012",
		},
		"key日本€": {"key%u65E5%u672C%u20AC", "key%26%2326085%3B%26%2326412%3B%80", "key%93%FA%96%7B%26%238364%3B", "key%93%FA%96{€"},
		"пароль": {"%EF%E0%F0%EE%EB%FC", "%u043F%u0430%u0440%u043E%u043B%u044C"},
	} {
		vault := New(map[string]Entry{"S": {Value: value}})
		for _, spelling := range spellings {
			if got := vault.Mask("alice", "("+spelling+")"); got != "({{secret:S}})" {
				t.Errorf("%q as %q became %q", value, spelling, got)
			}
		}
		if other := "\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd %EF%E0%F0%EE%EC%FC Grosse+12"; vault.Mask("alice", other) != other {
			t.Errorf("%q masks other text", value)
		}
	}
}
