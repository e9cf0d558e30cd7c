package checkpoint

import (
	"encoding/json"
	"fmt"
	"testing"
)

// Profiles of format 1 may hold partitioned cookies that do not say.
func TestAMissingCrossSiteAncestorIsInferred(t *testing.T) {
	for _, c := range []struct {
		domain, key, more string
		want              bool
	}{
		{"example.com", "https://example.com", "", false},
		{".shop.example.com", "https://example.com", "", false},
		{"[::1]", "http://[::1]", "", false},
		{"badexample.com", "https://example.com", "", true},
		{"example.com", "http://example.com", "", true},
		{"example.com", "https://example.com", `,"_crHasCrossSiteAncestor":true`, true},
		{"example.com", "", "", false},
	} {
		var cookie, again Cookie
		err := json.Unmarshal(fmt.Appendf(nil, `{"name":"n","domain":%q,"partitionKey":%q%s}`, c.domain, c.key, c.more), &cookie)
		encoded, _ := json.Marshal(cookie)
		if err != nil || cookie.CrossSiteAncestor != c.want || json.Unmarshal(encoded, &again) != nil || again != cookie {
			t.Errorf("%+v became %+v, then %s: %v", c, cookie, encoded, err)
		}
	}
}
