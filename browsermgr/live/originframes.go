package live

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"

	"browserd/browsermgr/cdp"
	"browserd/browsermgr/pagejs"
)

// answerTimeout is how long a frame may take to show that it is not hung.
const answerTimeout = 1500 * time.Millisecond

// originFrame is a frame through which an origin's storage can be reached.
type originFrame struct {
	origin string
	frame  *Frame
}

// shownOrigins returns the origins of the page's frames.
func (p *Page) shownOrigins() []string {
	origins := []string{OriginOf(p.State().URL)}
	for _, frame := range p.childFrames() {
		origins = append(origins, OriginOf(frame.URL()))
	}
	slices.Sort(origins)
	return slices.DeleteFunc(slices.Compact(origins), func(origin string) bool { return origin == "" })
}

// shows reports whether a site's page has a document of the origin.
func (s *Session) shows(origin string) bool {
	return slices.ContainsFunc(s.allPages(), func(p *Page) bool { return p.TabID() != "" && slices.Contains(p.shownOrigins(), origin) })
}

// answeringFrames returns a frame for each origin of each tab, leaving out those that do not answer.
func (s *Session) answeringFrames(ctx context.Context) (frames []originFrame) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	var mu sync.Mutex
	var asking sync.WaitGroup
	ask := func(candidate originFrame) {
		asking.Go(func() {
			if pagejs.Ping.Run(ctx, candidate.frame, nil) == nil {
				mu.Lock()
				defer mu.Unlock()
				frames = append(frames, candidate)
			}
		})
	}
	for _, p := range s.allPages() {
		asking.Go(func() {
			if !p.visibleToCaller() || p.AwaitReady(ctx) != nil {
				return
			}
			top := OriginOf(p.State().URL)
			if top != "" {
				ask(originFrame{top, p.main})
			}
			if slices.ContainsFunc(p.shownOrigins(), func(origin string) bool { return origin != top }) {
				for origin, handle := range p.frameHandles(ctx) {
					if origin != "" && origin != top {
						ask(originFrame{origin, &Frame{page: p, engineHandle: handle}})
					}
				}
			}
		})
	}
	asking.Wait()
	return frames
}

// frameHandles returns the engine's handle of one frame for each origin in the page.
func (p *Page) frameHandles(ctx context.Context) map[string]any {
	handles := map[string]any{}
	d, chromium := p.engine.(*devtools)
	if !chromium {
		for _, frame := range p.childFrames() {
			handles[OriginOf(frame.URL())] = frame
		}
		return handles
	}
	// No frame has the empty id, so the search attaches to every frame that has a process of its own.
	_, _ = await(ctx, p, func() (cdp.Session, error) { return d.remoteSession("") })
	d.mu.Lock()
	sessions := slices.AppendSeq([]cdp.Session{p.topSession()}, maps.Values(d.remote))
	d.mu.Unlock()
	for _, session := range sessions {
		reply, err := sendOn(ctx, p, session, page.GetFrameTree, noParams)
		if err != nil {
			continue
		}
		for trees := []*page.FrameTree{reply.FrameTree}; len(trees) > 0; trees = append(trees[1:], trees[0].ChildFrames...) {
			handles[OriginOf(trees[0].Frame.SecurityOrigin)] = world{session: session, frameID: trees[0].Frame.ID}
		}
	}
	return handles
}
