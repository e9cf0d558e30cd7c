package wait

import (
	"context"

	"browserd/methods/internal/act"
	"browserd/methods/internal/scope"
)

// download holds once the newest download has ended. One that outlasted its own action still counts.
func download(_ context.Context, s *scope.Scope) (match, error) {
	awaited := s.Context.Downloads.Awaited(act.LastBegan(s.Page).Download, s.Tab.ID)
	if len(awaited) == 0 {
		return notYet("no download had begun")
	}
	newest := awaited[len(awaited)-1]
	if newest.Running {
		return notYet("the download was still running")
	}
	return match{FileID: newest.FileID, Name: newest.Name, Size: newest.Size}, newest.Failure()
}
