package puppeteer

import (
	"context"
	"errors"

	"github.com/mxschmitt/playwright-go"

	"browserd/browsermgr"
	"browserd/internal/fault"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

type selector struct {
	Selector string `json:"selector" required:"true" tip:"CSS, text=... or xpath=...; the first match is used."`
}

func withElement(ctx context.Context, s *scope.Scope, selector string, use func(playwright.Locator) error) error {
	err := s.Page.Do(ctx, func(page playwright.Page) error { return use(page.Locator(selector).First()) })
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.NotFound, "no usable element matches %q", selector).WithHint("Check the selector.")
	case browsermgr.Refused(err):
		return fault.Params(`parameter "selector": %s`, browsermgr.Reason(err))
	}
	return err
}

func click(env *scope.Env) *registry.Method {
	type params struct {
		selector
		Button     string `json:"button" enum:"left,middle,right" default:"left"`
		ClickCount int    `json:"click_count" default:"1" min:"1" max:"10"`
	}
	spec := registry.Spec{Name: "puppeteer.click_element", Summary: "Click an element."}
	return scope.Plain(env, spec, func(ctx context.Context, s *scope.Scope, p params) (done, error) {
		return success, withElement(ctx, s, p.Selector, func(element playwright.Locator) error {
			return element.Click(playwright.LocatorClickOptions{Button: new(playwright.MouseButton(p.Button)), ClickCount: &p.ClickCount, Timeout: browsermgr.Timeout(ctx)})
		})
	})
}

func fill(env *scope.Env) *registry.Method {
	type params struct {
		selector
		Value string `json:"value" required:"true" doc:"Replaces what the field holds."`
	}
	spec := registry.Spec{Name: "puppeteer.fill_form_field", Summary: "Fill a form field."}
	return scope.Plain(env, spec, func(ctx context.Context, s *scope.Scope, p params) (done, error) {
		return success, withElement(ctx, s, p.Selector, func(element playwright.Locator) error {
			return element.Fill(p.Value, playwright.LocatorFillOptions{Timeout: browsermgr.Timeout(ctx)})
		})
	})
}

func elementText(env *scope.Env) *registry.Method {
	type result struct {
		done
		Text string `json:"text"`
	}
	spec := registry.Spec{Name: "puppeteer.get_element_text", Effect: registry.ReadOnly, Summary: "Get an element's text content."}
	return scope.Plain(env, spec, func(ctx context.Context, s *scope.Scope, p selector) (result, error) {
		var content string
		if err := withElement(ctx, s, p.Selector, func(element playwright.Locator) (err error) {
			content, err = element.TextContent(playwright.LocatorTextContentOptions{Timeout: browsermgr.Timeout(ctx)})
			return err
		}); err != nil {
			return result{}, err
		}
		return result{success, content}, nil
	})
}

func elementAttribute(env *scope.Env) *registry.Method {
	type params struct {
		selector
		Name string `json:"attribute_name" required:"true"`
	}
	type result struct {
		done
		Value any `json:"value"`
	}
	spec := registry.Spec{Name: "puppeteer.get_element_attribute", Effect: registry.ReadOnly,
		Summary: "Get an attribute of an element; null if it has none of that name."}
	return scope.Plain(env, spec, func(ctx context.Context, s *scope.Scope, p params) (result, error) {
		var value any
		if err := withElement(ctx, s, p.Selector, func(element playwright.Locator) (err error) {
			value, err = element.Evaluate("(e, n) => e.getAttribute(n)", p.Name, playwright.LocatorEvaluateOptions{Timeout: browsermgr.Timeout(ctx)})
			return err
		}); err != nil {
			return result{}, err
		}
		return result{success, value}, nil
	})
}
