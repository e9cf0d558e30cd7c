// Package screenshot takes the screenshots of every method that returns one.
package screenshot

import (
	"context"
	"math"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/methods/internal/scope"
)

const (
	// InlineSide is the longest side of an image that goes to a model.
	InlineSide = 2000
	// maxPixels keeps one screenshot from exhausting the memory that all contexts share.
	maxPixels      = 128_000_000
	maxJPEGSide    = 65_500
	defaultQuality = 80
	pngType        = "png"
	jpegType       = "jpeg"
)

// Options say what to take. Without Element or FullPage it is the viewport.
type Options struct {
	Element  *browsermgr.Node
	FullPage bool
	// Type is png or jpeg. Quality applies to jpeg alone, and Transparent to png.
	Type        string
	Quality     *int
	Transparent bool
	// Annotate draws the refs of controls on the image.
	Annotate bool
	// MaxSide scales a larger image down. 0 leaves it at full size.
	MaxSide int
}

// Picture is a screenshot.
type Picture struct {
	Image         []byte
	Width, Height int
	// Scale is the image's pixels for each CSS pixel.
	Scale float64
	// Legend has a snapshot line for each ref that is drawn.
	Legend string
}

// Take returns a screenshot, and leaves the page as it was.
func Take(ctx context.Context, s *scope.Scope, o Options) (Picture, error) {
	var elementBox pagejs.Box
	if o.Element != nil {
		defer scrollBack(ctx, *o.Element)
		var err error
		if elementBox, err = bringIntoView(ctx, s, *o.Element); err != nil {
			return Picture{}, err
		}
	}
	at, err := pagejs.PageGeometry.Call(ctx, s.Page.Main(), nil)
	if err != nil {
		return Picture{}, err
	}
	region, capture, err := o.plan(at, elementBox)
	if err != nil {
		return Picture{}, err
	}
	var marks []mark
	picture := Picture{Scale: capture.Scale}
	if o.Annotate {
		region.X, region.Y = region.X-at.ScrollX, region.Y-at.ScrollY
		if marks, picture.Legend, err = marksIn(ctx, s, region); err != nil {
			return Picture{}, err
		}
		capture.Type, capture.Quality = pngType, nil // It is encoded again, and should lose quality only once.
	}
	picture.Image, err = s.Page.Screenshot(ctx, capture)
	if browsermgr.IsDriverError(err) || err == nil && len(picture.Image) == 0 {
		refusal := fault.New(fault.TooLarge, "the browser could not draw a screenshot of %.0f by %.0f px", region.Width, region.Height).
			WithHint(smallerHint)
		refusal.Cause = err
		return Picture{}, refusal
	}
	if err != nil {
		return Picture{}, err
	}
	return o.postProcess(picture, marks)
}

const smallerHint = "Set full_page to false, or take a smaller part of the page."

// plan returns the part of the document to take, and how.
func (o Options) plan(at pagejs.Geometry, elementBox pagejs.Box) (pagejs.Box, browsermgr.ScreenshotOptions, error) {
	region, natural := at.Viewport, at.Display.PixelRatio
	switch {
	case o.Element != nil:
		elementBox.X, elementBox.Y = elementBox.X+at.ScrollX, elementBox.Y+at.ScrollY
		region = elementBox.Rounded().Intersect(at.Document)
	case o.FullPage:
		region = at.Document
	default:
		natural *= at.Zoom
	}
	display := browsermgr.Display{
		Window: browsermgr.Size(at.Display.Window), Screen: browsermgr.Size(at.Display.Screen),
		PixelRatio: at.Display.PixelRatio, Orientation: at.Display.Orientation,
	}
	e := browsermgr.ScreenshotOptions{Display: display, Scale: natural, Type: o.Type, Transparent: o.Transparent && o.Type == pngType}
	if region.Empty() {
		return region, e, errNotVisible()
	}
	if o.Type == jpegType {
		e.Quality = new(o.quality())
	}
	longest := max(region.Width, region.Height)
	if o.MaxSide > 0 {
		e.Scale = min(natural, float64(o.MaxSide)/longest)
	}
	width, height := math.Round(region.Width*e.Scale), math.Round(region.Height*e.Scale)
	switch {
	case width*height > maxPixels:
		return region, e, fault.New(fault.TooLarge, "the screenshot would be %.0f by %.0f px; the limit is %d pixels", width, height,
			maxPixels).WithHint(smallerHint)
	case o.Type == jpegType && max(width, height) > maxJPEGSide:
		return region, e, fault.New(fault.TooLarge, "the screenshot would be %.0f by %.0f px; a JPEG holds %d a side", width, height,
			maxJPEGSide).WithHint("Set type to png.")
	case min(width, height) < 1:
		return region, e, fault.New(fault.TooLarge, "an area of %.0f by %.0f px is too narrow to scale down", region.Width, region.Height).
			WithHint(smallerHint)
	}
	if region != at.Viewport || e.Scale != at.Display.PixelRatio*at.Zoom {
		e.Clip, e.BeyondViewport = new(browsermgr.Rect(region)), region.Rounded().Intersect(at.Viewport.Rounded()) != region.Rounded()
	}
	return region, e, nil
}

func (o Options) quality() int {
	if o.Quality == nil {
		return defaultQuality
	}
	return *o.Quality
}
