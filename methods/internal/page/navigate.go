package page

import (
	"context"

	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

func goTo(env *scope.Env) *registry.Method {
	type params struct {
		URL       string `json:"url" required:"true" doc:"An http or https address, or about:blank. A bare host gets a scheme."`
		WaitUntil string `json:"wait_until" enum:"load,domcontentloaded,networkidle,commit" default:"load"`
	}
	type result struct {
		URL        string `json:"url"`
		Title      string `json:"title"`
		HTTPStatus int    `json:"http_status,omitempty"`
	}
	spec := registry.Spec{Name: "page.goto", Agent: true, Effect: registry.Additive, Summary: "Open a URL."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		status, err := s.Page.Navigate(ctx, p.URL, p.WaitUntil)
		if err != nil {
			return result{}, err
		}
		info, err := s.Page.Info(ctx)
		return result{info.URL, info.Title, status}, err
	})
}
