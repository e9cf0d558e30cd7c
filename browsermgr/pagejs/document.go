package pagejs

// Commands that read a whole document.
var (
	// Info returns what the page says of itself.
	Info = Command[None, PageInfo]("info")
)

// Size is in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// PageInfo is the result of Info.
type PageInfo struct {
	URL       string `json:"url"`
	Title     string `json:"title"`
	UserAgent string `json:"userAgent"`
	Viewport  Size   `json:"viewport"`
}
