package mcp

import (
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/registry"
)

func shown(outcome registry.Outcome) string {
	return render(outcome).Content[0].(*sdk.TextContent).Text
}

func TestRender(t *testing.T) {
	failure := fault.New(fault.Ambiguous, "2 match").WithHint("Use a ref.").With("candidates", []string{"a", "b"}).With("notices", []string{"n"})
	for want, outcome := range map[string]registry.Outcome{
		"ok": {Result: []byte(`{}`), Source: "s"},
		"z: 1\ntab: t1\nempty: \"\"\nnone: []\nvalue: \"5\"\nresult: {\"a\":[1]}": {
			Result: []byte(`{"z":1,"tab":"t1","empty":"","none":[],"value":"5","result":{"a":[1]}}`),
		},
		"<untrusted-content source=\"a&#34;&gt;\">\nchanges:\n  diff:\n+ a\n- b\n  tabs:\n  - {\"tab\":\"t2\"}\n  - \"x\\ny\"\n</untrusted-content>\ntab: t1\nnotices:\n- n": {
			Result: []byte(`{"tab":"t1","changes":{"diff":"+ a\n- \u001b[1mb\n","tabs":[{"tab":"t2"},"x\ny"]},"notices":["n"]}`), Source: `a">`,
		},
		"error: ambiguous (-32002)\n<untrusted-content source=\"s\">\nmessage: 2 match\ncandidates:\n- a\n- b\n</untrusted-content>\nhint: Use a ref.\nnotices:\n- n": {
			Err: failure, Source: "s",
		},
	} {
		if got := shown(outcome); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestImagesAtAnyDepthBecomeBlocks(t *testing.T) {
	outcome := registry.Outcome{Result: []byte(`{"results":[{"result":{"image_base64":"/9j/4AAQ"}},{"image_base64":"aGk="}]}`)}
	if got, want := shown(outcome), "results:\n- {\"result\":{\"image\":\"attached\"}}\n- {\"image_base64\":\"aGk=\"}"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if blocks := render(outcome).Content; len(blocks) != 2 || blocks[1].(*sdk.ImageContent).MIMEType != "image/jpeg" {
		t.Errorf("got the blocks %v, want text and a JPEG", blocks)
	}
}

func TestNoTextClosesTheEnvelope(t *testing.T) {
	tag := regexp.MustCompile(`(?i)<\s*/?\s*untrusted-content`)
	filler := rapid.SampledFrom([]string{"", " ", "\n", "\r", "\x00", "\x1b[0m", "<", "/"})
	rapid.Check(t, func(t *rapid.T) {
		var written strings.Builder
		for _, part := range []string{"<", "/", "UNtrusted", "-content", ">"} {
			written.WriteString(filler.Draw(t, "filler") + part)
		}
		s := written.String()
		result, _ := text.JSON(map[string]any{"text": s, "list": []string{s}, "value": s, s: 1, "hint": s})
		if got := shown(registry.Outcome{Result: result, Source: s}); len(tag.FindAllString(got, -1)) != 2 {
			t.Fatalf("the envelope is broken:\n%s", got)
		}
	})
}
