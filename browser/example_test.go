package browser_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"browserd/browser"
)

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><button onclick="this.textContent = 'Saved'">Save</button>`)
	}))
	defer site.Close()

	manager, err := browser.Start(browser.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	defer func() { _ = manager.Close() }()
	ctx := context.Background()

	var page struct{ Snapshot string }
	err = manager.Call(ctx, "page.goto", browser.Params{"url": site.URL}, &page)
	fmt.Println(page.Snapshot, err)

	var click struct{ Changes struct{ Diff string } }
	err = manager.Call(ctx, "element.click", browser.Params{"target": "@e1"}, &click)
	fmt.Println(click.Changes.Diff, err)

	if failure, ok := errors.AsType[*browser.Error](manager.Call(ctx, "element.click", browser.Params{"target": "@e9"}, nil)); ok {
		fmt.Println(failure.Kind)
	}
	// Output:
	// button "Save" @e1 <nil>
	// ~ button "Saved" @e1 <nil>
	// not_found
}
