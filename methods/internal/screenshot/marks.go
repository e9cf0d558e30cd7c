package screenshot

import (
	"context"
	"slices"
	"strings"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/text"
	"browserd/methods/internal/locate"
	"browserd/methods/internal/scope"
)

const maxMarks = 300

// mark is a control to draw. Its box is from the corner of the picture, in CSS pixels.
type mark struct {
	node browsermgr.Node
	head string
	box  pagejs.Box
}

// marksIn returns the controls that show in a region of the tab's viewport, and a line for each.
func marksIn(ctx context.Context, s *scope.Scope, region pagejs.Box) ([]mark, string, error) {
	marks, err := marksOf(ctx, ctx, s.Page.Main(), region)
	if err != nil {
		return nil, "", err
	}
	var legend []string
	left := s.Config.MaxChars
	for i, m := range marks {
		line := m.head + " " + m.node.Ref()
		if left -= text.Len(line) + 1; left < 0 || i == maxMarks {
			s.Call.Notice("Only the first %d controls are marked. Take a smaller part of the page for the others.", i)
			break
		}
		legend = append(legend, line)
	}
	return marks[:len(legend)], strings.Join(legend, "\n"), nil
}

// marksOf asks the frame under frameCtx, and its frames under ctx.
func marksOf(ctx, frameCtx context.Context, frame *browsermgr.Frame, region pagejs.Box) ([]mark, error) {
	view, err := locate.ViewOf(frameCtx, frame)
	if err != nil {
		return nil, err
	}
	args := pagejs.ControlsToMarkArgs{Region: view.Within(region), Limit: maxMarks + 1}
	document, reply, err := pagejs.Query(frameCtx, frame, pagejs.ControlsToMark, args)
	if err != nil {
		return nil, err
	}
	var marks []mark
	for _, control := range reply.Controls {
		box := view.Place(control.Box)
		box.X, box.Y = box.X-region.X, box.Y-region.Y
		marks = append(marks, mark{document.With(control.ID), text.Clean(control.Head), box})
	}
	iframes := make([]browsermgr.Node, len(reply.Frames))
	for i, id := range reply.Frames {
		iframes[i] = document.With(id)
	}
	inner := make([][]mark, len(iframes))
	locate.InFrames(ctx, iframes, func(frameCtx context.Context, index int, child *browsermgr.Frame) (err error) {
		inner[index], err = marksOf(ctx, frameCtx, child, region)
		return err
	})
	return append(marks, slices.Concat(inner...)...), ctx.Err()
}
