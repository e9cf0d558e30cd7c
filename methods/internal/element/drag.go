package element

import (
	"context"

	"browserd/browsermgr"
	"browserd/internal/fault"
	"browserd/methods/internal/act"
	"browserd/methods/internal/locate"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

func drag(env *scope.Env) *registry.Method {
	type params struct {
		locate.Target
		To           locate.Target `json:"to" required:"true" tip:"{target, by?, name?, nth?}" doc:"Where to drop: a target, as an object or a string."`
		FromPosition *act.Point    `json:"from_position" tip:"{x,y}" doc:"From the top left corner of target. Default: its middle."`
		ToPosition   *act.Point    `json:"to_position" tip:"{x,y} from its top left" doc:"From the top left corner of to, and may lie outside it. Default: its middle."`
		act.Params
	}
	spec := registry.Spec{Name: "element.drag", Agent: true, Summary: "Drag target onto another element.",
		Details: "Works for HTML5 and pointer drags, and scrolls on the way. To move an element by an offset, give it as `to` too. " +
			"A drag that fails is given up where it began. An HTML5 drop that the page does not take is `no_effect`."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (act.Result, error) {
		var refused bool
		changes, err := act.Run(ctx, s, p.Params, func(a *act.Action) error {
			return a.On(ctx, p.Target, func(from browsermgr.Node) error {
				to, err := locate.Locator{Scope: s, Target: p.To, Hidden: true}.Once(ctx)
				if err == nil {
					err = a.Permit(ctx, to)
				}
				if err == nil {
					refused, err = a.Drag(ctx, act.DragEnd{Node: from, Position: p.FromPosition},
						act.DragEnd{Node: to, Position: p.ToPosition})
				}
				return err
			})
		})
		// Some lists reorder themselves during the drag and never take the drop.
		if refused && err == nil && p.Expect == nil {
			if changes != nil && changes.None {
				return act.Result{}, fault.New(fault.NoEffect, "%s was dragged, but %s does not take the drop", p.Target, p.To).
					WithHint("Choose another element, or another place on it with to_position.")
			}
			s.Call.Notice("The page did not take the drop; check that the drag had its effect.")
		}
		return act.Result{Changes: changes}, err
	})
}
