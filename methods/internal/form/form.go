// Package form is the methods on whole forms.
package form

import (
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

// Methods returns the family.
func Methods(env *scope.Env) []*registry.Method {
	return []*registry.Method{
		inspect(env),
		fill(env),
		advance(env),
	}
}
