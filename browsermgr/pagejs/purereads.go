package pagejs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// readsParameter names the function of mainworld/purereads.js within a script.
const readsParameter = "__browserdReads"

// pureReads are the methods that mainworld/purereads.js stands in for.
var pureReads = []string{
	"getElementById", "matches", "webkitMatchesSelector", "closest", "getRootNode", "isSameNode", "compareDocumentPosition",
	"getAttributeNode", "namedItem", "item", "getPropertyValue", "escape", "toString", "fromEntries",
}

// withPureReads turns each x.closest(…) of an expression into reads(x, "closest").closest(…), and
// likewise for the other pureReads. Changing the script leaves the page's prototypes as they are.
// It reports false if there was nothing to change.
func withPureReads(expression string) (string, bool) {
	tree, err := js.Parse(parse.NewInputString(expression), js.Options{})
	if err != nil || len(tree.List) != 1 {
		return "", false
	}
	statement, ok := tree.List[0].(*js.ExprStmt)
	if !ok {
		return "", false
	}
	var calls readCalls
	js.Walk(&calls, statement)
	return printed(statement.Value), calls.changed
}

func printed(node js.INode) string {
	var source strings.Builder
	node.JS(&source)
	return source.String()
}

type readCalls struct{ changed bool }

func (r *readCalls) Enter(js.INode) js.IVisitor { return r }

func (r *readCalls) Exit(node js.INode) {
	call, ok := node.(*js.CallExpr)
	if !ok {
		return
	}
	method, ok := call.X.(*js.DotExpr)
	if !ok || !slices.Contains(pureReads, printed(method.Y)) {
		return
	}
	if literal, ok := method.X.(*js.LiteralExpr); ok && literal.TokenType == js.SuperToken {
		return
	}
	name := &js.LiteralExpr{TokenType: js.StringToken, Data: []byte(strconv.Quote(printed(method.Y)))}
	method.Optional = method.Optional || isOptionalChain(method.X) // The chain ends at the new parentheses.
	method.X = &js.CallExpr{X: &js.Var{Data: []byte(readsParameter)}, Args: js.Args{List: []js.Arg{{Value: method.X}, {Value: name}}}}
	r.changed = true
}

func isOptionalChain(expression js.IExpr) bool {
	switch link := expression.(type) {
	case *js.DotExpr:
		return link.Optional || isOptionalChain(link.X)
	case *js.IndexExpr:
		return link.Optional || isOptionalChain(link.X)
	case *js.CallExpr:
		return link.Optional || isOptionalChain(link.X)
	}
	return false
}
