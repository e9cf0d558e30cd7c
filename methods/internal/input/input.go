// Package input is the methods that work the keyboard, the mouse and the scroll bars directly.
package input

import (
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

// Methods returns the family.
func Methods(env *scope.Env) []*registry.Method {
	return []*registry.Method{
		press(env),
		mouse(env),
		scroll(env),
	}
}
