package seeing

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"testing"

	"browserd/internal/testkit"
)

const (
	red, green, blue, white = "ff0000", "00ff00", "0000ff", "ffffff"

	tallPage = `<body style="margin:0"><div style="height:19000px;background:#f00"></div><div id=foot style="height:1000px;background:#00f"></div>`
)

type picture struct {
	image.Image
	format string
}

func decode(t *testing.T, encoded []byte) picture {
	t.Helper()
	decoded, format, err := image.Decode(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	return picture{decoded, format}
}

func (b tab) shoot(params P) (picture, testkit.Result) {
	b.t.Helper()
	result := b.Call("page.screenshot", params)
	var encoded []byte
	result.Decode("image_base64", &encoded)
	shot := decode(b.t, encoded)
	testkit.Equal(b.t, shot.size(), fmt.Sprintf("%dx%d", result.Int("width"), result.Int("height")))
	return shot, result
}

func (p picture) size() string { return fmt.Sprintf("%dx%d", p.Bounds().Dx(), p.Bounds().Dy()) }

func (p picture) colour(x, y int) string {
	r, g, b, _ := p.At(x, y).RGBA()
	return fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8)
}

// fills fails the test unless the picture has that size and is one colour from corner to corner.
func (p picture) fills(t *testing.T, size, colour string) {
	t.Helper()
	testkit.Equal(t, p.size()+" "+p.colour(0, 0)+" "+p.colour(p.Bounds().Dx()-1, p.Bounds().Dy()-1), size+" "+colour+" "+colour)
}

func TestScreenshotOfATallPage(t *testing.T) {
	t.Parallel()
	page := open(t, tallPage)
	shot, result := page.shoot(nil)
	shot.fills(t, "1280x720", red)
	testkit.Equal(t, shot.format, "png")
	testkit.Equal(t, result.Float("scale"), 1)

	page.run("scrollTo(0, 19100)")
	shot, result = page.shoot(P{"full_page": true})
	testkit.Equal(t, shot.size(), "128x2000")
	testkit.Equal(t, result.Float("scale"), 0.1)
	testkit.Equal(t, shot.colour(60, 1890)+shot.colour(60, 1995), red+blue)
	testkit.Contains(t, result.JSON("notices"), "scaled")
	shot, _ = page.shoot(nil)
	shot.fills(t, "1280x720", blue)

	page.run("scrollTo(0, 5)")
	shot, _ = page.shoot(P{"target": "#foot"})
	shot.fills(t, "1280x1000", blue)
	testkit.Equal(t, page.run("scrollY"), "5")

	page.run("foot.style.height = '400000px'")
	page.Fail("page.screenshot", P{"full_page": true, "path": filepath.Join(t.TempDir(), "vast.png")}, "too_large")
}

func TestScreenshotToAFile(t *testing.T) {
	t.Parallel()
	page := open(t, `<body style="margin:0;height:2500px;background:#00f">`)
	path := filepath.Join(t.TempDir(), "page.jpg")
	result := page.Call("page.screenshot", P{"full_page": true, "path": path})
	testkit.Equal(t, result.Has("image_base64"), false)
	written := func() picture {
		content, err := os.ReadFile(result.Str("file_path"))
		if err != nil {
			t.Fatal(err)
		}
		return decode(t, content)
	}
	testkit.Equal(t, written().format+" "+written().size(), "jpeg 1280x2500")
	page.Fail("page.screenshot", P{"path": path}, "file_exists")
	page.Call("page.screenshot", P{"path": path, "overwrite": true})
	testkit.Equal(t, written().size(), "1280x720")
	page.Fail("page.screenshot", P{"path": filepath.Join(testkit.Shared(t).StateDir, "page.png")}, "forbidden")
}

func TestScreenshotQuality(t *testing.T) {
	t.Parallel()
	page := open(t, `<h1>Some words to compress</h1><p hidden>Unseen</p>`)
	shot, rough := page.shoot(P{"quality": 0})
	testkit.Equal(t, shot.format, "jpeg")
	_, fine := page.shoot(P{"type": "jpeg", "quality": 100})
	testkit.Equal(t, len(rough.Str("image_base64")) < len(fine.Str("image_base64")), true)
	page.Fail("page.screenshot", P{"quality": 101}, "invalid_params")
	page.Fail("page.screenshot", P{"target": "h1", "full_page": true}, "invalid_params")
	page.Fail("page.screenshot", P{"target": "p"}, "not_actionable")
}

func TestScreenshotOfAnElementInFramesAndScrollers(t *testing.T) {
	t.Parallel()
	page := openSite(t, `<div id=list style="height:100px;overflow:auto"><div style="height:900px"></div><div id=row style="width:70px;height:30px;background:#00f"></div>
		<div id=long style="width:70px;height:500px;background:#f00"></div></div>
		<div style="height:3000px"></div><iframe src="OTHER/inner" style="border:7px solid;padding:5px"></iframe>`,
		map[string]any{"/inner": `<div style="height:1000px"></div><div id=swatch style="width:60px;height:40px;background:#0f0"></div><div style="height:1000px"></div>`})
	shot, _ := page.shoot(P{"target": "#swatch"})
	shot.fills(t, "60x40", green)
	shot, _ = page.shoot(P{"target": "#row"})
	shot.fills(t, "70x30", blue)
	shot, result := page.shoot(P{"target": "#long"})
	shot.fills(t, "70x100", red)
	testkit.Contains(t, result.JSON("notices"), "the part that shows")
	testkit.Equal(t, page.run("[scrollY, list.scrollTop]"), "[0,0]")

	page.show(`<html dir=rtl><body style="margin:0"><div style="width:3000px;height:50px"><div id=far style="float:left;width:50px;height:50px;background:#0f0"></div>
		<div id=near style="float:right;width:50px;height:50px;background:#00f"></div></div>`)
	shot, _ = page.shoot(P{"target": "#far"})
	shot.fills(t, "50x50", green)
	shot, _ = page.shoot(P{"target": "#near"})
	shot.fills(t, "50x50", blue)
}

func TestScreenshotKeepsTheDevice(t *testing.T) {
	t.Parallel()
	const device = `[devicePixelRatio, innerWidth, innerHeight, screen.width, screen.height, screen.orientation.type, navigator.maxTouchPoints, matchMedia("(pointer: coarse)").matches, matchMedia("(prefers-color-scheme: dark)").matches]`
	for name, c := range map[string]struct {
		options                 P
		viewport, whole, swatch string
		scale                   float64
	}{
		"plain": {P{"color_scheme": "dark"}, "1280x720", "1280x2000", "60x40", 1},
		"dense": {P{"device_scale_factor": 2}, "2000x1125", "1280x2000", "120x80", 1.5625},
		"phone": {P{"device_scale_factor": 3, "is_mobile": true, "has_touch": true, "viewport": P{"width": 400, "height": 600}}, "1200x1800", "400x2000", "180x120", 3},
	} {
		t.Run(name, func(t *testing.T) {
			client := testkit.Shared(t).Client(t)
			id := client.Call("puppeteer.create_context", P{"context_options": c.options}).Str("context_id")
			defer client.Call("puppeteer.close_context", P{"context_id": id})
			page := tab{Client: client.In(id), t: t, site: testkit.Site(t, map[string]string{})}
			page.show(`<meta name=viewport content="width=device-width"><body style="margin:0;height:2000px;background:#00f"><div id=swatch style="position:absolute;top:1500px;left:20px;width:60px;height:40px;background:#0f0"></div>`)
			before := page.run(device)
			shot, result := page.shoot(nil)
			shot.fills(t, c.viewport, blue)
			testkit.Equal(t, result.Float("scale"), c.scale)
			shot, _ = page.shoot(P{"full_page": true})
			shot.fills(t, c.whole, blue)
			testkit.Equal(t, shot.colour(50, 1520), green)
			shot, _ = page.shoot(P{"target": "#swatch"})
			shot.fills(t, c.swatch, green)
			testkit.Equal(t, page.run(device), before)
		})
	}
}

func TestAnnotationDrawsRefsAndLeavesThePageAlone(t *testing.T) {
	t.Parallel()
	const place = "all:unset;position:absolute;width:100px;height:40px;"
	page := openSite(t, `<button style="`+place+`left:100px;top:100px" aria-label=Save></button>
		<button style="`+place+`left:100px;top:300px" aria-label=Covered></button><div style="`+place+`left:100px;top:300px;background:#fff"></div>
		<button style="`+place+`top:3000px" aria-label=Below></button>
		<iframe src="OTHER/inner" style="position:absolute;left:500px;top:200px;border:0"></iframe>
		<script>changes = 0; onload = () => new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, attributes: true})</script>`,
		map[string]any{"/inner": `<button style="` + place + `left:50px;top:50px" aria-label=Framed></button><button style="` + place + `top:400px" aria-label=Clipped></button>`})
	shot, result := page.shoot(P{"annotate": true})
	testkit.Equal(t, result.Str("refs"), fmt.Sprintf("button \"Save\" %s\nbutton \"Framed\" %s", refOn(t, page.first, "Save"), refOn(t, page.first, "Framed")))
	for point, inked := range map[image.Point]bool{{190, 100}: true, {100, 93}: true, {640, 250}: true, {150, 120}: false, {190, 300}: false} {
		if got := shot.colour(point.X, point.Y); (got != white) != inked {
			t.Errorf("the colour at %v is %s", point, got)
		}
	}
	_, result = page.shoot(P{"annotate": true, "full_page": true, "type": "jpeg"})
	testkit.Contains(t, result.Str("refs"), "Below")
	shot, _ = page.shoot(nil)
	testkit.Equal(t, shot.colour(190, 100), white)
	testkit.Equal(t, page.run("changes"), "0")
}

func TestScreenshotOverMCP(t *testing.T) {
	t.Parallel()
	agent := open(t, tallPage).MCP()
	result := agent.Try("page_screenshot", P{"full_page": true})
	if len(result.Images) != 1 {
		t.Fatalf("got %d images with %s", len(result.Images), result.Text)
	}
	testkit.Equal(t, decode(t, result.Images[0].Data).size(), "128x2000")
	testkit.Contains(t, result.Text, "scale: 0.1")
}
