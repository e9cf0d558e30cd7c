package input

import (
	"context"

	"browserd/internal/fault"
	"browserd/methods/internal/act"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

type mouseParams struct {
	Action     string   `json:"action" required:"true" enum:"click,move,down,up,wheel"`
	X          *float64 `json:"x" min:"0" doc:"CSS pixels from the viewport's left edge. down, up and wheel default to where the mouse is."`
	Y          *float64 `json:"y" min:"0" doc:"CSS pixels from the viewport's top edge."`
	Button     string   `json:"button" enum:"left,middle,right"`
	ClickCount int      `json:"click_count" min:"1" max:"10" doc:"2 for a double click."`
	Modifiers  []string `json:"modifiers" enum:"Alt,Control,ControlOrMeta,Meta,Shift" max:"5" doc:"Keys to hold for a click."`
	Steps      int      `json:"steps" min:"1" max:"100" default:"1" doc:"How many moves lead to the point."`
	DeltaX     float64  `json:"delta_x" doc:"For wheel: pixels to the right."`
	DeltaY     float64  `json:"delta_y" doc:"For wheel: pixels down."`
	act.Params
}

func (p mouseParams) check() error {
	switch {
	case (p.X == nil) != (p.Y == nil), p.X == nil && (p.Action == "click" || p.Action == "move"):
		return fault.Params(`give both "x" and "y"`)
	case p.Action == "wheel" && p.DeltaX == 0 && p.DeltaY == 0:
		return fault.Params(`wheel needs "delta_x" or "delta_y"; "x" and "y" say where the mouse is`)
	}
	return nil
}

func mouse(env *scope.Env) *registry.Method {
	spec := registry.Spec{Name: "mouse.act",
		Summary: "Click, move, press, release or turn the wheel at a point of the viewport, as for a canvas or a map.",
		Details: "A `human_only` control under the point is refused, except for `up` and `wheel`."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p mouseParams) (result act.Result, err error) {
		if err := p.check(); err != nil {
			return result, err
		}
		result.Changes, err = act.Run(ctx, s, p.Params, func(a *act.Action) error { return workMouse(ctx, a, p) })
		return result, err
	})
}

func workMouse(ctx context.Context, a *act.Action, p mouseParams) error {
	point := a.Pointer()
	if p.X != nil {
		point = act.Point{X: *p.X, Y: *p.Y}
	}
	under, err := a.ElementAt(ctx, point)
	if err == nil && under.ID != 0 && p.Action != "up" && p.Action != "wheel" {
		err = a.Permit(ctx, under)
	}
	if err == nil && (p.Action == "move" || point != a.Pointer()) {
		err = a.MoveInSteps(ctx, point, p.Steps)
	}
	switch {
	case err != nil || p.Action == "move":
		return err
	case p.Action == "click":
		return a.ClickOn(ctx, under, point, act.Press{Button: p.Button, Count: p.ClickCount, Modifiers: p.Modifiers})
	case p.Action == "down":
		return a.HoldOn(ctx, under, point, p.Button)
	case p.Action == "up":
		return a.Release(ctx, p.Button)
	}
	return a.Wheel(ctx, act.Point{X: p.DeltaX, Y: p.DeltaY})
}
