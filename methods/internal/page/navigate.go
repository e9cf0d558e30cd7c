package page

import (
	"context"

	"browserd/browsermgr"
	"browserd/methods/internal/budget"
	"browserd/methods/internal/scope"
	"browserd/methods/internal/sight"
	"browserd/methods/registry"
)

func goTo(env *scope.Env) *registry.Method {
	type params struct {
		URL       string `json:"url" required:"true" doc:"An http or https address, or about:blank. A bare host gets a scheme."`
		WaitUntil string `json:"wait_until" enum:"load,domcontentloaded,networkidle,commit" default:"load"`
	}
	type result struct {
		URL              string   `json:"url"`
		Title            string   `json:"title"`
		HTTPStatus       int      `json:"http_status,omitempty"`
		Snapshot         string   `json:"snapshot"`
		SecurityControls []string `json:"security_controls,omitempty"`
		budget.Cut
	}
	spec := registry.Spec{Name: "page.goto", Agent: true, Effect: registry.Additive, Summary: "Open a URL."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		status, err := s.Page.Navigate(ctx, p.URL, p.WaitUntil)
		if err != nil {
			return result{}, err
		}
		shot, err := sight.Take(ctx, s, sight.Options{View: sight.Compact, Root: browsermgr.Node{Frame: s.Page.Main()}}, env.Config.MaxChars)
		return result{shot.URL, shot.Title, status, shot.Text, shot.SecurityControls, shot.Cut}, err
	})
}
