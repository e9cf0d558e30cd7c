package element

import (
	"context"

	"browserd/browsermgr/pagejs"
	"browserd/internal/text"
	"browserd/methods/internal/budget"
	"browserd/methods/internal/locate"
	"browserd/methods/internal/scope"
	"browserd/methods/registry"
)

type description struct {
	Ref        string            `json:"ref"`
	Tag        string            `json:"tag"`
	Role       string            `json:"role,omitempty"`
	Name       string            `json:"name,omitempty"`
	Text       string            `json:"text"`
	Value      *string           `json:"value,omitempty"`
	Attributes map[string]string `json:"attributes"`
	State      map[string]bool   `json:"state" doc:"visible, enabled, editable and focused; checked and expanded where they apply; and the other states of a snapshot where they hold."`
	Box        *pagejs.Box       `json:"box,omitempty" doc:"In CSS pixels from the corner of the tab's viewport, also inside frames."`
	Selector   string            `json:"selector" doc:"CSS that finds the element within its frame. It is empty if none matches it alone."`
	Frame      string            `json:"frame,omitempty" doc:"The ref of the iframe that holds the element."`
	Options    []pagejs.Option   `json:"options,omitempty"`
	Truncated  bool              `json:"truncated,omitempty"`
}

func describe(env *scope.Env) *registry.Method {
	type params struct {
		locate.Target

		Reveal   bool `json:"reveal" doc:"Show attributes that look like tokens. A password stays masked."`
		MaxChars int  `json:"max_chars" min:"0" max:"10000000" doc:"The most characters of text, value, attributes and options. Default: the max_chars setting."`
	}
	spec := registry.Spec{Name: "element.describe", Effect: registry.ReadOnly,
		Summary: "Get an element's text, value, attributes, state, box, selector and options."}
	return scope.OnTab(env, spec, func(ctx context.Context, s *scope.Scope, p params) (description, error) {
		var found description
		node, err := locate.Resolve(ctx, s, p.Target)
		if err != nil {
			return found, err
		}
		args := pagejs.DescribeArgs{Reveal: p.Reveal, Budget: budget.Params{MaxChars: p.MaxChars}.Limit(env)}
		d, err := pagejs.DescribeElement.Call(ctx, node, args)
		if err != nil {
			return found, err
		}
		found = description{
			Ref: node.Ref(), Tag: d.Tag, Role: d.Role, Name: d.Name, Text: d.Text, Value: d.Value, Attributes: d.Attributes,
			State: d.State, Box: d.Box, Selector: d.Selector, Options: d.Options, Truncated: d.Truncated,
		}
		if owner := node.Frame.Owner(); owner != nil {
			found.Frame = owner.Ref()
		}
		if found.Box != nil {
			view, err := locate.ViewOf(ctx, node.Frame)
			if err != nil {
				return found, err
			}
			*found.Box = view.Place(*found.Box).Rounded()
		}
		if found.Truncated {
			s.Call.Notice("The description was cut. Raise max_chars, or use page.read with this target.")
		}
		found.clean()
		return found, nil
	})
}

// clean leaves the selector as it is, since it must match the page's own spelling.
func (d *description) clean() {
	d.Name, d.Text = text.Clean(d.Name), text.Clean(d.Text)
	if d.Value != nil {
		*d.Value = text.Clean(*d.Value)
	}
	for name, value := range d.Attributes {
		d.Attributes[name] = text.Clean(value)
	}
	for i := range d.Options {
		option := &d.Options[i]
		option.Label, option.Value = text.Clean(option.Label), text.Clean(option.Value)
	}
}
