package registry

import (
	"context"
	"sync/atomic"
)

// Progress is how far a long call has come. Total is 0 if it is not known.
type Progress struct {
	Done, Total int
	// Noun names what is counted, in the plural.
	Noun string
}

type progressKey struct{}

// WatchProgress returns a context for a call, and a function that gives the latest progress which
// the call or one of its steps has reported, or nil.
func WatchProgress(ctx context.Context) (context.Context, func() *Progress) {
	latest := new(atomic.Pointer[Progress])
	return context.WithValue(ctx, progressKey{}, latest), latest.Load
}

// ReportProgress tells a front end that watches the call of ctx how far it has come.
func ReportProgress(ctx context.Context, progress Progress) {
	if latest, watched := ctx.Value(progressKey{}).(*atomic.Pointer[Progress]); watched {
		latest.Store(&progress)
	}
}
