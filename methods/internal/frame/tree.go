package frame

import (
	"context"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/internal/text"
	"browserd/methods/internal/locate"
)

const (
	maxListedChars = 500
	maxWantedBytes = 4000
)

type entry struct {
	Ref    string `json:"ref"`
	Name   string `json:"name,omitempty"`
	Title  string `json:"title,omitempty"`
	URL    string `json:"url"`
	Parent string `json:"parent,omitempty" doc:"The ref of the frame that holds this one."`
	Hidden bool   `json:"hidden,omitempty"`
	Active bool   `json:"active,omitempty" doc:"Set on the frame of frame.use."`
	State  string `json:"state,omitempty" doc:"Why the frame cannot be read, if it cannot. url is then the one that it was told to load."`

	node browsermgr.Node
	id   string
	// selected is set if the iframe element matches the selector that the list was made with.
	selected bool
}

// framesOf lists a page's frames, each before those inside it.
func framesOf(ctx context.Context, page *browsermgr.Page, selector string) ([]entry, error) {
	_, frames, err := framesIn(ctx, ctx, page.Main(), selector)
	return frames, err
}

// framesIn asks the frame under frameCtx, and its frames under ctx.
func framesIn(ctx, frameCtx context.Context, frame *browsermgr.Frame, selector string) (url string, frames []entry, err error) {
	document, reply, err := pagejs.Query(frameCtx, frame, pagejs.ListFrames, pagejs.ListFramesArgs{Selector: selector})
	if err != nil {
		return "", nil, err
	}
	iframes := make([]browsermgr.Node, len(reply.Frames))
	for i, child := range reply.Frames {
		iframes[i] = document.With(child.ID)
	}
	urls, inner := make([]string, len(iframes)), make([][]entry, len(iframes))
	errs := locate.InFrames(ctx, iframes, func(frameCtx context.Context, index int, child *browsermgr.Frame) (err error) {
		urls[index], inner[index], err = framesIn(ctx, frameCtx, child, selector)
		return err
	})
	for i, child := range reply.Frames {
		listed := entry{
			Ref: iframes[i].Ref(), Name: text.Line(child.Name), Title: text.Line(child.Title), URL: urls[i], Hidden: child.Hidden,
			State: locate.FrameProblem(urls[i], child.Remote, errs[i]), node: iframes[i], id: child.ElementID, selected: child.Selected,
		}
		if listed.State != "" {
			listed.URL = text.Line(child.Src)
		}
		if owner := frame.Owner(); owner != nil {
			listed.Parent = owner.Ref()
		}
		frames = append(append(frames, listed), inner[i]...)
	}
	return reply.URL, frames, ctx.Err()
}
