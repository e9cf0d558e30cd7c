package tabs

import (
	"context"

	"browserd/methods/internal/act"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

func handleDialog(env *scope.Env) *registry.Method {
	type params struct {
		Accept bool           `json:"accept" required:"true" doc:"true for OK or Leave, false for Cancel or Stay."`
		Text   *registry.Text `json:"text" tip:"Answer to a prompt"`
	}
	spec := registry.Spec{Name: "dialog.handle", Agent: true, Summary: "Answer the open alert, confirm, prompt or beforeunload dialog."}
	return scope.BesideTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (act.Result, error) {
		changes, err := act.Run(ctx, s, act.Observed, func(*act.Action) error {
			return s.Page.AnswerDialog(ctx, p.Accept, (*string)(p.Text))
		})
		return act.Result{Changes: changes}, err
	})
}
