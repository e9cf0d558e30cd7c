//go:build apps

package apps

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/mxschmitt/playwright-go"

	"browserd/internal/testkit"
	"browserd/internal/testkit/bare"
)

// Our snapshot is meant to differ from Playwright's in these ways on every page:
//   - It leaves out what has no size or lies off the page, such as a link to skip to the content.
//   - It finds a name for a control that has none, and lists clickable elements that have no role.
//   - It puts a select's options and a row's cells on one line, and clips a long name.
//
// Any other difference must be explained here, and must occur.
var differences = []difference{
	{"wiki page", `lacks heading "Table of Contents"`, "It folds the contents when clicked, so it is listed as clickable."},
	{"wiki media", `lacks button "Choose File"`, "Playwright has this name for any file input without a label."},
	{"wiki media", `adds button "Select files…"`, "That input is transparent, and this text is what a person sees in its place."},
	{"wiki media", `lacks treeitem "− [root]"`, "The sign is the picture on the arrow that opens the branch."},
	{"wiki media", `adds treeitem "[root]"`, "A tree's item is named by its own text, so that a path can name it."},
	{"widgets", `lacks combobox "Choose one"`, "select2 names its widget after the current choice."},
	{"widgets", `adds combobox "Country"`, "We take the label of the select that the widget stands in for."},
	{"widgets", `lacks textbox "Choose one"`, "It only displays the choice, which is the combobox's value, and takes no text."},
	{"widgets", `adds textbox "Notes"`, "Quill's editor has no role, but takes text."},
}

type difference struct{ scenePrefix, finding, why string }

// readings are parts of scenes that are easy to get wrong, without refs and indentation.
var readings = map[string][]string{
	"wiki page":        {"\"1. Collect the badge.\"\n", "row \"Borealis | 2 | \"\nrow \"Cellar, in two parts | < | Alan\"\n"},
	"wiki editor":      {"textbox \"wikitext\"\n"},
	"wiki users":       {"row\nbutton \"Search\"\ntextbox \"User\"\ntextbox \"Real Name\"\n", "link \"ada\"\nbutton \"Delete Selected\"\n"},
	"wiki media":       {"drag and drop.\"\nbutton \"Select files…\" type=file\nbutton \"Upload\"\n"},
	"adminer login":    {"textbox \"Username\"\ntextbox \"Password\" type=password\n", "form\ncombobox \"Language:\" value=\"English\" ("},
	"adminer row":      {`textbox "city" value="Kyoto"`},
	"adminer columns":  {"button \"x\"\nrow \"name | text | "},
	"widgets":          {"value=\"Old notes\"\ncombobox \"Plan\" placeholder=\"Choose a plan\" readonly\ncheckbox "},
	"widgets calendar": {"\"31\"\nclickable \"January 1, 2030\"\n", "clickable \"January 15, 2030\" selected\n"},
	"python index":     {"link \"Global Module Index\"\n\"quick access to all modules\"\n"},
}

var refsAndIndents = regexp.MustCompile(`(?m)^ +| @e\d+`)

// mostBytes is the largest that a compact snapshot may be, as a share of Playwright's AI snapshot.
const mostBytes = 0.6

func TestSnapshotsAgreeWithPlaywright(t *testing.T) {
	t.Parallel()
	client := testkit.Shared(t).Client(t)
	page, err := bare.Browser(t).NewPage()
	if err != nil {
		t.Fatal(err)
	}
	occurred := map[difference]bool{}
	for _, scene := range scenes(t) {
		scene.visit(t, client, page)
		whole := client.Call("page.snapshot", P{"max_chars": 1_000_000})
		testkit.Equal(t, whole.Bool("truncated"), false)
		ours := whole.Str("snapshot")
		testkit.Contains(t, refsAndIndents.ReplaceAllString(ours, ""), readings[scene.name]...)
		theirs, err := page.AriaSnapshot(playwright.PageAriaSnapshotOptions{Boxes: playwright.Bool(true), Timeout: playwright.Float(120_000)})
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range slices.Concat(compare(ourNodes(ours), theirNodes(theirs)), missingText(t, page, ours)) {
			i := slices.IndexFunc(differences, func(d difference) bool { return strings.HasPrefix(scene.name, d.scenePrefix) && d.finding == finding })
			if i < 0 {
				t.Errorf("%s: our snapshot %s", scene.name, finding)
				continue
			}
			occurred[differences[i]] = true
		}
		if scene.name == "wiki page" { // The checks themselves must notice an omission.
			damaged := strings.NewReplacer(`link "Grace"`, "", "Mornings are best.", "").Replace(ours)
			testkit.Contains(t, strings.Join(slices.Concat(compare(ourNodes(damaged), theirNodes(theirs)), missingText(t, page, damaged)), "\n"),
				`lacks link "Grace"`, `lacks the text "Mornings are best."`)
		}
		share := float64(len(ours)) / float64(len(bare.AISnapshot(t, page)))
		t.Logf("%-17s %4d controls and headings %7d bytes, %.2f of Playwright's", scene.name, len(ourNodes(ours)), len(ours), share)
		if share > mostBytes {
			t.Errorf("%s: our snapshot is %.2f of Playwright's bytes, want at most %.1f", scene.name, share, mostBytes)
		}
	}
	for _, d := range differences {
		if !occurred[d] {
			t.Errorf("%s: a difference is explained that does not occur: %s", d.scenePrefix, d.finding)
		}
	}
}

// visit brings both browsers to the scene.
func (s scene) visit(t *testing.T, client *testkit.Client, page playwright.Page) {
	t.Helper()
	run := func(script string) {
		if script == "" {
			return
		}
		client.Call("page.evaluate", P{"script": script})
		if _, err := page.Evaluate(script); err != nil {
			t.Fatal(err)
		}
	}
	run(s.before)
	client.Call("page.goto", P{"url": s.url, "wait_until": "load"})
	if _, err := page.Goto(s.url); err != nil {
		t.Fatal(err)
	}
	run(s.after)
}

// node is a control or a heading in either snapshot.
type node struct {
	role, name string
	// unseen is set for one of Playwright's that has no size or lies off the page.
	unseen bool
}

func (n node) String() string { return n.role + " " + strconv.Quote(n.name) }

const roleAndName = `(heading|button|link|checkbox|radio|switch|textbox|searchbox|combobox|listbox|option|slider|spinbutton|tab|menuitem|treeitem)\b(?: ("(?:[^"\\]|\\.)*"))?`

var (
	ourLine   = regexp.MustCompile(`(?m)^ *` + roleAndName)
	theirLine = regexp.MustCompile(`(?m)^ *- ('?)` + roleAndName + `.*?\[box=(-?\d+),(-?\d+),(\d+),(\d+)\]`)
)

func unquote(quoted string) (name string) {
	_ = json.Unmarshal([]byte(quoted), &name) // A node without a name leaves it empty.
	return name
}

func ourNodes(snapshot string) (nodes []node) {
	for _, match := range ourLine.FindAllStringSubmatch(snapshot, -1) {
		nodes = append(nodes, node{role: match[1], name: unquote(match[2])})
	}
	return nodes
}

func theirNodes(snapshot string) (nodes []node) {
	for _, match := range theirLine.FindAllStringSubmatch(snapshot, -1) {
		name := unquote(match[3])
		if match[1] != "" {
			name = strings.ReplaceAll(name, "''", "'")
		}
		var box [4]int
		for i := range box {
			box[i], _ = strconv.Atoi(match[4+i])
		}
		unseen := box[2] <= 1 || box[3] <= 1 || box[0]+box[2] <= 0 || box[1]+box[3] <= 0
		nodes = append(nodes, node{match[2], name, unseen})
	}
	return nodes
}

// compare pairs the nodes off, and describes those that are left.
func compare(ours, theirs []node) (findings []string) {
	sameName := func(our, their node) bool {
		start, clipped := strings.CutSuffix(our.name, "…")
		return our.name == their.name || clipped && strings.HasPrefix(their.name, start)
	}
	unnamed := func(_, their node) bool { return their.name == "" }
	for _, unseen := range []bool{false, true} {
		for _, fits := range []func(our, their node) bool{sameName, unnamed} {
			ours = slices.DeleteFunc(ours, func(our node) bool {
				i := slices.IndexFunc(theirs, func(their node) bool { return their.unseen == unseen && our.role == their.role && fits(our, their) })
				if i >= 0 {
					theirs = slices.Delete(theirs, i, i+1)
				}
				return i >= 0
			})
		}
	}
	for _, our := range ours {
		findings = append(findings, "adds "+our.String())
	}
	for _, their := range theirs {
		if !their.unseen {
			findings = append(findings, "lacks "+their.String())
		}
	}
	return findings
}

// missingText describes each text on the page that the snapshot lacks. Spacing,
// quoting and separators that stand by themselves do not count.
func missingText(t *testing.T, page playwright.Page, snapshot string) (findings []string) {
	t.Helper()
	encoded, err := page.Evaluate(read(t, "testdata/visible-text.js"))
	if err != nil {
		t.Fatal(err)
	}
	essence := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || r == '"' || r == '\\' {
				return -1
			}
			return r
		}, text)
	}
	shown := essence(snapshot)
	texts := testkit.Parse(t, encoded.(string)).Strings("")
	if len(texts) == 0 {
		t.Error("the page has no visible text")
	}
	for _, text := range texts {
		// Adminer says how long its query took, which differs between the browsers.
		if strings.Trim(essence(text), "|,.·•»›()/:;–—-") != "" && !queryTime.MatchString(text) && !strings.Contains(shown, essence(text)) {
			findings = append(findings, "lacks the text "+strconv.Quote(strings.TrimSpace(text)))
		}
	}
	return findings
}

var queryTime = regexp.MustCompile(`^\(\d+\.\d+ s\)$`)
