package live

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
)

// HeldFile is a file as a page sees it.
type HeldFile struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	Type string `json:"type,omitempty"`
}

// Receipt lists the files that an input was given, and those it holds after the page's handlers ran.
type Receipt struct{ Given, Held []HeldFile }

// SetFiles puts files of this host into a file input.
func (n Node) SetFiles(ctx context.Context, paths []string) error {
	return n.Frame.page.engine.setFiles(ctx, n, paths)
}

func (e *portable) setFiles(ctx context.Context, node Node, paths []string) error {
	return e.withElement(ctx, node, func(input playwright.ElementHandle) error {
		//nolint:staticcheck // A ref is a node, for which there is no locator.
		return input.SetInputFiles(paths, playwright.ElementHandleSetInputFilesOptions{Timeout: driverTimeout(ctx)})
	})
}

// Chooser is a file chooser that a page has opened.
type Chooser struct {
	page *Page
	raw  playwright.FileChooser
}

// CatchChooser runs open, and returns the chooser that the page opens within timeout of its end, or nil.
func (p *Page) CatchChooser(ctx context.Context, timeout time.Duration, open func() error) (*Chooser, error) {
	caught := make(chan playwright.FileChooser, 1)
	catch := func(chooser playwright.FileChooser) {
		select {
		case caught <- chooser:
		default:
		}
	}
	p.raw.OnFileChooser(catch)
	defer p.raw.RemoveListener("filechooser", catch)
	// playwright-go does not wait until the page intercepts choosers. A script through the driver does.
	if err := p.do(ctx, func(page playwright.Page) error { _, err := page.Evaluate("0"); return err }); err != nil && !IsDriverError(err) {
		return nil, err
	}
	if err := open(); err != nil {
		return nil, err
	}
	select {
	case chooser := <-caught:
		return &Chooser{p, chooser}, nil
	case <-time.After(timeout):
		return nil, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Choose answers the chooser. The receipt is nil if the page answered that by leaving.
func (c *Chooser) Choose(ctx context.Context, paths []string) (*Receipt, error) {
	if len(paths) > 1 && !c.raw.IsMultiple() {
		return nil, fault.New(fault.ValueRejected, "the chooser takes one file, and %d were given", len(paths)).
			WithHint("Upload them one at a time.")
	}
	return await(ctx, c.page, func() (*Receipt, error) {
		input := c.raw.Element()
		defer func() { _ = input.Dispose() }()
		receipt, err := input.EvaluateHandle(pagejs.Receipt)
		if err == nil {
			defer func() { _ = receipt.Dispose() }()
			err = c.raw.SetFiles(paths, playwright.FileChooserSetFilesOptions{Timeout: driverTimeout(ctx)})
		}
		if IsDriverError(err) {
			return nil, fault.New(fault.ValueRejected, "the chooser did not take the files: %s", DriverMessage(err)).
				WithHint("Take a snapshot to see what the page asks for.")
		}
		if err != nil {
			return nil, err
		}
		value, _ := receipt.Evaluate("(read) => read()") // A page that has left cannot be asked.
		encoded, answered := value.(string)
		if !answered {
			return nil, nil
		}
		var read Receipt
		return &read, json.Unmarshal([]byte(encoded), &read)
	})
}

// DropFiles drops the files of the input with that id attribute on the element. It returns them
// if the page accepted them.
func (n Node) DropFiles(ctx context.Context, carrier string) (taken []HeldFile, err error) {
	args, _ := json.Marshal(carrier)
	value, err := n.Evaluate(ctx, Script{Source: pagejs.Drop, Args: args})
	if err != nil {
		return nil, err
	}
	return taken, json.Unmarshal(value, &taken)
}
