// Package element is the methods on one element.
package element

import (
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

// Methods returns the family.
func Methods(env *scope.Env) []*registry.Method {
	return []*registry.Method{
		find(env),
		describe(env),
		click(env),
		fill(env),
		choose(env),
		perform(env),
		drag(env),
		upload(env),
	}
}
