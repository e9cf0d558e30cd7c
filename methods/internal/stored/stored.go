// Package stored is the methods on what sites keep in the browser: cookies and web storage.
package stored

import (
	"browserd/internal/text"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

// Methods returns the family.
func Methods(env *scope.Env) []*registry.Method {
	return []*registry.Method{
		getCookies(env),
		setCookies(env),
		clearCookies(env),
		getStorage(env),
		setStorage(env),
		clearStorage(env),
	}
}

type clearResult struct {
	Cleared int `json:"cleared"`
}

func shownValue(s *scope.Scope, value string, reveal bool) string {
	if reveal {
		return value
	}
	s.Call.Notice("Values are masked; set reveal to get them.")
	return text.Mask
}
