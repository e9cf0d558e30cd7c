package checkpoint

import (
	"bytes"
	"encoding/json"
	"net/netip"
	"net/url"
	"strings"
)

// ancestorKey is Playwright's name for Cookie.CrossSiteAncestor.
const ancestorKey = "_crHasCrossSiteAncestor"

// Cookie expires at a Unix time in seconds, or with the session at -1.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is the top-level site under which a partitioned cookie was set.
	PartitionKey string `json:"partitionKey,omitempty"`
	// CrossSiteAncestor is the other half of Chromium's partition key. It is set for a cookie of a
	// frame that is, or lies within, a frame of another site than the top-level one.
	CrossSiteAncestor bool `json:"-"`
}

// cookieFields is a Cookie without its methods.
type cookieFields Cookie

type cookieJSON struct {
	cookieFields
	Ancestor *bool `json:"_crHasCrossSiteAncestor,omitempty"`
}

// MarshalJSON spells CrossSiteAncestor out for a partitioned cookie, since Playwright takes its
// absence for true.
func (c Cookie) MarshalJSON() ([]byte, error) {
	encoded := cookieJSON{cookieFields: cookieFields(c)}
	if c.PartitionKey != "" {
		encoded.Ancestor = &c.CrossSiteAncestor
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // That is for the outer encoder to choose.
	err := encoder.Encode(encoded)
	return out.Bytes(), err
}

// UnmarshalJSON takes IsThirdParty for a CrossSiteAncestor that is not given.
func (c *Cookie) UnmarshalJSON(encoded []byte) error {
	var decoded cookieJSON
	if err := json.Unmarshal(encoded, &decoded); err != nil {
		return err
	}
	*c = Cookie(decoded.cookieFields)
	if c.CrossSiteAncestor = c.IsThirdParty(); decoded.Ancestor != nil {
		c.CrossSiteAncestor = *decoded.Ancestor
	}
	return nil
}

// IsThirdParty reports whether a cookie is partitioned under another site than its own, and so
// must have a cross-site ancestor. One of the site itself has none, unless the site was framed
// inside another site's frame, which the cookie does not tell.
func (c Cookie) IsThirdParty() bool {
	top, err := url.Parse(c.PartitionKey)
	if c.PartitionKey == "" || err != nil {
		return false
	}
	site, host := top.Hostname(), strings.Trim(c.Domain, ".[]")
	address, _ := netip.ParseAddr(site)
	// A partitioned cookie is Secure, and the scheme is part of a site.
	secure := top.Scheme == "https" || address.IsLoopback() || strings.HasSuffix("."+site, ".localhost")
	return !secure || !strings.HasSuffix("."+host, "."+site)
}

// CompletePartitionKeys returns a caller's storage state with CrossSiteAncestor spelled out for
// every partitioned cookie. A malformed state is returned as it is, for the browser to refuse.
func CompletePartitionKeys(state json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	var cookies []Cookie
	var spelled []map[string]any
	if !bytes.Contains(state, []byte(`"partitionKey"`)) || json.Unmarshal(state, &members) != nil ||
		json.Unmarshal(members["cookies"], &cookies) != nil || json.Unmarshal(members["cookies"], &spelled) != nil {
		return state
	}
	for i, cookie := range cookies {
		if cookie.PartitionKey == "" {
			continue
		}
		address, _ := spelled[i]["url"].(string)
		if parsed, err := url.Parse(address); err == nil && cookie.Domain == "" && spelled[i][ancestorKey] == nil {
			cookie.Domain = parsed.Hostname()
			cookie.CrossSiteAncestor = cookie.IsThirdParty()
		}
		spelled[i][ancestorKey] = cookie.CrossSiteAncestor
	}
	members["cookies"], _ = json.Marshal(spelled) // Both were decoded from JSON.
	completed, _ := json.Marshal(members)
	return completed
}
