package act

import (
	"context"
	"strings"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
)

// FilledValue is what a field held once it was filled. The zero value verifies nothing.
type FilledValue struct {
	action *Action
	node   browsermgr.Node
	value  string
}

// Filled records what a field holds, so that it can be verified after the page has settled.
func (a *Action) Filled(ctx context.Context, node browsermgr.Node) FilledValue {
	if a.readBack.node == node {
		return a.readBack
	}
	now, read, _ := Peek(ctx, a, node, pagejs.FieldValue, nil)
	if !read {
		return FilledValue{}
	}
	if a.readBack.node == node.With(now.ID) { // The page may have changed it already.
		return a.readBack
	}
	return FilledValue{a, node.With(now.ID), now.Value}
}

func (a *Action) noteTaken(f field, value string) { a.readBack = FilledValue{a, f.node, value} }

// SameField reports whether both are of one field.
func (h FilledValue) SameField(other FilledValue) bool { return h.node == other.node }

// Verify fails if the field is still visible and has lost its value. Text that the page appended is
// no loss.
func (h FilledValue) Verify(ctx context.Context) error {
	if h.action == nil || h.value == "" {
		return nil
	}
	now, read, _ := Peek(ctx, h.action, h.node, pagejs.FieldValue, nil)
	if !read || !now.Visible || strings.HasPrefix(now.Value, h.value) || sameValue(h.value, now.Value) {
		return nil
	}
	f := field{Field: pagejs.Field{Label: now.Label, Secret: now.Secret}}
	return f.rejection(now.Value, "took the value, but the page changed it afterwards")
}
