package locate

import (
	"context"
	"math"

	"browserd/browsermgr"
)

// Box is a rectangle in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Empty reports whether the box has no area.
func (b Box) Empty() bool { return b.Width <= 0 || b.Height <= 0 }

// Intersect returns the part of the box that lies in another.
func (b Box) Intersect(other Box) Box {
	x, y := max(b.X, other.X), max(b.Y, other.Y)
	return Box{x, y, max(min(b.X+b.Width, other.X+other.Width)-x, 0), max(min(b.Y+b.Height, other.Y+other.Height)-y, 0)}
}

// Rounded returns the box with each edge on the nearest whole pixel.
func (b Box) Rounded() Box {
	x, y := math.Round(b.X)+0, math.Round(b.Y)+0 // Adding 0 turns -0 into 0.
	return Box{x, y, math.Round(b.X+b.Width) - x, math.Round(b.Y+b.Height) - y}
}

// View says where a frame's viewport lies in that of its tab.
type View struct {
	X, Y, ScaleX, ScaleY float64
	// Window is the part of the frame that the elements around it let show. The top frame has none.
	Window *Box
}

// Place turns a box in the frame's viewport into one in the tab's.
func (v View) Place(b Box) Box {
	return Box{v.X + b.X*v.ScaleX, v.Y + b.Y*v.ScaleY, b.Width * v.ScaleX, b.Height * v.ScaleY}
}

// Shown is Place for only the part of the box that shows through the frame.
func (v View) Shown(b Box) Box {
	if v.Window == nil {
		return v.Place(b)
	}
	return v.Place(b).Intersect(*v.Window)
}

// Within returns the part of a box in the tab's viewport that the frame shows, as a box in the frame's.
func (v View) Within(b Box) Box {
	if v.Window != nil {
		b = b.Intersect(*v.Window)
	}
	return Box{(b.X - v.X) / v.ScaleX, (b.Y - v.Y) / v.ScaleY, b.Width / v.ScaleX, b.Height / v.ScaleY}
}

// ViewOf measures where a frame is.
func ViewOf(ctx context.Context, frame *browsermgr.Frame) (View, error) {
	owner := frame.Owner()
	if owner == nil {
		return View{ScaleX: 1, ScaleY: 1}, nil
	}
	outer, err := ViewOf(ctx, owner.Frame)
	if err != nil {
		return View{}, err
	}
	var inner View
	if err := owner.Call(ctx, "frameView", nil, &inner); err != nil {
		return View{}, err
	}
	placed := outer.Place(Box{inner.X, inner.Y, inner.ScaleX, inner.ScaleY})
	return View{placed.X, placed.Y, placed.Width, placed.Height, new(outer.Shown(*inner.Window))}, nil
}
