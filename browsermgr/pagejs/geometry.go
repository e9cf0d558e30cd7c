package pagejs

import "math"

// Commands that measure and scroll.
var (
	// FrameView says where the viewport inside an iframe element lies in this document's.
	FrameView = Command[None, View]("frameView")
	// FindScroller returns the box that scrolls the element, or the document's main one.
	FindScroller = Command[ScrollAxis, FoundElement]("findScroller")
	// ScrollElement scrolls the box that FindScroller returned.
	ScrollElement = Command[ScrollArgs, None]("scrollElement")
	// ScrollToElement brings the element to the middle of the viewport.
	ScrollToElement = Command[None, None]("scrollToElement")
	// ScrollPosition says how far a box is scrolled.
	ScrollPosition = Command[ScrollAxis, ScrollState]("scrollPosition")
)

// Point is a place in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Size is in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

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

// ScrollAxis is x or y, and the direction along it in which AtEnd is meant.
type ScrollAxis struct {
	Axis     string `json:"axis"`
	Backward bool   `json:"backward"`
}

// ScrollArgs holds a Direction and an optional Amount, or else an absolute position.
type ScrollArgs struct {
	Direction string   `json:"direction"`
	Amount    float64  `json:"amount"`
	X         *float64 `json:"x"`
	Y         *float64 `json:"y"`
}

// ScrollState is a box's scroll position. Document is set if the box is the document itself.
type ScrollState struct {
	X, Y, MaxX, MaxY int
	AtEnd, Document  bool
}
