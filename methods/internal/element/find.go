package element

import (
	"context"

	"browserd/methods/internal/locate"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

func find(env *scope.Env) *registry.Method {
	type params struct {
		locate.Target

		Limit int `json:"limit" default:"30" min:"1" max:"1000" doc:"The most elements to list. count is of all of them."`
	}
	type result struct {
		Count     int            `json:"count"`
		Elements  []locate.Match `json:"elements"`
		Hidden    bool           `json:"hidden,omitempty" doc:"Set if none of the matches can be seen."`
		Others    int            `json:"others,omitempty" doc:"How many lesser matches were passed over: hidden, behind a modal, or partial."`
		Truncated bool           `json:"truncated,omitempty"`
	}
	spec := registry.Spec{Name: "element.find", Effect: registry.ReadOnly,
		Summary: "List the elements that a target matches, each with a ref.",
		Details: "It waits up to `find_timeout` for a first match, and then answers with a `count` of 0."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		found, err := locate.All(ctx, s, p.Target, p.Limit)
		if err != nil {
			return result{}, err
		}
		cut := p.Nth == nil && len(found.Matches) < found.Count
		if cut {
			s.Call.Notice("Only the first %d of %d are listed. Raise limit, narrow the target or pass nth.",
				len(found.Matches), found.Count)
		}
		return result{found.Count, append([]locate.Match{}, found.Matches...), found.Count > 0 && !found.Visible, found.Others, cut}, nil
	})
}
