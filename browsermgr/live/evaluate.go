package live

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
)

// Script is a caller's script: an expression, a function, statements, or a function body with return.
type Script struct {
	Source string
	// Args is passed to a function, after the element if there is one.
	Args json.RawMessage
	// ReadOnly makes the engine refuse anything that could have a side effect.
	ReadOnly bool
}

// uncaughtError is an exception that a script of ours did not catch.
type uncaughtError struct{ description string }

func (e *uncaughtError) Error() string { return e.description }

// Evaluate runs a script in the page's own world and returns its value as JSON.
// at is an element, or a frame when it has no ID.
func (at Node) Evaluate(ctx context.Context, script Script) (json.RawMessage, error) {
	engine := at.Frame.page.engine
	var err error
	if at.Document == "" && at.Frame.owner != nil {
		if at, _, err = pagejs.Query(ctx, at.Frame, pagejs.Info, nil); err != nil {
			return nil, err
		}
	}
	var reply string
	if script.ReadOnly {
		for i, form := range pagejs.ReadOnlyForms(script.Source, script.Args) {
			reply, err = engine.runInPage(ctx, at, form.Function(), true)
			if isRefused(err) { // It has done nothing, so it may run again.
				if pure, ok := form.WithPureReads(); ok {
					reply, err = engine.runInPage(ctx, at, pure.Function(), true)
				}
			}
			if asBody := i > 0; asBody && err == nil && !strings.Contains(script.Source, "return") {
				return nil, scriptError("with readonly, statements give their value by return")
			}
			if thrown, ok := errors.AsType[*uncaughtError](err); !ok || !strings.HasPrefix(thrown.description, "SyntaxError") {
				break
			}
		}
	} else {
		timeout := time.Hour
		if deadline, ok := ctx.Deadline(); ok {
			timeout = time.Until(deadline) + time.Second
		}
		reply, err = engine.runInPage(ctx, at, pagejs.Evaluation(script.Source, script.Args, timeout), false)
	}
	if err != nil {
		return nil, scriptFailure(err)
	}
	if value, ok := strings.CutPrefix(reply, pagejs.ValueMark); ok && json.Valid([]byte(value)) {
		return json.RawMessage(value), nil
	}
	return nil, scriptError(strings.TrimPrefix(reply, pagejs.ErrorMark))
}

// isRefused reports whether the check for side effects stopped a script.
func isRefused(err error) bool {
	thrown, ok := errors.AsType[*uncaughtError](err)
	return ok && strings.Contains(thrown.description, "Possible side-effect")
}

func scriptError(description string) error {
	return fault.New(fault.ScriptError, "the script failed: %s", description).
		WithHint("A script is an expression, a function, or a function body with return, and its value must fit JSON.")
}

func scriptFailure(err error) error {
	_, uncaught := errors.AsType[*uncaughtError](err)
	switch {
	case isRefused(err):
		return fault.New(fault.ScriptError, "the script may have a side effect, which readonly refuses").
			WithHint("Leave readonly out, or only read. The browser also refuses some reads, " +
				"such as new URL, document.evaluate, and closest within a function of the page.")
	case uncaught, IsDriverError(err):
		return scriptError(DriverMessage(err))
	case errors.Is(err, errNoWorld):
		return fault.New(fault.ScriptError, "the page navigated before the script had finished").
			WithHint("Navigate in one call and read in the next.")
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Timeout, "the script had not finished at the time-out").
			WithHint("Raise timeout, or check that it ends and that its promise settles.")
	}
	return err
}
