package browsermgr

import (
	"context"

	"browserd/internal/fault"
)

const (
	// maxImagePixels keeps one screenshot from exhausting the memory that all contexts share.
	maxImagePixels = 128_000_000
	// maxJPEGSide is the most that the encoder takes. Past it the browser returns no data and no error.
	maxJPEGSide = 65_500
)

// CheckImageSize refuses an unscaled screenshot, png or jpeg, that would be too large to make.
func (p *Page) CheckImageSize(ctx context.Context, fullPage bool, format string) error {
	size, scale := *p.session.options.Viewport, 1.0
	if factor := p.session.options.DeviceScaleFactor; factor != nil {
		scale = *factor
	}
	if fullPage {
		if err := p.main.Call(ctx, "extent", nil, &size); err != nil {
			return err
		}
	}
	width, height := float64(size.Width)*scale, float64(size.Height)*scale
	switch {
	case width*height > maxImagePixels:
		return fault.New(fault.TooLarge, "the screenshot would be %.0f by %.0f pixels; the limit is %d pixels in all", width, height, maxImagePixels).
			WithHint("Set full_page to false, or use a smaller viewport or device_scale_factor.")
	case format == "jpeg" && max(width, height) > maxJPEGSide:
		return fault.New(fault.TooLarge, "the screenshot would be %.0f by %.0f pixels; a jpeg holds %d a side", width, height, maxJPEGSide).
			WithHint("Set type to png, or full_page to false.")
	}
	return nil
}
