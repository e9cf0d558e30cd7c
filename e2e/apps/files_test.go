//go:build apps

package apps

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func TestDokuWikiUploadThroughItsPopUp(t *testing.T) {
	t.Parallel()
	var picture bytes.Buffer
	testkit.Equal(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))), nil)
	id := testkit.Parse(t, testkit.Shared(t).Client(t).HTTP(http.MethodPost, "/files?name=logo.png", picture.String()).Body).Str("file_id")

	wiki, a := dokuWiki(t), newAgent(t)
	a.call("page_goto", P{"url": wiki.URL + "?id=rota&do=login"})
	a.logInToWiki(password)
	a.click(`link "Create this page`)
	testkit.Contains(t, a.click(`button "Add Images`), "mediamanager.php")
	a.call("tab_switch", P{"tab": "t2"})
	testkit.Contains(t, a.call("element_upload", P{"target": "Select files", "by": "text", "file_ids": []string{id}}), "logo.png")
	a.call("element_click", P{"target": "button", "name": "Upload", "expect": P{"target": ".qq-upload-success"}})
	testkit.Equal(t, read(t, filepath.Join(wiki.Data, "media", "logo.png")), picture.String())
}

func TestAdminerExportIsReadBack(t *testing.T) {
	t.Parallel()
	admin, a := adminer(t), newAgent(t)
	a.logInToAdminer(admin)
	a.click(`link "select"`)
	a.call("element_click", P{"target": "a[href='#fieldset-export']"})
	a.call("form_fill", P{"fields": []P{{"target": "[name=output]", "value": "save"}, {"target": "[name=format]", "value": "CSV,"}}})
	testkit.Contains(t, a.call("element_click", P{"target": "button", "name": "Export"}), "customers.csv")

	csv := a.call("file_read", P{"file_id": regexp.MustCompile(`file_[a-z2-7]{16}`).FindString(a.seen)})
	testkit.Contains(t, csv, "Pays late")
	testkit.Equal(t, strings.Count(csv, "Customer "), 50)
}
