package page

import (
	"context"
	"encoding/json"
	"time"

	"browserd/browsermgr"
	"browserd/internal/fault"
	"browserd/methods/internal/budget"
	"browserd/methods/internal/locate"
	"browserd/methods/internal/reading"
	"browserd/methods/internal/scope"
	"browserd/methods/internal/sweep"
	"browserd/methods/registry"
)

type searchParams struct {
	Text  registry.Text `json:"text" tip:"Ignores case and accents" doc:"Words to find, whatever their case, accents and spacing."`
	Regex string        `json:"regex" tip:"RE2, instead of text; (?i) ignores case" doc:"Instead of text: an RE2 expression. (?i) ignores case; ^ and $ are the ends of a block or line."`

	Scroll bool `json:"scroll" tip:"Through virtual lists too" doc:"Also go through virtual lists, both ways. The first match in one is left in view, with a ref."`

	locate.Target `required:"false"`
	budget.Params
}

type searchResult struct {
	Count   int             `json:"count"`
	Matches []reading.Match `json:"matches"`
	budget.Cut
	registry.Coverage
}

// counted is a match that knows the count of its search, for the results that a cursor continues.
type counted struct {
	reading.Match
	count int
}

func search(env *scope.Env) *registry.Method {
	spec := registry.Spec{Name: "page.search", Agent: true, Effect: registry.ReadOnly,
		Summary: "Find text anywhere on the page, however long, or in target. Gives each match's sentence, heading and ref.",
		Details: "It covers what is rendered, in frames and shadow content too, with the names, values and options of controls but " +
			"never a password. " +
			"The ref is of the control that the match is in or labels, or else of its block. A match in a table comes with its row. " +
			"Repeats within one sentence of one element count once. With `scroll` the default time-out is 150 seconds longer.",
		ExtraTime: func(encoded []byte) time.Duration {
			var p searchParams
			if json.Unmarshal(encoded, &p) == nil && p.Scroll {
				return sweep.ExtraTime
			}
			return 0
		}}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p searchParams) (searchResult, error) {
		found, cut, err := searchPage(ctx, s, p)
		if err != nil {
			return searchResult{}, err
		}
		result := searchResult{Matches: make([]reading.Match, len(found)), Cut: cut}
		for i, match := range found {
			result.Matches[i], result.Count = match.Match, match.count
		}
		present, err := reading.GiveRefs(ctx, result.Matches)
		if p.Scroll && ctx.Err() != nil {
			return result, nil // It gives what it has, and has said so.
		}
		if err == nil && !present {
			s.Call.Notice("The matches without a ref have left the page since the search.")
		}
		return result, err
	})
}

func searchPage(ctx context.Context, s *scope.Scope, p searchParams) ([]counted, budget.Cut, error) {
	if p.Cursor != "" {
		return budget.NextItems[counted](s, p.Params)
	}
	pattern, err := p.pattern()
	if err != nil {
		return nil, budget.Cut{}, err
	}
	root, err := locate.Within(ctx, s, p.Target)
	if err != nil {
		return nil, budget.Cut{}, err
	}
	tree, err := reading.Copy(ctx, []browsermgr.Node{root}, reading.ForSearch)
	if err != nil {
		return nil, budget.Cut{}, err
	}
	matches, count, err := tree.Search(ctx, pattern)
	if err == nil && p.Scroll {
		matches, count, err = searchLists(ctx, s, tree, pattern, matches, count)
	}
	if err != nil {
		return nil, budget.Cut{}, err
	}
	passNotices(s, tree, p.Target)
	list := &budget.List[counted]{Noun: "matches", Cost: func(match counted, _ bool) int {
		return budget.JSONCost(match.Match) + len(`,"ref":"@e1234567"`)
	}}
	for _, match := range matches {
		list.Items = append(list.Items, counted{match, count})
	}
	return budget.FirstItems(s, list, p.Limit(s.Env))
}

func (p searchParams) pattern() (reading.Pattern, error) {
	switch {
	case (p.Text == "") == (p.Regex == ""):
		return nil, fault.Params(`give one of the parameters "text" and "regex"`)
	case p.Regex != "":
		return reading.Regex(p.Regex)
	}
	return reading.Words(string(p.Text))
}
