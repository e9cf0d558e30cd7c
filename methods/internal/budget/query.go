package budget

import (
	"encoding/base64"
	"encoding/json"
	"fmt"

	"browserd/internal/fault"
	"browserd/methods/internal/scope"
)

// The functions here page what can be read again, such as a log. Their cursor holds the query for the rest, so nothing is kept.

// Resume replaces query by the one in the cursor, if there is a cursor.
func Resume[Q any](p Params, query *Q) error {
	if p.Cursor == "" {
		return nil
	}
	var rest Q
	encoded, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || json.Unmarshal(encoded, &rest) != nil {
		return fault.Params(`parameter "cursor" is not one that this method gave`).WithHint("Copy it exactly from the result that was cut, or start again without it.")
	}
	*query = rest
	return nil
}

// Rest returns the Cut of a result that the query continues, with so many more of what noun names.
func Rest(query any, count int, noun string) Cut {
	encoded, _ := json.Marshal(query) // Queries are made of what JSON can hold.
	return Cut{Truncated: true, Cursor: base64.RawURLEncoding.EncodeToString(encoded), Remaining: fmt.Sprintf("%d more %s", count, noun)}
}

// Fit shows as many of the items as fit the budget, and always the first.
func Fit[T, Shown any](s *scope.Scope, p Params, items []T, show func(T) Shown) []Shown {
	fitting, left := []Shown{}, p.Limit(s.Env)-len("[")
	for _, item := range items {
		shown := show(item)
		if left -= JSONCost(shown); left < 0 {
			if len(fitting) > 0 {
				break
			}
			s.Call.Notice("The first item is longer than max_chars, and is given whole.")
		}
		fitting = append(fitting, shown)
	}
	return fitting
}
