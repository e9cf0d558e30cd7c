package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/internal/text"
)

// errNoWorld says that the document which a script was meant for has gone.
var errNoWorld = errors.New("the document has gone")

// maxReinstalls bounds how often one call follows a page that keeps navigating.
const maxReinstalls = 8

// engine is how one kind of browser runs our scripts.
type engine interface {
	attach() error
	ping(ctx context.Context) error
	// stopLoading gives up the navigation that is under way, if the page lets it.
	stopLoading(ctx context.Context)
	// run evaluates an expression that gives a string, in the world that holds our runtime.
	// With fresh set it first finds that world anew. It may fail with errNoWorld.
	run(ctx context.Context, frame *Frame, expression string, fresh bool) (string, error)
	// runInPage calls a function in the page's own world, with node, if it has an ID, as its argument.
	runInPage(ctx context.Context, node Node, function string, readonly bool) (string, error)
	// setFiles puts files of this host into a file input.
	setFiles(ctx context.Context, node Node, paths []string) error
	// locate points child at the frame inside the iframe element that owns it.
	locate(ctx context.Context, child *Frame) error
}

// Frame is the top frame of a page, or the inside of an iframe element.
type Frame struct {
	page *Page
	// owner is the iframe element. The top frame has none.
	owner *Node
	// navigated is set when the frame is known to have a new document, which saves asking the old one.
	navigated atomic.Bool

	mu sync.Mutex
	// document is the token of the runtime that was last seen in the frame.
	document string
	children map[int]*Frame
	// engineHandle is whatever the engine uses to address the frame.
	engineHandle any
}

// Node is an element of one document. Its ID comes from the page runtime.
type Node struct {
	Frame    *Frame
	Document string
	ID       int
}

// Page returns the page that the frame is in.
func (f *Frame) Page() *Page { return f.page }

// Owner returns the iframe element, or nil for the top frame.
func (f *Frame) Owner() *Node { return f.owner }

// Document returns a token that identifies the frame's document as of the last call.
func (f *Frame) Document() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.document
}

func (f *Frame) handle() any {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.engineHandle
}

func (f *Frame) setHandle(handle any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.engineHandle = handle
}

// Call runs a command of the page runtime in the frame's present document, and
// decodes its result into out, which may be nil.
func (f *Frame) Call(ctx context.Context, command string, args, out any) error {
	_, err := f.Query(ctx, command, args, out)
	return err
}

// Query is Call for a command that returns element ids. It returns the document
// that they belong to, as a Node without an ID.
func (f *Frame) Query(ctx context.Context, command string, args, out any) (Node, error) {
	document, setup := f.Document(), pagejs.NoSetup
	if f.navigated.Swap(false) || document == "" {
		document, setup = "", pagejs.FromPreload
	}
	for range maxReinstalls {
		reply, err := f.invoke(ctx, document, setup, command, 0, args, out)
		if !errors.Is(err, errNoWorld) {
			return Node{Frame: f, Document: reply}, err
		}
		document, setup = "", min(setup+1, pagejs.FromSource)
	}
	if f.owner != nil {
		return Node{}, StaleDocumentError()
	}
	return Node{}, fault.New(fault.NavigationFailed, "the page keeps navigating and cannot be read").
		WithHint("Wait for it with page.wait, or go elsewhere.")
}

// Ref returns the name by which callers know the element, such as @e12.
func (n Node) Ref() string { return n.Frame.page.session.host.Ref(n) }

// With returns another element of the node's document.
func (n Node) With(id int) Node { return Node{n.Frame, n.Document, id} }

// Call runs a command of the page runtime on the element. It fails with stale_ref if the element
// or its document has gone.
func (n Node) Call(ctx context.Context, command string, args, out any) error {
	_, err := n.Frame.invoke(ctx, n.Document, pagejs.NoSetup, command, n.ID, args, out)
	if errors.Is(err, errNoWorld) {
		return StaleDocumentError()
	}
	return err
}

// StaleDocumentError is the error for an element whose document has gone.
func StaleDocumentError() error {
	return fault.New(fault.StaleRef, "the element is gone: its page or frame has navigated").
		WithHint("Take a new snapshot and use a ref from it.")
}

// invoke returns the token of the document that answered.
func (f *Frame) invoke(ctx context.Context, document string, setup pagejs.Setup, command string, id int, args, out any) (string, error) {
	install := setup != pagejs.NoSetup
	request, err := text.JSON(map[string]any{"document": document, "command": command, "id": id, "args": args})
	if err != nil {
		return "", err
	}
	encoded, err := f.page.engine.run(ctx, f, pagejs.Invocation(request, setup, f.page.session.initial.ScriptsEnabled()), install)
	if err != nil {
		return "", err
	}
	if encoded == "" {
		return "", errNoWorld
	}
	reply := struct {
		Document string
		Value    any
		Error    *struct {
			Kind          fault.Kind
			Message, Hint string
			Evidence      map[string]any
		}
	}{Value: out}
	if out == nil {
		reply.Value = new(json.RawMessage)
	}
	if err := json.Unmarshal([]byte(encoded), &reply); err != nil {
		return "", fmt.Errorf("reply to page command %s: %w", command, err)
	}
	if install {
		f.setDocument(reply.Document)
	}
	switch failure := reply.Error; {
	case failure == nil:
		return reply.Document, nil
	case failure.Kind == "":
		return "", fmt.Errorf("page command %s: %s", command, failure.Message)
	default:
		known := fault.New(failure.Kind, "%s", failure.Message).WithHint("%s", failure.Hint)
		known.Evidence = failure.Evidence
		return "", known
	}
}

// setDocument records the frame's document, and drops what belonged to the previous one.
func (f *Frame) setDocument(document string) {
	f.mu.Lock()
	old := f.document
	if old != document {
		f.document, f.children = document, nil
	}
	f.mu.Unlock()
	if old != document && old != "" {
		f.page.session.host.DocumentReplaced(old)
	}
}

// Within reports whether the node is in that document or in a frame inside it.
func (n Node) Within(document string) bool {
	return n.Document == document || n.Frame.owner != nil && n.Frame.owner.Within(document)
}

// maxChildFrames bounds the frames remembered for one document.
const maxChildFrames = 500

// Inside returns the frame within an iframe element.
func (n Node) Inside() *Frame {
	parent := n.Frame
	parent.mu.Lock()
	defer parent.mu.Unlock()
	if child := parent.children[n.ID]; child != nil && *child.owner == n {
		return child
	}
	if parent.children == nil || len(parent.children) >= maxChildFrames {
		parent.children = map[int]*Frame{}
	}
	parent.children[n.ID] = &Frame{page: parent.page, owner: &n}
	return parent.children[n.ID]
}
