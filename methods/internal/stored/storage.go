package stored

import (
	"context"
	"maps"
	"slices"

	"browserd/browsermgr/pagejs"
	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/internal/budget"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

type area struct {
	Area string `json:"area" enum:"local,session" default:"local"`
}

type selection struct {
	area
	Keys []string `json:"keys" doc:"Only these items. Default: all."`
}

func getStorage(env *scope.Env) *registry.Method {
	type query struct {
		selection
		Reveal bool `json:"reveal,omitempty" doc:"Give the values."`
	}
	type params struct {
		query
		budget.Params
	}
	type position struct {
		query
		After *string `json:"after"`
	}
	type result struct {
		Origin string            `json:"origin"`
		Items  map[string]string `json:"items"`
		budget.Cut
	}
	spec := registry.Spec{Name: "storage.get", Effect: registry.ReadOnly, Summary: "Read the local or session storage of the tab's origin."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		at := position{query: p.query}
		if err := budget.Resume(s.Call, p.Params, &at); err != nil {
			return result{}, err
		}
		held, err := pagejs.ReadStorage.Call(ctx, s.Page.Main(), pagejs.StorageArgs{Area: at.Area})
		if err != nil {
			return result{}, err
		}
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(held.Items)), func(name string) bool {
			return at.Keys != nil && !slices.Contains(at.Keys, name) || at.After != nil && name <= *at.After
		})
		pairs, cut := budget.Fit(s, p.Params, "items", names, func(name string) [2]string {
			return [2]string{name, shownValue(s, held.Items[name], at.Reveal)}
		}, func(name string) any { return position{at.query, &name} })
		got := result{Origin: held.Origin, Items: map[string]string{}, Cut: cut}
		for _, pair := range pairs {
			got.Items[pair[0]] = pair[1]
		}
		return got, nil
	})
}

func setStorage(env *scope.Env) *registry.Method {
	type params struct {
		area
		Items map[string]registry.Text `json:"items" required:"true" doc:"Names and their values. Other items stay."`
	}
	type result struct {
		Stored int `json:"stored"`
	}
	spec := registry.Spec{Name: "storage.set", Summary: "Write to the local or session storage of the tab's origin.",
		Details: "All of the items are stored, or none."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		pairs := [][2]string{}
		for name, value := range p.Items {
			if value == text.Mask {
				return result{}, fault.Params(`the value of item %q is the mask`, name).WithHint("Get the items with reveal.")
			}
			pairs = append(pairs, [2]string{name, string(value)})
		}
		return result{len(pairs)}, pagejs.WriteStorage.Run(ctx, s.Page.Main(), pagejs.WriteStorageArgs{Area: p.Area, Items: pairs})
	})
}

func clearStorage(env *scope.Env) *registry.Method {
	spec := registry.Spec{Name: "storage.clear", Summary: "Remove items from the local or session storage of the tab's origin."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p selection) (done clearResult, err error) {
		done.Cleared, err = pagejs.ClearStorage.Call(ctx, s.Page.Main(), pagejs.StorageArgs{Area: p.Area, Keys: p.Keys})
		return done, err
	})
}
