// Package puppeteer is the plain scripting methods. They take the first match of
// a selector, never observe or truncate, and answer dialogs without the caller.
package puppeteer

import (
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

// Methods returns the family.
func Methods(env *scope.Env) []*registry.Method {
	return []*registry.Method{
		navigate(env), currentURL(env), pageTitle(env), pageContent(env), takeScreenshot(env),
		click(env), fill(env), elementText(env), elementAttribute(env), execute(env),
		createContext(env), switchContext(env), closeContext(env), consoleLogs(env),
	}
}

// done begins every result.
type done struct {
	Status string `json:"status"`
}

var success = done{Status: "success"}
