package scripting_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"browserd/internal/testkit"
)

const screenshot = "puppeteer.take_page_screenshot"

func shoot(client *testkit.Client, params P) (encoded []byte) {
	client.Call(screenshot, params).Decode("image_base64", &encoded)
	return encoded
}

func describeImage(encoded []byte) string {
	size, format, err := image.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s %dx%d", format, size.Width, size.Height)
}

func pixel(t *testing.T, encoded []byte, x, y int) string {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	r, g, b, a := picture.At(x, y).RGBA()
	return fmt.Sprintf("%02x%02x%02x%02x", r>>8, g>>8, b>>8, a>>8)
}

func TestScreenshotOptions(t *testing.T) {
	t.Parallel()
	client, _ := open(t, `<body style="margin:0;height:1000px"><h1 style="margin:0;padding:50px">Some text</h1>`)
	testkit.Equal(t, describeImage(shoot(client, nil)), "png 1280x1000")
	viewport := shoot(client, P{"full_page": false})
	testkit.Equal(t, describeImage(viewport), "png 1280x720")
	testkit.Equal(t, pixel(t, viewport, 1, 1), "ffffffff")
	testkit.Equal(t, pixel(t, shoot(client, P{"omit_background": true, "full_page": false}), 1, 1), "00000000")
	rough, fine := shoot(client, P{"type": "jpeg", "quality": 0}), shoot(client, P{"type": "JPEG", "quality": 100})
	testkit.Equal(t, describeImage(rough), "jpeg 1280x1000")
	testkit.Equal(t, len(rough) < len(fine), true)
	client.Fail(screenshot, P{"type": "jpeg", "quality": 101}, "invalid_params")
}

func TestScreenshotOfATallPage(t *testing.T) {
	t.Parallel()
	client := withOptions(t, P{"viewport": P{"width": 100, "height": 400}})
	visit(client, testkit.Site(t, map[string]string{"/": `<body style="margin:0"><div style="height:19990px"></div><div style="height:10px;background:red"></div>`}).URL)
	whole := shoot(client, nil)
	testkit.Equal(t, describeImage(whole), "png 100x20000")
	testkit.Equal(t, pixel(t, whole, 5, 19995), "ff0000ff")

	run(client, `document.body.style.height = '70000px'`)
	testkit.Contains(t, client.Fail(screenshot, P{"type": "jpeg"}, "too_large").Message, "70000")
	run(client, `document.body.style.height = '30000000px'`)
	testkit.Contains(t, client.Fail(screenshot, nil, "too_large").Hint, "full_page")
	testkit.Equal(t, describeImage(shoot(client, P{"full_page": false})), "png 100x400")
}

func TestScreenshotFiles(t *testing.T) {
	t.Parallel()
	workspace, outside := t.TempDir(), t.TempDir()
	service := testkit.Start(t, testkit.Dir(workspace), testkit.Config("file_mode", "strict"))
	client := service.Client(t)
	for range 2 {
		saved := client.Call(screenshot, P{"path": "shots/a.png"})
		testkit.Equal(t, saved.String(), fmt.Sprintf(`{"status":"success","file_path":%q}`, filepath.Join(workspace, "shots", "a.png")))
		content, _ := os.ReadFile(saved.Str("file_path"))
		testkit.Equal(t, describeImage(content), "png 1280x720")
	}
	notes := filepath.Join(workspace, "notes.txt")
	if err := errors.Join(os.WriteFile(notes, []byte("mine"), 0o600), os.Symlink(outside, filepath.Join(workspace, "link"))); err != nil {
		t.Fatal(err)
	}
	client.Fail(screenshot, P{"path": "notes.txt"}, "file_exists")
	for _, path := range []string{
		filepath.Join(outside, "a.png"), "../" + filepath.Base(outside) + "/a.png", "link/a.png", ".hidden/a.png", "config.json", filepath.Join(service.StateDir, "a.png"),
	} {
		testkit.Equal(t, client.Fail(screenshot, P{"path": path}, "forbidden").Code, -32004)
	}
	client.Fail("context.create", P{"options": P{"storage_state": filepath.Join(outside, "state.json")}}, "forbidden")
	kept, _ := os.ReadFile(notes)
	testkit.Equal(t, string(kept), "mine")
	strays, _ := os.ReadDir(outside)
	testkit.Equal(t, len(strays), 0)
}
