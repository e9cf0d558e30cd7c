package filling

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"browserd/internal/testkit"
)

func fixture(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return "<!doctype html><meta charset=utf-8>" + string(content)
}

func (p page) advance(t *testing.T, confirm bool, outcome string, evidence ...string) testkit.Result {
	t.Helper()
	result := p.Call("form.advance", P{"confirm_submit": confirm})
	if result.Str("outcome") != outcome {
		t.Fatalf("the outcome is not %s: %s", outcome, result)
	}
	testkit.Contains(t, result.JSON("evidence"), evidence...)
	return result
}

func labelsIn(list []testkit.Result) string {
	var labels []string
	for _, item := range list {
		labels = append(labels, item.Str("label"))
	}
	return strings.Join(labels, ", ")
}

func TestApplicationInAModal(t *testing.T) {
	t.Parallel()
	p := open(t, fixture(t, "modal.html"))
	form := p.Call("form.inspect", nil)
	testkit.Equal(t, labelsIn(form.List("fields")), "Name *, Email")
	testkit.Equal(t, labelsIn(form.List("pending_required")), "Name *, Email")
	testkit.Equal(t, form.Str("primary_action.name"), "Next")
	testkit.Equal(t, form.Int("progress.percent"), 25)
	p.advance(t, false, "invalid", "Name *: Enter your name")

	p.fill(t, P{"target": form.Str("fields.0.ref"), "value": "Ada"}, labelled("Email", "ada@example.com"))
	form = p.advance(t, false, "next_step", "50%").At("form")
	testkit.Equal(t, labelsIn(form.List("pending_required")), "May you work here?")
	p.fill(t, P{"target": form.Str("fields.0.ref"), "value": "Yes"})
	testkit.Equal(t, p.advance(t, false, "next_step").Bool("form.primary_action.final"), true)

	testkit.Contains(t, p.Fail("form.advance", nil, "confirm_required").Message, "Submit application")
	testkit.Equal(t, p.eval("sent"), "0")
	testkit.Equal(t, p.advance(t, true, "submitted").JSON("evidence"), `["Your application was sent to Acme."]`)
	testkit.Equal(t, p.eval("[sent, Object.values(answers)]"), "1,Ada,ada@example.com,y")
}

func TestInlineWizard(t *testing.T) {
	t.Parallel()
	p := page{testkit.Shared(t).Client(t)}
	site := testkit.Site(t, map[string]string{"/": fixture(t, "wizard.html"), "/done": "<h1>Thank you</h1><p>Your reference number is <b>V-17</b>."})
	p.Call("page.goto", P{"url": site.URL})
	testkit.Equal(t, p.Call("form.inspect", nil).JSON("progress"), `{"step":1,"total":2,"label":"Address"}`)
	p.advance(t, false, "invalid", "Street")
	p.fill(t, labelled("Street", "1 High Street"))
	testkit.Equal(t, p.advance(t, false, "next_step", "step 2 of 2").JSON("form.fields.0.options"), `["Small","Large"]`)
	p.advance(t, true, "invalid", "disabled", "Van")

	p.fill(t, labelled("Van", "Large"))
	p.Fail("form.advance", nil, "confirm_required") // It says Continue, but no step follows.
	p.advance(t, true, "invalid", "no large van")
	p.fill(t, labelled("Van", "Small"))
	p.advance(t, true, "submitted", "V-17")
}

func TestNoOutcomeIsClaimedWithoutEvidence(t *testing.T) {
	t.Parallel()
	p := open(t, `<p>Thank you for your order.</p><form onsubmit="event.preventDefault(); this.remove()"><input aria-label=Note><button id=send>Send</button></form>
		<div role=dialog id=other hidden><input aria-label=Why><button class=primary>Cancel</button><button>Close</button></div>`)
	p.advance(t, true, "unknown")
	p.eval("other.hidden = false")
	testkit.Equal(t, p.Call("form.inspect", nil).Has("primary_action"), false)
	p.Fail("form.advance", P{"confirm_submit": true}, "not_found")
}

func TestALongFormInAFrameIsPaged(t *testing.T) {
	t.Parallel()
	p := open(t, `<iframe srcdoc="<form>`+strings.Repeat("<label>Item <input></label>", 25)+`<button>Save</button></form>"></iframe>`)
	refs, pages := map[string]bool{}, 0
	for params := (P{"max_chars": 800}); ; {
		form := p.Call("form.inspect", params)
		for _, field := range form.List("fields") {
			testkit.Equal(t, refs[field.Str("ref")], false)
			refs[field.Str("ref")] = true
		}
		if pages++; !form.Bool("truncated") {
			break
		}
		params["cursor"] = form.Str("cursor")
	}
	testkit.Equal(t, len(refs), 25)
	testkit.Equal(t, pages > 1, true)
}

func TestAFormThatTheServerChecks(t *testing.T) {
	t.Parallel()
	const form = `<main><h1>Contact</h1>%s<form method=post><div><label>Email <input name=email></label>%s</div><input type=reset><input type=submit value="Get in touch"></form></main>`
	p := page{testkit.Shared(t).Client(t)}
	p.Call("page.goto", P{"url": testkit.Site(t, map[string]any{"/": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch email := r.PostFormValue("email"); {
		case r.Method == http.MethodGet:
			_, _ = fmt.Fprintf(w, form, "", "")
		case email == "crash":
			w.WriteHeader(http.StatusInternalServerError)
			_, _ = fmt.Fprintf(w, form, "<p>Thanks for writing.</p>", "")
		case strings.Contains(email, "@"):
			_, _ = fmt.Fprintf(w, form, "<p role=alert>Message sent.</p>", "")
		default:
			_, _ = fmt.Fprintf(w, form, "<div role=alert><h2>There is a problem</h2></div>", "<div class=invalid-feedback>Give an address</div>")
		}
	}}).URL})
	p.Fail("form.advance", nil, "confirm_required")
	p.advance(t, true, "invalid", "There is a problem", "Email: Give an address")
	p.fill(t, labelled("Email", "crash"))
	p.advance(t, true, "unknown", "HTTP 500")
	p.fill(t, labelled("Email", "ada@example.com"))
	p.advance(t, true, "submitted", "Message sent.")
}
