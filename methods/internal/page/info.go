package page

import (
	"context"
	"time"

	"browserd/browsermgr"
	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

// infoTimeout is how long page.info waits for a busy page before it answers from memory.
const infoTimeout = time.Second

func info(env *scope.Env) *registry.Method {
	type result struct {
		Context   string             `json:"context"`
		Tab       string             `json:"tab"`
		URL       string             `json:"url"`
		Title     string             `json:"title"`
		Viewport  browsermgr.Size    `json:"viewport"`
		UserAgent string             `json:"user_agent"`
		Dialog    *browsermgr.Dialog `json:"dialog,omitempty"`
	}
	spec := registry.Spec{Name: "page.info", Effect: registry.ReadOnly, Summary: "Say where the tab is and whether a dialog is open.",
		Details: "It answers while the tab is busy."}
	return scope.OnTabUnqueued(env, spec, func(ctx context.Context, s *scope.Scope, _ registry.None) (result, error) {
		asking, cancel := context.WithTimeout(ctx, infoTimeout)
		defer cancel()
		known, err := s.Page.Info(asking)
		switch {
		case fault.Is(err, fault.DialogOpen):
			known = s.Page.LastInfo()
		case err != nil && asking.Err() != nil:
			known = s.Page.LastInfo()
			s.Call.Notice("The page is busy or still loading; this is how it was last seen.")
		case err != nil:
			return result{}, err
		}
		return result{s.Context.Name, s.Tab.ID, known.URL, text.Line(known.Title), known.Viewport, known.UserAgent, s.Page.Dialog()}, nil
	})
}
