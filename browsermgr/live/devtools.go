package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
)

// devtools is the engine for Chromium. Our runtime lives in an isolated world,
// where the page can neither see it nor replace its built-ins.
type devtools struct {
	page      *Page
	topID     string
	contextID string
	worldName string

	mu sync.Mutex
	// remote holds the sessions of frames that live in processes of their own.
	remote map[playwright.Frame]remoteFrame
}

// world is the address of a Frame.
type world struct {
	session   playwright.CDPSession
	frameID   string
	contextID int
}

// newDevtools shares the isolated world that Playwright makes in every document, since a second costs a tenth of a
// navigation. Chromium knows worlds by name, so a name that is no longer Playwright's would only cost that time.
func newDevtools(page *Page) *devtools {
	return &devtools{page: page, worldName: "__playwright_utility_world_" + reflect.ValueOf(page.raw).Elem().FieldByName("guid").String()}
}

func (d *devtools) attach() error {
	session, err := d.page.session.raw.NewCDPSession(d.page.raw)
	if err != nil {
		return err
	}
	target, err := targetOf(session)
	if err != nil {
		return err
	}
	d.topID, d.contextID = target.TargetID, target.BrowserContextID
	d.page.main.setHandle(world{session: session, frameID: d.topID})
	session.On("event", guarded(d.page.session, d.onEvent))
	// A page with a dialog or a busy script answers late, but commands keep their order.
	go func() { _, _ = session.Send("Page.enable", nil) }()
	go func() {
		_, _ = session.Send("Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": pagejs.Preload, "worldName": d.worldName})
	}()
	go func() {
		_, _ = session.Send("Target.setDiscoverTargets", map[string]any{"discover": true, "filter": []any{map[string]any{"type": "shared_worker"}}})
	}()
	enabled := make(chan struct{})
	go func() {
		defer close(enabled)
		_, err := session.Send("DOMStorage.enable", nil)
		d.page.storage.missed.Store(OriginOf(d.page.State().URL) != "")
		d.page.storage.reporting.Store(err == nil)
	}()
	if d.page.opener == nil && OriginOf(d.page.State().URL) == "" {
		// Overtaken by the first navigation, it would miss that page's first writes.
		select {
		case <-enabled:
		case <-time.After(time.Second):
		}
	}
	return nil
}

// topSession is opened with the page, since one opened later could not stop an endless script. It is nil for a page that ended first.
func (d *devtools) topSession() playwright.CDPSession {
	at, _ := d.page.main.handle().(world)
	return at.session
}

// targetInfo names a page or a worker. The id of a page is also that of its top frame.
type targetInfo struct{ TargetID, BrowserContextID, URL string }

// targetOf is answered by the browser, however busy the page is.
func targetOf(session playwright.CDPSession) (targetInfo, error) {
	var reply struct{ TargetInfo targetInfo }
	result, err := session.Send("Target.getTargetInfo", nil)
	if err == nil {
		err = recode(result, &reply)
	}
	return reply.TargetInfo, err
}

// onEvent takes the signals that come before Playwright's own, in time for an action to wait on them.
func (d *devtools) onEvent(event map[string]any) {
	params, _ := event["params"].(map[string]any)
	if method, _ := event["method"].(string); strings.HasPrefix(method, "DOMStorage.") {
		d.page.onStorageEvent(method, params)
		return
	}
	if event["method"] == "Target.targetCreated" {
		var worker targetInfo
		if recode(params["targetInfo"], &worker) == nil && worker.BrowserContextID == d.contextID {
			d.page.session.cfg.Network.SharedWorker(worker.URL)
		}
		return
	}
	top := params["frameId"] == d.topID
	d.page.update(func(state *State) {
		switch event["method"] {
		case "Page.windowOpen":
			state.WindowsOpened++
		case "Page.frameRequestedNavigation":
			if params["disposition"] == "newTab" || params["disposition"] == "newWindow" {
				state.WindowsOpened++
			}
			state.Navigating = state.Navigating || top && params["disposition"] == "currentTab"
		case "Page.frameStartedNavigating":
			state.Navigating = state.Navigating || top
		case "Page.downloadWillBegin":
			state.DownloadSigns++
			state.Navigating = state.Navigating && !top
		case "Page.frameStoppedLoading", "Page.navigatedWithinDocument":
			state.Navigating = state.Navigating && !top
		case "Page.frameNavigated":
			if frame, _ := params["frame"].(map[string]any); frame["id"] == d.topID {
				state.Navigating, state.Parsed, state.Loaded = false, false, false
				d.page.main.navigated.Store(true)
			}
		case "Page.domContentEventFired":
			state.Parsed = true
		case "Page.loadEventFired":
			state.Parsed, state.Loaded = true, true
		}
		if top && event["method"] == "Page.frameStoppedLoading" {
			state.Parsed, state.Loaded = true, true
		}
	})
}

func recode(value, out any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, out)
}

func (d *devtools) send(ctx context.Context, session playwright.CDPSession, method string, params map[string]any, out any) error {
	result, err := d.request(ctx, session, method, params)
	if err != nil || out == nil {
		return err
	}
	if members, asTheyAre := out.(*map[string]any); asTheyAre {
		*members = result
		return nil
	}
	return recode(result, out)
}

func (d *devtools) request(ctx context.Context, session playwright.CDPSession, method string, params map[string]any) (map[string]any, error) {
	result, err := await(ctx, d.page, func() (any, error) {
		result, err := session.Send(method, params)
		if err != nil && session != d.topSession() && errors.Is(err, playwright.ErrTargetClosed) {
			return nil, errNoWorld
		}
		return result, err
	})
	if IsDriverError(err) && mentions(err, "Cannot find context", "context was destroyed", "navigated or closed", "No frame for given id",
		"Promise was collected", "Could not find object", "does not belong to the document", "default execution context", "Not attached to an active page") {
		return nil, errNoWorld
	}
	members, _ := result.(map[string]any)
	return members, err
}

// evaluate sends a command that runs a script, and returns the remote object that it gave.
func (d *devtools) evaluate(ctx context.Context, session playwright.CDPSession, method string, params map[string]any) (map[string]any, error) {
	reply, err := d.request(ctx, session, method, params)
	if err != nil {
		return nil, err
	}
	if details := reply["exceptionDetails"]; details != nil {
		var thrown struct {
			Text      string
			Exception struct{ Description string }
		}
		_ = recode(details, &thrown)
		return nil, &uncaughtError{thrown.Exception.Description + "\n" + thrown.Text}
	}
	object, _ := reply["result"].(map[string]any)
	return object, nil
}

func (d *devtools) ping(ctx context.Context) error {
	return d.page.Send(ctx, "Runtime.evaluate", map[string]any{"expression": "0"}, nil)
}

func (d *devtools) stopLoading(ctx context.Context) { d.page.command(ctx, "Page.stopLoading") }

func (d *devtools) run(ctx context.Context, frame *Frame, expression string, fresh bool) (string, error) {
	if fresh {
		if err := d.createWorld(ctx, frame); err != nil {
			return "", err
		}
	}
	at, _ := frame.handle().(world)
	object, err := d.evaluate(ctx, at.session, "Runtime.evaluate", map[string]any{
		"expression": expression, "contextId": at.contextID, "returnByValue": true, "awaitPromise": true,
	})
	value, _ := object["value"].(string)
	return value, err
}

func (d *devtools) createWorld(ctx context.Context, frame *Frame) error {
	if frame.owner != nil {
		if err := d.locate(ctx, frame); err != nil {
			return err
		}
	}
	at, _ := frame.handle().(world)
	var created struct{ ExecutionContextID int }
	if err := d.send(ctx, at.session, "Page.createIsolatedWorld", map[string]any{"frameId": at.frameID, "worldName": d.worldName}, &created); err != nil {
		return err
	}
	at.contextID = created.ExecutionContextID
	frame.setHandle(at)
	return nil
}

type describedNode struct {
	BackendNodeID   int
	FrameID         string
	ContentDocument *struct{}
}

// describe returns the browser's own names for an element, or for the document if the node has no ID.
func (d *devtools) describe(ctx context.Context, node Node) (world, describedNode, error) {
	at, _ := node.Frame.handle().(world)
	var reply struct{ Node describedNode }
	object, err := d.evaluate(ctx, at.session, "Runtime.evaluate", map[string]any{
		"expression": pagejs.Element(node.Document, node.ID), "contextId": at.contextID,
	})
	if err == nil && object["objectId"] == nil {
		err = errNoWorld
	}
	if err == nil {
		defer release(at.session, object["objectId"])
		err = d.send(ctx, at.session, "DOM.describeNode", map[string]any{"objectId": object["objectId"]}, &reply)
	}
	if errors.Is(err, errNoWorld) {
		err = StaleDocumentError()
	}
	return at, reply.Node, err
}

func release(session playwright.CDPSession, objectID any) {
	go func() { _, _ = session.Send("Runtime.releaseObject", map[string]any{"objectId": objectID}) }()
}

func (d *devtools) runInPage(ctx context.Context, node Node, function string, readonly bool) (string, error) {
	params := map[string]any{"returnByValue": true, "awaitPromise": !readonly, "throwOnSideEffect": readonly, "userGesture": !readonly}
	session, method := d.topSession(), "Runtime.evaluate"
	if node.ID == 0 && node.Frame.owner == nil {
		params["expression"] = fmt.Sprintf("(%s)()", function)
	} else {
		at, described, err := d.describe(ctx, node)
		if err != nil {
			return "", err
		}
		var resolved struct{ Object struct{ ObjectID string } }
		if err := d.send(ctx, at.session, "DOM.resolveNode", map[string]any{"backendNodeId": described.BackendNodeID}, &resolved); err != nil {
			return "", err
		}
		defer release(at.session, resolved.Object.ObjectID)
		session, method = at.session, "Runtime.callFunctionOn"
		params["functionDeclaration"], params["objectId"] = function, resolved.Object.ObjectID
		if node.ID != 0 {
			params["arguments"] = []any{map[string]any{"objectId": resolved.Object.ObjectID}}
		}
	}
	stops := d.page.stops.Load()
	object, err := d.evaluate(ctx, session, method, params)
	if IsDriverError(err) && (mentions(err, "Execution was terminated") || d.page.stops.Load() != stops) {
		return "", fault.New(fault.Cancelled, "the script was stopped").WithHint("Call again if the work is still wanted.")
	}
	value, _ := object["value"].(string)
	return value, err
}
