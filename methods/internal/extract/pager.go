package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/methods/internal/act"
	"browserd/methods/internal/locate"
	"browserd/methods/internal/scope"
	"browserd/methods/internal/sweep"
	"browserd/methods/registry"
)

const (
	// pageTimeout is how long new records may take to show once the page has settled after a click.
	pageTimeout = 3 * time.Second
	// controlTimeout is how long the control for the next page may stay away or disabled after they have.
	controlTimeout = 600 * time.Millisecond
)

var (
	errNothingNew = errors.New("no new records")
	errNoControl  = errors.New("no control for the next page")
)

// pager reads a list, and each further page of it.
type pager struct {
	*scope.Scope
	params params
	args   pagejs.SweepArgs
	out    *collector
	pages  pageHistory
	// read counts the pages that had new records.
	read int
}

// run returns a sentence that says why the end was not reached, or "" if it was. It fails only if
// it has no records to give.
func (p *pager) run(call context.Context) (problem string, err error) {
	ctx, cancel := sweep.WithReserve(call)
	defer cancel()
	problem, err = p.readPages(ctx, call)
	switch {
	case errors.Is(err, errFull):
		return p.out.limit, nil
	case err == nil || p.out.count == 0 || p.out.failed || p.Page.Err() != nil:
		return problem, err
	case ctx.Err() != nil:
		return sweep.Interruption(ctx), nil
	}
	failure := fault.From(err)
	if failure.Cause != nil {
		return "", err
	}
	return fmt.Sprintf("After %d records it could not go on: %s. %s", p.out.count, failure.Kind, failure.Hint), nil
}

// readPages works under ctx, and tidies up under call.
func (p *pager) readPages(ctx, call context.Context) (string, error) {
	problem, err := p.readPage(ctx, call)
	for problem == "" && err == nil && p.params.Next != nil {
		mark := p.Context.Network.Last()
		var more bool
		if more, problem, err = p.turnPage(ctx); !more {
			break
		}
		err = locate.Retry(ctx, pageTimeout, func() (err error) {
			before := p.out.count
			problem, err = p.readPage(ctx, call)
			if p.out.count == before && (err == nil || fault.Is(err, fault.StaleRef, fault.NotFound)) {
				return locate.Transient(errNothingNew)
			}
			return err
		})
		if errors.Is(err, errNothingNew) && ctx.Err() == nil {
			return cmp.Or(sweep.RequestProblem(p.Scope, mark), "A click on next brought no new records, though it is neither gone "+
				"nor disabled, so this may or may not be the end. After a navigation, a ref as target no longer holds."), nil
		}
	}
	return problem, err
}

// start returns the list, or with fields the first record.
func (p *pager) start(ctx context.Context) (browsermgr.Node, error) {
	target := p.params.Target
	if !target.Given() {
		target = locate.Target{Target: "body", Nth: new(int)}
	}
	if p.args.Query != nil {
		target.Nth = new(int)
	}
	return locate.Locator{Scope: p.Scope, Target: target}.Resolve(ctx)
}

// readPage passes on the records that the page has and the page before it had not.
func (p *pager) readPage(ctx, call context.Context) (string, error) {
	start, err := p.start(ctx)
	if err != nil {
		return "", err
	}
	list, err := sweep.Begin(ctx, p.Scope, start, p.args)
	if err != nil {
		return "", err
	}
	defer list.Close(call, true)
	page := p.pages.open(start.Document)
	before := p.out.count
	for {
		step, err := list.Next(ctx)
		if err != nil {
			return "", err
		}
		if len(step.Rows) == 0 {
			break
		}
		for _, record := range page.sift(p.out.recordsOf(step)) {
			if err := p.out.add(record); err != nil {
				return "", err
			}
		}
		registry.ReportProgress(ctx, registry.Progress{Done: p.out.count, Total: list.Total, Noun: "records"})
	}
	for _, record := range page.rest() {
		if err := p.out.add(record); err != nil {
			return "", err
		}
	}
	if p.out.count > before {
		p.read++
		p.pages.remember(page)
	}
	if p.params.Next == nil {
		return cmp.Or(list.Problem, list.Shortfall()), nil
	}
	p.pages.stated = list.Total
	if list.Undrawn && list.Total > 0 { // The other pages may account for the rest, which turnPage checks.
		return "", nil
	}
	return list.Problem, nil
}

// turnPage clicks the control for the next page, and reports whether there was one to click.
func (p *pager) turnPage(ctx context.Context) (more bool, problem string, err error) {
	var control browsermgr.Node
	seen, began := false, time.Now()
	err = locate.Retry(ctx, controlTimeout, func() (err error) {
		control, err = locate.Locator{Scope: p.Scope, Target: *p.params.Next, Hidden: true}.Once(ctx)
		if fault.Is(err, fault.NotFound, fault.StaleRef) {
			return locate.Transient(errNoControl)
		}
		if err != nil {
			return err
		}
		seen = true
		off, err := pagejs.IsTurnedOff.Call(ctx, control, nil)
		if off || fault.Is(err, fault.StaleRef) {
			return locate.Transient(errNoControl)
		}
		return err
	})
	switch {
	case errors.Is(err, errNoControl) && time.Since(began) < controlTimeout: // The deadline has cut the wait short.
		return false, sweep.Interruption(ctx), nil
	case errors.Is(err, errNoControl):
		return false, p.endProblem(seen), nil
	case err != nil:
		return false, "", err
	case p.out.count >= p.out.maxItems:
		return false, "", p.out.full()
	}
	_, err = act.Run(ctx, p.Scope, act.Params{}, func(a *act.Action) error {
		err := a.On(ctx, *p.params.Next, func(node browsermgr.Node) error { return a.Click(ctx, node, act.Press{}) })
		if err == nil {
			a.Settle(ctx)
		}
		return err
	})
	return err == nil, "", err
}

// endProblem says why a list whose control for the next page is gone or disabled may still have more.
func (p *pager) endProblem(controlSeen bool) string {
	switch {
	case !controlSeen && p.read <= 1:
		return "Nothing matches next, so only this page was read. If the list has one page, leave next out."
	case !controlSeen && p.params.Next.IsRef() && p.pages.navigated:
		return "The ref given as next did not outlast its page. Give next as CSS or by its text."
	case p.pages.stated > p.out.count:
		return fmt.Sprintf("The list says it has %d rows, but its pages showed only %d. If it scrolls too, pass scroll.",
			p.pages.stated, p.out.count)
	}
	return ""
}
