package registry

import (
	"context"
	"sync"

	"browserd/internal/fault"
)

type operationKey struct{ owner, id string }

// operations holds the running calls that were given an operation_id.
type operations struct{ running sync.Map }

func (o *operations) add(owner, id string, cancel context.CancelFunc) (forget func(), err error) {
	key := operationKey{owner, id}
	if _, taken := o.running.LoadOrStore(key, cancel); taken {
		return nil, fault.Params(`parameter "operation_id" names a call that is still running`)
	}
	return func() { o.running.Delete(key) }, nil
}

// Cancel stops the owner's running call with that operation_id, and reports whether there was one.
func (r *Registry) Cancel(owner, id string) bool {
	held, _ := r.operations.running.Load(operationKey{owner, id})
	cancel, running := held.(context.CancelFunc)
	if running {
		cancel()
	}
	return running
}
