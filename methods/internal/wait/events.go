package wait

import (
	"cmp"
	"context"
	"slices"
	"time"

	"browserd/internal/text"
	"browserd/methods/internal/act"
	"browserd/methods/internal/scope"
)

// idleTime is how long no request may be in flight for the network to count as idle.
const idleTime = 500 * time.Millisecond

func (p params) address(_ context.Context, s *scope.Scope) (match, error) {
	url := s.Page.State().URL
	if !text.MatchURL(p.URL, url) {
		return notYet("the URL was %s", text.Clip(url, 200))
	}
	return match{URL: url}, nil
}

func (p params) loaded(_ context.Context, s *scope.Scope) (match, error) {
	state := s.Page.State()
	if state.Navigating || !state.Parsed || p.LoadState != "domcontentloaded" && !state.Loaded {
		return notYet("the page had not reached %s", p.LoadState)
	}
	if p.LoadState == "networkidle" {
		for _, exchange := range slices.Backward(s.Context.Network.Since(0)) {
			if exchange.Tab != s.Tab.ID || exchange.Stream {
				continue
			}
			if exchange.Ended.IsZero() || time.Since(exchange.Ended) < idleTime {
				return notYet("the page was still requesting %s", act.WithoutQuery(exchange.URL))
			}
			if exchange.Navigation && exchange.Failure == "" {
				break // What earlier documents had in flight is never reported as ended.
			}
		}
	}
	return match{URL: state.URL}, nil
}

func (p params) exchange(_ context.Context, s *scope.Scope) (match, error) {
	filter, began, outcome := cmp.Or(p.Request, p.Response), act.LastBegan(s.Page), "had been made"
	for _, exchange := range s.Context.Network.Since(0) {
		recent := exchange.Seq > began.Request || p.Response != "" && exchange.Ended.After(began.Time)
		switch {
		case !recent || exchange.Tab != s.Tab.ID || !text.MatchURL(filter, exchange.URL):
		case p.Request != "" || exchange.Status != 0:
			return match{URL: act.WithoutQuery(exchange.URL), Method: exchange.Method, Status: exchange.Status, request: exchange.Seq}, nil
		case exchange.Failure != "":
			outcome = "had been answered (one failed with " + exchange.Failure + ")"
		default:
			outcome = "had been answered"
		}
	}
	return notYet("no request for %q %s", text.Clip(filter, 120), outcome)
}

func popup(_ context.Context, s *scope.Scope) (match, error) {
	tabs, _ := s.Context.Tabs()
	for _, tab := range tabs {
		if page := tab.Current(); tab.Number > act.LastBegan(s.Page).Tab && tab != s.Tab && page != nil && page.Popup() {
			return match{Tab: tab.ID, URL: page.State().URL}, nil
		}
	}
	return notYet("no pop-up had opened")
}
