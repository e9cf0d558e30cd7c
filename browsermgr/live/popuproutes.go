package live

import (
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// routeReturnTimeout bounds the wait of the event goroutine for a route's answer to return. The
// driver confirms an answer before it reports the outcome, so the wait is only for the scheduler.
const routeReturnTimeout = 250 * time.Millisecond

// popupRoutes avoids a data race in playwright-go. A pop-up's first request has a frame with no
// page yet. A route's answer reads the frame's page after it has been sent (raceWithPageClose), and
// the event goroutine writes it when the answer has made the page (newPage). The request's response
// or failure is reported in between, so the event goroutine waits there for the answer to return.
type popupRoutes struct {
	once sync.Once
	mu   sync.Mutex
	// answering has a channel for each request, which is closed when its answer has returned.
	answering map[playwright.Request]chan struct{}
}

func (r *popupRoutes) listen(raw playwright.BrowserContext) {
	r.once.Do(func() {
		r.answering = map[playwright.Request]chan struct{}{}
		raw.OnResponse(func(response playwright.Response) { r.await(response.Request()) })
		raw.OnRequestFailed(r.await)
	})
}

// begin must be called before a request is answered, and end afterwards.
func (r *popupRoutes) begin(request playwright.Request) (end func()) {
	if !request.IsNavigationRequest() || request.Frame() != nil {
		return func() {}
	}
	returned := make(chan struct{})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answering[request] = returned
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		close(returned)
		delete(r.answering, request)
	}
}

func (r *popupRoutes) await(request playwright.Request) {
	r.mu.Lock()
	returned, found := r.answering[request]
	r.mu.Unlock()
	if found {
		select {
		case <-returned:
		case <-time.After(routeReturnTimeout):
		}
	}
}
