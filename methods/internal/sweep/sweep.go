// Package sweep goes through all rows and columns of a list, which may draw only some at a time,
// load them late or grow at its end. The page's side is runtime/sweep.js.
package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"browserd/browsermgr"
	"browserd/browsermgr/capture"
	"browserd/browsermgr/pagejs"
	"browserd/methods/internal/scope"
)

const (
	// ExtraTime is added to the time-out of a call that sweeps and gives none.
	ExtraTime = 150 * time.Second
	// A request may delay rows that are drawn by rowTimeout, and the end of the list by endTimeout.
	rowTimeout = 3 * time.Second
	endTimeout = 10 * time.Second
	// maxRereads keeps a page that polls from holding the sweep up.
	maxRereads = 2
	// closeTimeout fits in the time that a cancelled call has to answer.
	closeTimeout = 120 * time.Millisecond
)

// WithReserve returns a context that ends early enough for a call to still give what it has.
func WithReserve(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, 2*time.Second)))
}

// Sweep is one pass through a list. It must be closed.
type Sweep struct {
	// Count is how many rows Next has given, and Total how many the list says it has, or 0.
	Count, Total int
	// Problem says, in a sentence, why the rows that were given may not be all or right.
	Problem string
	// Undrawn is set if the problem is only that the list was not to be scrolled.
	Undrawn bool

	scope    *scope.Scope
	document browsermgr.Node
	scroll   bool
	// since is the last request that began before the present step.
	since int
}

// Begin starts at a list or, with fields, at the first record.
func Begin(ctx context.Context, s *scope.Scope, start browsermgr.Node, args pagejs.SweepArgs) (*Sweep, error) {
	w := &Sweep{scope: s, document: start.With(0), scroll: args.Scroll, since: s.Context.Network.Last()}
	return w, pagejs.BeginSweep.Run(ctx, start, args)
}

// Next returns the next stretch of rows, which has none at the end.
func (w *Sweep) Next(ctx context.Context) (pagejs.SweepStep, error) {
	began := w.since
	step, err := pagejs.StepSweep.Call(ctx, w.document, pagejs.StepArgs{Accept: true})
	// What the page shows while a request is under way may only stand in for the rows.
	for rereads := 0; err == nil && w.scroll && rereads < maxRereads; rereads++ {
		timeout := rowTimeout
		if len(step.Rows) == 0 {
			timeout = endTimeout
		}
		if !w.awaitRequests(ctx, timeout) {
			break
		}
		step, err = pagejs.StepSweep.Call(ctx, w.document, pagejs.StepArgs{})
	}
	if err != nil {
		return step, err
	}
	w.Count, w.Total = w.Count+len(step.Rows), step.Total
	w.judge(step, began)
	return step, nil
}

func (w *Sweep) judge(step pagejs.SweepStep, since int) {
	if step.Clipped {
		w.scope.Call.Notice(`A value of over 32,000 characters was cut, and ends in "…". page.read gives all of it.`)
	}
	if step.Blank {
		w.scope.Call.Notice("Some rows stayed blank while they were waited for, and are given so.")
	}
	switch {
	case w.Problem != "":
	case step.Undrawn:
		w.Undrawn = true
		w.Problem = "The list draws only a part of its rows or columns at a time. Pass scroll to go through it, or next if it has pages."
	case step.Lost:
		w.Problem = fmt.Sprintf("The list did not draw what follows row %d. It may have changed meanwhile; call again.", w.Count)
	case step.Unloaded:
		w.Problem = "Some rows still looked as if they were loading after they were waited for."
	case step.LacksCells:
		w.Problem = "Some rows were not drawn in all their columns."
	case len(step.Rows) == 0 && w.scroll:
		w.Problem = RequestProblem(w.scope, since)
	}
}

// Shortfall says, in a sentence, that the list has ended with fewer rows than it states. It is ""
// if it has not.
func (w *Sweep) Shortfall() string {
	if w.Count >= w.Total {
		return ""
	}
	return fmt.Sprintf("The list says it has %d rows, but showed only %d. If it has pages, give page.extract next.", w.Total, w.Count)
}

// requests returns the tab's requests for data or documents after a mark.
func requests(s *scope.Scope, since int) []capture.Exchange {
	return slices.DeleteFunc(s.Context.Network.Since(since), func(exchange capture.Exchange) bool {
		return exchange.Tab != s.Tab.ID || exchange.Stream || exchange.Type != "fetch" && exchange.Type != "xhr" && !exchange.Navigation
	})
}

// RequestProblem says, in a sentence, that a request after a mark has failed or still waits, so that
// what looks like the end of a list may not be. It is "" if none has.
func RequestProblem(s *scope.Scope, since int) string {
	for _, exchange := range requests(s, since) {
		switch {
		case exchange.Status >= 400 || exchange.Failure != "" && !strings.Contains(exchange.Failure, "ABORTED"):
			return "A request failed where the list ended, so there may be more; network.list shows it."
		case exchange.Ended.IsZero() && time.Since(exchange.Started) >= endTimeout:
			return "A request was still unanswered where the list ended, so there may be more; network.list shows it."
		}
	}
	return ""
}

// awaitRequests waits for the requests that have begun since it last did, and reports whether there were any.
func (w *Sweep) awaitRequests(ctx context.Context, timeout time.Duration) bool {
	since := w.since
	w.since = w.scope.Context.Network.Last()
	count := len(requests(w.scope, since))
	if count == 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	w.scope.Context.Changed.Until(ctx, func() bool {
		now := requests(w.scope, since)
		return !slices.ContainsFunc(now[:min(count, len(now))], func(exchange capture.Exchange) bool { return exchange.Ended.IsZero() })
	})
	return true
}

// Reveal scrolls back to a cell that Next has given, and returns it. It has no ID if it did not come back.
func (w *Sweep) Reveal(ctx context.Context, row pagejs.RowMark, columnKey int) (browsermgr.Node, error) {
	id, err := pagejs.RevealCell.Call(ctx, w.document, pagejs.RevealArgs{Mark: row, Key: columnKey})
	return w.document.With(id), err
}

// Close ends the sweep, also after ctx has ended, and puts the scroll position back if restore is set.
func (w *Sweep) Close(ctx context.Context, restore bool) {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
		defer cancel()
	}
	_ = pagejs.EndSweep.Run(ctx, w.document, pagejs.EndSweepArgs{Restore: restore}) // A page that has gone has nothing to put back.
}

// Interruption says, in a sentence, why a context has ended.
func Interruption(ctx context.Context) string {
	if ctx.Err() == context.Canceled {
		return "The call was cancelled before the end."
	}
	return "The time ran out before the end. Call again with a higher timeout."
}
