package live

import (
	"context"

	"github.com/mxschmitt/playwright-go"
)

// PDFOptions say how a page is printed. Lengths have CSS units, and nil means the browser's default.
type PDFOptions struct {
	Format, Width, Height, PageRanges             *string
	Landscape, PrintBackground, PreferCSSPageSize *bool
	Scale                                         *float64
	// Margin holds the top, right, bottom and left margins.
	Margin *[4]string
}

// PDF prints the page. It needs Chromium.
func (p *Page) PDF(ctx context.Context, o PDFOptions) ([]byte, error) {
	converted := playwright.PagePdfOptions{
		Format: o.Format, Width: o.Width, Height: o.Height, Landscape: o.Landscape, Scale: o.Scale,
		PrintBackground: o.PrintBackground, PageRanges: o.PageRanges, PreferCSSPageSize: o.PreferCSSPageSize,
	}
	if sides := o.Margin; sides != nil {
		converted.Margin = &playwright.Margin{Top: &sides[0], Right: &sides[1], Bottom: &sides[2], Left: &sides[3]}
	}
	return await(ctx, p, func() ([]byte, error) { return p.raw.PDF(converted) })
}
