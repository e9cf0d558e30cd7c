package methods_test

import (
	"os"
	"strings"
	"testing"

	"browserd/methods"
	"browserd/methods/registry"
)

func TestReferencePageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../docs/methods.md")
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(page), "\r\n", "\n") != registry.New(registry.Options{}, methods.All(nil)...).Reference() {
		t.Fatal("docs/methods.md is stale; run make docs")
	}
}
