package screenshot

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// markColors are dark enough for white text, and show which label belongs to which of two close outlines.
var markColors = []color.RGBA{{200, 0, 40, 255}, {0, 70, 200, 255}, {0, 115, 50, 255}, {140, 0, 170, 255}, {160, 75, 0, 255}}

// postProcess measures the browser's image, and redraws it only if it is too large or is to be annotated.
func (o Options) postProcess(picture Picture, marks []mark) (Picture, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(picture.Image))
	if err != nil {
		return picture, err
	}
	picture.Width, picture.Height = size.Width, size.Height
	longest := max(size.Width, size.Height)
	tooLarge := o.MaxSide > 0 && longest > o.MaxSide
	if !tooLarge && !o.Annotate {
		return picture, nil
	}
	taken, _, err := image.Decode(bytes.NewReader(picture.Image))
	if err != nil {
		return picture, err
	}
	if tooLarge {
		picture.Width, picture.Height = max(size.Width*o.MaxSide/longest, 1), max(size.Height*o.MaxSide/longest, 1)
	}
	canvas := image.NewRGBA(image.Rect(0, 0, picture.Width, picture.Height))
	if tooLarge {
		draw.BiLinear.Scale(canvas, canvas.Rect, taken, taken.Bounds(), draw.Src, nil)
	} else {
		draw.Draw(canvas, canvas.Rect, taken, image.Point{}, draw.Src)
	}
	drawMarks(canvas, marks, picture.Scale)
	var out bytes.Buffer
	if o.Type == jpegType {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: o.quality()})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	}
	picture.Image = out.Bytes()
	return picture, err
}

// drawMarks draws every outline before any label, so that no line crosses a label.
func drawMarks(canvas *image.RGBA, marks []mark, scale float64) {
	zoom := max(int(math.Round(scale)), 1)
	boxes := make([]image.Rectangle, len(marks))
	for i, m := range marks {
		boxes[i] = image.Rect(int(m.box.X*scale), int(m.box.Y*scale), int((m.box.X+m.box.Width)*scale), int((m.box.Y+m.box.Height)*scale))
		outline(canvas, boxes[i], 2*zoom, markColors[i%len(markColors)])
	}
	var taken []image.Rectangle
	for i, m := range marks {
		tag := label(m.node.Ref(), markColors[i%len(markColors)])
		place := placeLabel(tag.Rect.Size().Mul(zoom), boxes[i], canvas.Rect, taken)
		taken = append(taken, place)
		draw.NearestNeighbor.Scale(canvas, place, tag, tag.Rect, draw.Src, nil)
	}
}

func outline(canvas *image.RGBA, box image.Rectangle, thickness int, markColor color.RGBA) {
	outer := box.Inset(-thickness / 2)
	inner := outer.Inset(thickness)
	for _, side := range []image.Rectangle{
		image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y), image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y),
		image.Rect(outer.Min.X, outer.Min.Y, inner.Min.X, outer.Max.Y), image.Rect(inner.Max.X, outer.Min.Y, outer.Max.X, outer.Max.Y),
	} {
		draw.Draw(canvas, side, image.NewUniform(markColor), image.Point{}, draw.Src)
	}
}

func label(ref string, markColor color.RGBA) *image.RGBA {
	face := basicfont.Face7x13
	tag := image.NewRGBA(image.Rect(0, 0, len(ref)*face.Advance+3, face.Height))
	draw.Draw(tag, tag.Rect, image.NewUniform(markColor), image.Point{}, draw.Src)
	(&font.Drawer{Dst: tag, Src: image.White, Face: face, Dot: fixed.P(2, face.Ascent)}).DrawString(ref)
	return tag
}

// placeLabel returns the first place around the box that is in the picture and free, or else the
// box's own corner.
func placeLabel(size image.Point, box, picture image.Rectangle, taken []image.Rectangle) image.Rectangle {
	for _, corner := range []image.Point{
		{box.Min.X, box.Min.Y - size.Y}, {box.Max.X, box.Min.Y}, {box.Min.X, box.Max.Y}, {box.Min.X - size.X, box.Min.Y},
	} {
		place := image.Rectangle{corner, corner.Add(size)}
		if place.In(picture) && !slices.ContainsFunc(taken, place.Overlaps) {
			return place
		}
	}
	corner := image.Pt(max(min(box.Min.X, picture.Max.X-size.X), 0), max(min(box.Min.Y, picture.Max.Y-size.Y), 0))
	return image.Rectangle{corner, corner.Add(size)}
}
