// Package pagejs holds the scripts that run in pages and builds the expressions
// that call them. Values go in as JSON arguments, never as source text.
package pagejs

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"time"
)

//go:embed *.js runtime/*.js
var files embed.FS

// An evaluation's reply begins with one of these.
const (
	ValueMark = "="
	ErrorMark = "!"
)

// Prelude runs in each document before the page's own scripts.
var Prelude = source("prelude.js") + "(" + source("builtins.js") + "());" + source("pacing.js") + "()"

// The functions of an upload that run in the page's own world.
var (
	Receipt = source("receipt.js")
	Drop    = source("drop.js")
)

var (
	runtime = bundle()
	// builtins takes them as they are now in a document that the prelude did not reach.
	builtins  = "globalThis.__browserd ?? " + source("builtins.js") + "()"
	serialize = source("serialize.js")
	evaluate  = source("evaluate.js")
	readOnly  = source("readonly.js")
)

// padding is indentation and whole-line comments, which would travel with every call.
var padding = regexp.MustCompile(`(?m)^\s*(/\*\*.*\*/\n|/\*\*\n|\*( .*|/)?\n|//.*\n)?`)

func source(name string) string {
	content, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	lean := padding.ReplaceAllString(strings.ReplaceAll(string(content), "\r\n", "\n"), "")
	return strings.TrimRight(lean, ";\n")
}

// bundle joins the runtime's files into one function. core.js comes first,
// since the others add their commands to it.
func bundle() string {
	names, _ := fs.Glob(files, "runtime/*.js")
	parts := []string{source("runtime/core.js")}
	for _, name := range names {
		if name != "runtime/core.js" {
			parts = append(parts, source(name))
		}
	}
	return "((scripts) => {'use strict';\n" + strings.Join(parts, ";\n") + ";\nreturn createRuntime(scripts);})"
}

// Preload puts the runtime's source into a world ahead of need. The browser compiles it
// once for all documents, where an Invocation that carries it is parsed each time.
var Preload = "globalThis.__browserdSource = " + runtime

// Setup says what an Invocation does in a document that has no runtime yet.
type Setup int

// The first gives up, and so does the second where there is no preloaded source.
const (
	NoSetup Setup = iota
	FromPreload
	FromSource
)

// Invocation returns an expression that hands a request to the runtime. It gives the reply, or "" if there is no runtime.
func Invocation(request json.RawMessage, setup Setup, scriptsEnabled bool) string {
	instance := "globalThis.__browserdRuntime"
	switch setup {
	case FromPreload:
		instance = fmt.Sprintf("(%s ??= globalThis.__browserdSource?.(%t))", instance, scriptsEnabled)
	case FromSource:
		instance = fmt.Sprintf("(%s ??= %s(%t))", instance, runtime, scriptsEnabled)
	case NoSetup:
	}
	return fmt.Sprintf(`%s?.call(%s) ?? ""`, instance, quote(string(request)))
}

// Element returns an expression for an element of the runtime, or for the document if id is 0.
func Element(document string, id int) string {
	return fmt.Sprintf("globalThis.__browserdRuntime?.element(%s, %d)", quote(document), id)
}

// Evaluation returns a function of an optional element that runs a caller's
// script. A promise that is still pending after patience is let go.
func Evaluation(script string, args json.RawMessage, patience time.Duration) string {
	return fmt.Sprintf("function (element) { return %s(%s, %s, %s, %s, element, %d); }",
		evaluate, builtins, serialize, quote(script), quote(string(args)), patience.Milliseconds())
}

// ReadOnlyForms is Evaluation for an engine that checks for side effects and so
// allows no eval. The script itself stands in the source, once for each way to read it.
func ReadOnlyForms(script string, args json.RawMessage) []string {
	expression := strings.TrimRight(script, "; \t\r\n")
	var forms []string
	for _, form := range []string{"(args, element) => (" + expression + "\n)", "(args, element) => {" + script + "\n}"} {
		forms = append(forms, fmt.Sprintf("function (element) { return %s(%s, %s, %s, %s, element); }", readOnly, builtins, serialize, form, quote(string(args))))
	}
	return forms
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s)
	return quoted
}
