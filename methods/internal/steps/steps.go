// Package steps runs a known sequence of calls as one.
package steps

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"browserd/internal/fault"
	"browserd/methods/internal/act"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

type step struct {
	Method string                     `json:"method" required:"true"`
	Params map[string]json.RawMessage `json:"params"`
}

type outcome struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  *fault.Wire     `json:"error,omitempty"`
}

type params struct {
	Steps   []step `json:"steps" required:"true" max:"100" tip:"[{method: tool name, params}]" doc:"Each method may be spelled page.goto or page_goto."`
	OnError string `json:"on_error" enum:"stop,continue" default:"stop"`
}

type result struct {
	OK      bool      `json:"ok"`
	Results []outcome `json:"results"`
	act.Result
}

// Methods returns the family.
func Methods(env *scope.Env) []*registry.Method {
	spec := registry.Spec{Name: "steps.run", Agent: true, ExtraTime: timeAskedFor,
		Summary: "Run a known sequence of tools in one call, such as go to a page, fill, click. Changes are shown once, at the end.",
		Details: "Each step passes the same checks as a direct call and waits for what it set off. `timeout` is for the whole run; " +
			"by default it grows by each step's own `timeout` or `ms`."}
	return []*registry.Method{registry.Define(spec, func(ctx context.Context, call *registry.Call, p params) (result, error) {
		return run(ctx, env, call, p)
	})}
}

// timeAskedFor adds up the time that the steps ask for themselves.
func timeAskedFor(encoded []byte) (total time.Duration) {
	var p params
	_ = json.Unmarshal(encoded, &p) // The registry has checked it.
	for _, next := range p.Steps {
		for _, key := range []string{"timeout", "ms"} {
			// A value that is no number fails in its own step.
			if asked, err := time.ParseDuration(strings.Trim(string(next.Params[key]), `"`) + "ms"); err == nil {
				total += min(max(asked, 0), time.Hour)
			}
		}
	}
	return min(total, time.Hour)
}

func run(ctx context.Context, env *scope.Env, call *registry.Call, p params) (result, error) {
	if call.Parent != nil {
		return result{}, fault.Params("steps.run cannot be a step of steps.run")
	}
	ctx = scope.InSequence(ctx)
	done := result{OK: true, Results: []outcome{}}
	for _, next := range p.Steps {
		encoded, err := json.Marshal(next.Params)
		if err != nil {
			return done, err
		}
		ended := call.Registry.Step(ctx, call, strings.TrimSpace(next.Method), encoded)
		if ended.Err == nil {
			done.Results = append(done.Results, outcome{Result: ended.Result})
			done.OK = done.OK && !reportsFailure(ended.Result)
		} else {
			done.Results, done.OK = append(done.Results, outcome{Error: ended.Err.Wire()}), false
		}
		if ctx.Err() != nil {
			return done, fault.From(ctx.Err()).With("results", done.Results)
		}
		if !done.OK && p.OnError == "stop" {
			break
		}
		if ended.Err != nil {
			ctx = scope.InSequence(ctx) // A crash is told once, by the step that it failed.
		}
	}
	if skipped := len(p.Steps) - len(done.Results); skipped > 0 {
		call.Notice("Step %d failed, so %d later ones were not run.", len(done.Results), skipped)
	}
	if !done.OK {
		ctx = scope.InSequence(ctx) // The failed step has told of any crash.
	}
	var err error
	if done.Changes, err = report(ctx, env, call); err != nil {
		return done, fault.From(err).With("results", done.Results)
	}
	return done, nil
}

// reportsFailure tells a result such as form.fill's that says "ok": false. Going on would send a
// half-filled form.
func reportsFailure(result json.RawMessage) bool {
	var verdict struct{ OK *bool }
	return json.Unmarshal(result, &verdict) == nil && verdict.OK != nil && !*verdict.OK
}

// report returns the changes of the run's tab, if the steps have left one.
func report(ctx context.Context, env *scope.Env, call *registry.Call) (*act.Changes, error) {
	name := scope.ContextName(call)
	if _, err := env.Manager.Find(call.Caller.Owner, name); fault.Is(err, fault.NoContext) {
		return &act.Changes{None: true}, nil
	}
	return scope.InContext(ctx, env, call, name, func(s *scope.Scope) (*act.Changes, error) { return act.ReportOn(ctx, s, call.Tab) })
}
