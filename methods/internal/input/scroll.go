package input

import (
	"context"

	"browserd/browsermgr"
	"browserd/internal/fault"
	"browserd/methods/internal/act"
	"browserd/methods/internal/locate"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

type scrollParams struct {
	Direction string   `json:"direction" enum:"up,down,left,right,top,bottom" doc:"Default: down, or with target alone, to that element."`
	Amount    float64  `json:"amount" min:"0" tip:"Pixels; default a screen" doc:"Pixels. Default: most of a screen."`
	X         *float64 `json:"x" tip:"With y: absolute position" doc:"An absolute position, in place of direction."`
	Y         *float64 `json:"y"`

	locate.Target `required:"false"`
	act.Params
}

type scrollPosition struct {
	X     int  `json:"x"`
	Y     int  `json:"y"`
	MaxX  int  `json:"max_x,omitempty"`
	MaxY  int  `json:"max_y"`
	AtEnd bool `json:"at_end" doc:"Whether it can go no further in that direction, once what the scroll loaded is there."`
}

type scrolled struct {
	scrollPosition
	Scroller string `json:"scroller,omitempty" doc:"The ref of the box that was scrolled, unless that is a document."`
	act.Result
}

func scroll(env *scope.Env) *registry.Method {
	spec := registry.Spec{Name: "page.scroll", Agent: true, Effect: registry.Additive,
		Summary: "Scroll the page, or the pane at target, to load more. Snapshots and actions need no scrolling.",
		Details: "Without `target` it scrolls the open modal, else the document, else the largest pane or frame."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p scrollParams) (done scrolled, err error) {
		absolute := p.X != nil || p.Y != nil
		if absolute && (p.Direction != "" || p.Amount != 0) {
			return done, fault.Params(`give either "direction" and "amount", or "x" and "y"`)
		}
		if !absolute && p.Direction == "" && (p.Amount != 0 || !p.Given()) {
			p.Direction = "down"
		}
		var action *act.Action
		var scroller browsermgr.Node
		var at struct {
			scrollPosition
			Document bool
		}
		measure := func() error {
			_, err := action.Peek(ctx, scroller, "scrollPosition", p.way(), &at)
			return err
		}
		done.Changes, err = act.Run(ctx, s, p.Params, func(a *act.Action) (err error) {
			action = a
			if scroller, err = p.move(ctx, a); err != nil {
				return err
			}
			return measure()
		})
		if err == nil && p.Observe {
			err = measure() // What the scroll loaded has moved the end.
		}
		if done.scrollPosition = at.scrollPosition; err == nil && !at.Document {
			done.Scroller = scroller.Ref()
		}
		return done, err
	})
}

func (p scrollParams) way() map[string]any {
	axis := "y"
	if p.Direction == "left" || p.Direction == "right" || p.X != nil && p.Y == nil {
		axis = "x"
	}
	return map[string]any{"axis": axis, "backward": p.Direction == "up" || p.Direction == "top" || p.Direction == "left"}
}

// move scrolls, and returns the box that it scrolled.
func (p scrollParams) move(ctx context.Context, a *act.Action) (scroller browsermgr.Node, err error) {
	from := func(start browsermgr.Node) (err error) {
		if scroller, err = p.scrollerAt(ctx, start); err != nil {
			return err
		}
		a.Touch(scroller.Frame)
		if p.Direction == "" && p.X == nil && p.Y == nil {
			return a.Apply(ctx, start, "scrollTo", nil, nil)
		}
		return a.Apply(ctx, scroller, "scroll", map[string]any{"direction": p.Direction, "amount": p.Amount, "x": p.X, "y": p.Y}, nil)
	}
	if p.Given() {
		err = locate.Locator{Scope: a.Scope, Target: p.Target}.Use(ctx, from)
		return scroller, err
	}
	root, err := locate.Root(ctx, a.Scope)
	if err == nil {
		err = from(browsermgr.Node{Frame: root})
	}
	return scroller, err
}

// scrollerAt returns the scroller of an element, or the main one of a frame if the node has no ID.
func (p scrollParams) scrollerAt(ctx context.Context, at browsermgr.Node) (_ browsermgr.Node, err error) {
	for {
		var found struct {
			ID    int
			Frame bool
		}
		if at.ID == 0 {
			at, err = at.Frame.Query(ctx, "scroller", p.way(), &found)
		} else {
			err = at.Call(ctx, "scroller", p.way(), &found)
		}
		if err != nil || !found.Frame {
			return at.With(found.ID), err
		}
		at = browsermgr.Node{Frame: at.With(found.ID).Inside()}
	}
}
