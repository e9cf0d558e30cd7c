package locate

import (
	"context"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
)

// ViewOf measures where a frame is.
func ViewOf(ctx context.Context, frame *browsermgr.Frame) (pagejs.View, error) {
	owner := frame.Owner()
	if owner == nil {
		return pagejs.View{ScaleX: 1, ScaleY: 1}, nil
	}
	outer, err := ViewOf(ctx, owner.Frame)
	if err != nil {
		return pagejs.View{}, err
	}
	inner, err := pagejs.FrameView.Call(ctx, owner, nil)
	if err != nil {
		return pagejs.View{}, err
	}
	placed := outer.Place(pagejs.Box{X: inner.X, Y: inner.Y, Width: inner.ScaleX, Height: inner.ScaleY})
	return pagejs.View{X: placed.X, Y: placed.Y, ScaleX: placed.Width, ScaleY: placed.Height, Window: new(outer.Shown(*inner.Window))}, nil
}
