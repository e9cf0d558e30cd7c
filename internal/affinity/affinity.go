// Package affinity is the service's half of the contract with a load balancer, whose half is deploy/haproxy.cfg.
//
// The balancer reduces the context of a request to a key, hashes on the key, and passes it on in a header.
// A replica knows nothing of the others: it only checks that each context it is asked for has that key.
package affinity

import (
	"crypto/rand"
	"hash/crc32"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// Header carries the key by which a request was routed.
const Header = "Browser-Affinity"

var (
	wellFormed = regexp.MustCompile(`^[0-9]{1,10}$`)
	generated  = regexp.MustCompile(`^context_[a-z2-7]{16}_([0-9]{1,10})$`)
)

// From returns the key of a request, or "" if it passed no balancer.
func From(header http.Header) string {
	if key := header.Get(Header); wellFormed.MatchString(key) {
		return key
	}
	return ""
}

// Of returns the key of a context: the one that a generated name ends in, or else the name's CRC-32.
func Of(context string) string {
	if match := generated.FindStringSubmatch(context); match != nil {
		return match[1]
	}
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(context))), 10)
}

// NewName returns a random context name which has the key, unless that is "".
func NewName(key string) string {
	return strings.TrimSuffix("context_"+strings.ToLower(rand.Text()[:16])+"_"+key, "_")
}
