// Package page is the methods on a whole page.
package page

import (
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

// Methods returns the family.
func Methods(env *scope.Env) []*registry.Method {
	return []*registry.Method{
		goTo(env),
		history(env),
		info(env),
		takeSnapshot(env),
		takeScreenshot(env),
		pdf(env),
		search(env),
		read(env),
		evaluate(env),
	}
}
