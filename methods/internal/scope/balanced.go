package scope

import (
	"context"

	"browserd/browsermgr"
	"browserd/internal/affinity"
	"browserd/internal/fault"
	"browserd/methods/registry"
)

// checkRoute refuses a context that a load balancer did not route the call by. Serving it
// would make a second context of that name beside the one that another replica may hold.
func checkRoute(ctx context.Context, call *registry.Call, name string) (context.Context, error) {
	if call.Caller.Affinity == "" {
		return ctx, nil
	}
	if err := browsermgr.CheckName("context", name); err != nil {
		return ctx, err
	}
	if affinity.Of(name) != call.Caller.Affinity {
		return ctx, fault.Params("context %q may be on another replica: the load balancer did not route this request by it", name).
			WithHint("Send the call in a request or /sse session of its own, with the context in the Browser-Context header or ?context=.")
	}
	return browsermgr.AsHome(ctx), nil
}

// Switch chooses the context of the caller's puppeteer calls that name none.
// A load balancer sends those to the replica of the default context.
func (env *Env) Switch(call *registry.Call, name string) error {
	key := affinity.Of(browsermgr.DefaultContext)
	if routed := call.Caller.Affinity; routed != "" && (routed != key || affinity.Of(name) != key) {
		return fault.Params("behind a load balancer, only default and contexts that puppeteer.create_context made without a " +
			"Browser-Context can be switched to").
			WithHint(`Name the context in each call, with the "context" parameter or the Browser-Context header.`)
	}
	return env.Manager.Switch(call.Caller.Owner, name)
}

// NoteOneReplica tells a caller behind a load balancer that the answer is not the whole deployment's.
func NoteOneReplica(call *registry.Call) {
	if call.Caller.Affinity != "" {
		call.Notice("This covers one replica alone: the one that the request's Browser-Context leads to.")
	}
}
