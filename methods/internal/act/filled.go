package act

import (
	"context"
	"strings"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
)

// Holding is what a field held once it was filled. The zero value verifies nothing.
type Holding struct {
	action *Action
	node   browsermgr.Node
	value  string
}

// Holding notes what a field holds, so that it can be verified after the page has come to rest.
func (a *Action) Holding(ctx context.Context, node browsermgr.Node) Holding {
	if a.readBack.node == node {
		return a.readBack
	}
	now, read, _ := Peek(ctx, a, node, pagejs.FieldValue, nil)
	if !read {
		return Holding{}
	}
	if a.readBack.node == node.With(now.ID) { // The page may have changed it already.
		return a.readBack
	}
	return Holding{a, node.With(now.ID), now.Value}
}

func (a *Action) noteTaken(f field, value string) { a.readBack = Holding{a, f.node, value} }

// SameField reports whether both are of one field.
func (h Holding) SameField(other Holding) bool { return h.node == other.node }

// Verify fails if the field is still on show and has lost its value. One that completed the value has not.
func (h Holding) Verify(ctx context.Context) error {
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
