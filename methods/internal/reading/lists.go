package reading

import (
	"context"
	"slices"
	"strings"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/text"
	"browserd/methods/internal/sweep"
)

// List is a list or grid of which a copy holds only the part that is drawn.
type List struct {
	Node browsermgr.Node
	// Gap is its entry in the copy's Gaps.
	Gap string
}

func (t *Tree) addLists(document browsermgr.Node, lists []pagejs.PartialList) {
	for _, list := range lists {
		gap := sweep.Gap(document, list)
		t.Lists = append(t.Lists, List{document.With(list.ID), gap})
		t.partial("%s", gap)
	}
}

// WithoutRowsOf returns the matches that are not in the rows of a list.
func WithoutRowsOf(ctx context.Context, list List, matches []Match) ([]Match, error) {
	document := list.Node.With(0)
	args := pagejs.LiesInRowsArgs{Lists: []int{list.Node.ID}, Matches: make([][]int, len(matches))}
	for i, match := range matches {
		if args.Matches[i] = []int{}; match.document == document && match.holders != nil {
			args.Matches[i] = match.holders
		}
	}
	inRows, err := pagejs.LiesInRows.Call(ctx, document, args)
	if err != nil {
		return nil, err
	}
	var outside []Match
	for i, match := range matches {
		if !inRows[i] {
			outside = append(outside, match)
		}
	}
	return outside, nil
}

// SearchRow returns a match for each cell of a row in which the pattern is found, and the places of those cells.
func SearchRow(ctx context.Context, pattern Pattern, cells []*string) (matches []Match, places []int) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if cell != nil {
			texts[i] = text.Line(clean(*cell))
		}
	}
	content := strings.Join(texts, "\t")
	for start, end := range pattern(ctx, content) {
		start = end - len(strings.TrimLeft(content[start:end], " \t"))
		place := strings.Count(content[:start], "\t")
		if start == end || slices.Contains(places, place) {
			continue
		}
		excerpt := sentenceBefore(content[:start]) + text.Clip(content[start:end], maxMatchedChars) + sentenceAfter(content[start:], end-start)
		matches, places = append(matches, Match{Text: text.Line(strings.ReplaceAll(excerpt, "\t", " | "))}), append(places, place)
	}
	return matches, places
}
