package puppeteer

import (
	"context"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
	"browserd/methods/internal/act"
	"browserd/methods/internal/locate"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

type selector struct {
	Selector string `json:"selector" required:"true" tip:"CSS, text=... or xpath=...; the first match is used."`
}

func (sel selector) target() locate.Target { return locate.Target{Target: sel.Selector} }

// readFirst runs a command on the first match, whether or not it can be seen.
func readFirst[Args, Result any](
	ctx context.Context, s *scope.Scope, sel selector, command pagejs.Command[Args, Result], args Args,
) (result Result, err error) {
	err = locate.Locator{Scope: s, Target: sel.target(), First: true}.Use(ctx, func(node browsermgr.Node) (err error) {
		result, err = command.Call(ctx, node, args)
		return err
	})
	return result, err
}

func click(env *scope.Env) *registry.Method {
	type params struct {
		selector
		Button     string `json:"button" enum:"left,middle,right" default:"left"`
		ClickCount int    `json:"click_count" default:"1" min:"1" max:"10"`
	}
	spec := registry.Spec{Name: "puppeteer.click_element", Summary: "Click an element."}
	return scope.Plain(env, spec, func(ctx context.Context, s *scope.Scope, p params) (done, error) {
		a := act.Plain(s)
		err := a.On(ctx, p.target(), func(node browsermgr.Node) error {
			return a.Click(ctx, node, act.Press{Button: p.Button, Count: p.ClickCount})
		})
		if err == nil {
			err = a.AwaitNavigation(ctx)
		}
		return success, err
	})
}

func fill(env *scope.Env) *registry.Method {
	type params struct {
		selector
		Value registry.Text `json:"value" required:"true" doc:"Replaces what the field holds."`
	}
	spec := registry.Spec{Name: "puppeteer.fill_form_field", Summary: "Fill a form field."}
	return scope.Plain(env, spec, func(ctx context.Context, s *scope.Scope, p params) (done, error) {
		a := act.Plain(s)
		return success, a.On(ctx, p.target(), func(node browsermgr.Node) error {
			_, err := a.Fill(ctx, node, string(p.Value), act.Entry{})
			return err
		})
	})
}

func elementText(env *scope.Env) *registry.Method {
	type result struct {
		done
		Text string `json:"text"`
	}
	spec := registry.Spec{Name: "puppeteer.get_element_text", Whole: true, Effect: registry.ReadOnly,
		Summary: "Get an element's text content."}
	return scope.Plain(env, spec, func(ctx context.Context, s *scope.Scope, p selector) (result, error) {
		text, err := readFirst(ctx, s, p, pagejs.TextContent, nil)
		return result{success, text}, err
	})
}

func elementAttribute(env *scope.Env) *registry.Method {
	type params struct {
		selector
		Name string `json:"attribute_name" required:"true"`
	}
	type result struct {
		done
		Value *string `json:"value"`
	}
	spec := registry.Spec{Name: "puppeteer.get_element_attribute", Whole: true, Effect: registry.ReadOnly,
		Summary: "Get an attribute of an element; null if it has none of that name."}
	return scope.Plain(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		value, err := readFirst(ctx, s, p.selector, pagejs.ReadAttribute, pagejs.NameArgs{Name: p.Name})
		return result{success, value}, err
	})
}
