package page

import (
	"context"
	"encoding/json"

	"browserd/browsermgr"
	"browserd/methods/internal/locate"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

func evaluate(env *scope.Env) *registry.Method {
	type params struct {
		Script   string          `json:"script" required:"true" tip:"Expression, function, or body with return"`
		Args     json.RawMessage `json:"args" tip:"JSON passed to the function"`
		ReadOnly bool            `json:"readonly" tip:"Refuse side effects"`

		locate.Target `required:"false"`
	}
	type result struct {
		Value json.RawMessage `json:"value,omitempty"`
	}
	spec := registry.Spec{Name: "page.evaluate", Agent: true, Summary: "Run JavaScript in the page and get its value as JSON. With target, a function gets (element, args)."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		at, err := locate.Within(ctx, s, p.Target)
		if err != nil {
			return result{}, err
		}
		value, err := s.RunScript(ctx, at, browsermgr.Script{Source: p.Script, Args: p.Args, ReadOnly: p.ReadOnly})
		return result{value}, err
	})
}
