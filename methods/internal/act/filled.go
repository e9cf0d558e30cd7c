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
	// editor is set if the document can be restored, and exact if no reformatting is allowed.
	editor, exact bool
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
	return FilledValue{action: a, node: node.With(now.ID), value: now.Value}
}

func (a *Action) noteTaken(f field, value string) {
	a.readBack = FilledValue{action: a, node: f.node, value: value}
}

// TakeBack restores an editor whose call ran out of time after the edit, and adds that to the failure.
func (h FilledValue) TakeBack(ctx context.Context, failure error) error {
	if !h.editor {
		return failure
	}
	return h.action.restoreAfter(ctx, failure, field{node: h.node}.restoreEditor)
}

// SameField reports whether both are of one field.
func (h FilledValue) SameField(other FilledValue) bool { return h.node == other.node }

// Verify fails if the field is still visible and has lost its value. Text that the page appended is
// no loss. An editor that has lost it gets its old document back.
func (h FilledValue) Verify(ctx context.Context) error {
	if h.action == nil || h.value == "" && !h.exact {
		return nil
	}
	now, read, _ := Peek(ctx, h.action, h.node, pagejs.FieldValue, nil)
	_, isNumber := numberIn(now.Value) // Digits added to a number make another.
	kept := strings.HasPrefix(now.Value, h.value) && (!isNumber || now.Value == h.value) || sameValue(h.value, now.Value)
	if h.exact {
		kept = now.Value == h.value
	}
	if !read || !now.Visible || kept {
		return nil
	}
	const reason = "took the value, but the page changed it afterwards"
	f := field{Field: pagejs.Field{Label: now.Label, Secret: now.Secret}, node: h.node}
	if h.editor {
		return f.refusedEdit(ctx, h.value, now.Value, reason)
	}
	return f.rejection(now.Value, reason)
}
