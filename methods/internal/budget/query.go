package budget

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

// The functions here page what can be read again, such as a log. Their cursor holds the query for
// the rest, so nothing is kept.

// Resume replaces query by the one in the cursor, if there is a cursor.
func Resume[Q any](call *registry.Call, p Params, query *Q) error {
	if p.Cursor == "" {
		return nil
	}
	var rest Q
	sealed, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	encoded := sealed[min(crc32.Size, len(sealed)):]
	if err != nil || addChecksum(call, encoded) != p.Cursor || json.Unmarshal(encoded, &rest) != nil {
		return BadCursor("one that " + call.Method.Name + " gave")
	}
	*query = rest
	return nil
}

// Rest returns the Cut of a result that the query continues, with so many more of what noun names.
func Rest(call *registry.Call, query any, count int, noun string) Cut {
	encoded, _ := json.Marshal(query) // Queries are made of what JSON can hold.
	return Cut{Truncated: true, Cursor: addChecksum(call, encoded), Remaining: fmt.Sprintf("%d more %s", count, noun)}
}

// addChecksum adds a checksum, since a miscopied cursor or another method's would often read as a
// query that skips items.
func addChecksum(call *registry.Call, query []byte) string {
	sum := crc32.ChecksumIEEE(append([]byte(call.Method.Name), query...))
	return base64.RawURLEncoding.EncodeToString(append(binary.BigEndian.AppendUint32(nil, sum), query...))
}

// Fit shows as many of the items as fit the budget, and always the first. noun names them, in the plural.
// If some are left, after is asked for the query that goes on behind the last one shown.
func Fit[T, Shown any](s *scope.Scope, p Params, noun string, items []T, show func(T) Shown, after func(last T) any) ([]Shown, Cut) {
	fitting, left := []Shown{}, p.Limit(s.Env)-len("[")
	for i, item := range items {
		shown := show(item)
		if left -= JSONCost(shown); left < 0 {
			if i > 0 {
				return fitting, Rest(s.Call, after(items[i-1]), len(items)-i, noun)
			}
			s.Call.Notice("The first item is longer than max_chars, and is given all the same.")
		}
		fitting = append(fitting, shown)
	}
	return fitting, Cut{}
}
