package contexts

import (
	"context"

	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

const millisecondTime = "2006-01-02T15:04:05.000Z07:00"

func callLog(env *scope.Env) *registry.Method {
	type params struct {
		Since int `json:"since" min:"0" doc:"Only calls after this seq."`
		Limit int `json:"limit" min:"1" max:"200" default:"50" doc:"How many of the newest to give."`
	}
	type entry struct {
		Seq     int    `json:"seq"`
		Method  string `json:"method"`
		Outcome string `json:"outcome" doc:"ok, or the kind of the error."`
		Time    string `json:"time" doc:"When the call began."`
		MS      int64  `json:"ms"`
	}
	type result struct {
		Calls   []entry `json:"calls"`
		Omitted int     `json:"omitted,omitempty" doc:"Earlier calls that a higher limit would give."`
		Dropped int     `json:"dropped,omitempty" doc:"Earlier calls that the log no longer holds."`
	}
	spec := registry.Spec{Name: "context.log", Reach: registry.OnContext, Effect: registry.ReadOnly,
		Summary: "List the context's recent calls with their outcome and time, in the order in which they ended.",
		Details: "It holds the last 200 calls that reached the context, without arguments or page data. " +
			"Reading it neither creates nor wakes the context."}
	return registry.Define(spec, func(_ context.Context, call *registry.Call, p params) (result, error) {
		c, err := env.Manager.Find(call.Caller.Owner, scope.ContextName(call))
		if err != nil {
			return result{}, err
		}
		held := c.Calls.Since(p.Since)
		log := result{Calls: []entry{}, Omitted: max(len(held)-p.Limit, 0)}
		if len(held) > 0 {
			log.Dropped = held[0].Seq - 1 - p.Since
		}
		for _, logged := range held[log.Omitted:] {
			past := logged.Value
			log.Calls = append(log.Calls, entry{
				logged.Seq, past.Method, past.Outcome, past.Started.UTC().Format(millisecondTime), past.Duration.Milliseconds(),
			})
		}
		return log, nil
	})
}
