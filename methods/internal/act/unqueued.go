package act

import (
	"context"
	"time"

	"browserd/methods/internal/scope"
)

// turnTimeout is long enough to get a turn that is free, and too short to wait for one.
const turnTimeout = 10 * time.Millisecond

// ReportIfFree returns the changes for a call that bypasses the tab's queue. It returns nil if time runs out,
// or if another call holds the tab and will report them. With settle it first waits for the page to
// settle, counting requests from number request on if that is not 0.
func ReportIfFree(ctx context.Context, s *scope.Scope, settle bool, request int) *Changes {
	if settle {
		a := &Action{Scope: s, began: markOf(s.Page), awaitsParsing: true}
		if request > 0 {
			a.began.Request = request - 1
		}
		a.Settle(ctx)
	}
	if s.Call.Parent != nil {
		return nil
	}
	turn, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	leave, err := s.Tab.Enter(turn)
	if err != nil {
		return nil
	}
	defer leave(nil)
	// A busy page must not make this call hold the tab for long.
	looking, stop := context.WithTimeout(ctx, max(s.Config.SettleTimeout.Duration(), time.Second))
	defer stop()
	changes, _ := Report(looking, s)
	return changes
}

// FreeTab stops a script that an unqueued call has left running. It returns at once.
func FreeTab(ctx context.Context, s *scope.Scope) {
	turn, cancel := context.WithTimeout(context.WithoutCancel(ctx), turnTimeout)
	defer cancel()
	// A call that has the turn frees the tab itself when it times out.
	if leave, err := s.Tab.Enter(turn); err == nil {
		if s.Begun == scope.Script {
			s.Tab.NoteWork()
		}
		leave(context.DeadlineExceeded)
	}
}
