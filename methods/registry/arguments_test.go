package registry_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"pgregory.net/rapid"

	"browserd/internal/fault"
	"browserd/methods/registry"
)

type echoPoint struct {
	_ struct{} `keys:"any-case"`

	Name string `json:"name" required:"true"`
	Nth  int    `json:"nth" min:"0"`
}

func (echoPoint) ShorthandKey() string { return "name" }

type echoParams struct {
	Count  int               `json:"count" min:"-1000" max:"1000"`
	Scale  float64           `json:"scale"`
	On     bool              `json:"on" default:"true"`
	Button string            `json:"button" enum:"left,middle,right" default:"left"`
	Note   string            `json:"note"`
	Typed  registry.Text     `json:"typed"`
	Tags   []string          `json:"tags,omitempty" max:"3"`
	Labels map[string]string `json:"labels,omitempty"`
	To     *echoPoint        `json:"to,omitempty"`
}

var echoRegistry = registry.New(
	registry.Options{DefaultTimeout: time.Minute, Log: zap.NewNop()},
	registry.Define(registry.Spec{Name: "test.echo"}, func(_ context.Context, _ *registry.Call, given echoParams) (echoParams, error) {
		return given, nil
	}),
)

func echo(params string) registry.Outcome {
	return echoRegistry.Call(context.Background(), registry.Caller{}, "test.echo", json.RawMessage(params))
}

func asJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func TestEverySpellingOfArgumentsReadsAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := echoParams{
			Count:  rapid.IntRange(-1000, 1000).Draw(t, "count"),
			Scale:  rapid.Float64Range(-1e9, 1e9).Draw(t, "scale"),
			On:     rapid.Bool().Draw(t, "on"),
			Button: rapid.SampledFrom([]string{"left", "middle", "right"}).Draw(t, "button"),
			Note:   rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"null", "5", " true ", `["a"]`})).Draw(t, "note"),
			Typed:  registry.Text(rapid.StringMatching(`true|false|-?[1-9][0-9]{0,25}(\.[0-9]{1,3})?`).Draw(t, "typed")),
			Tags:   rapid.SliceOfN(rapid.String(), 1, 3).Draw(t, "tags"),
			Labels: rapid.MapOfN(rapid.String(), rapid.String(), 1, 3).Draw(t, "labels"),
			To:     &echoPoint{Name: rapid.StringMatching(`[#@]?[a-z]+`).Draw(t, "name")},
		}
		spell := func(value any, others ...string) string {
			return rapid.SampledFrom(append(others, asJSON(value), asJSON(asJSON(value)))).Draw(t, "spelling")
		}
		params := fmt.Sprintf(`{"count":%s,"scale":%s,"on":%s,"button":%q,"note":%s,"typed":%s,"tags":%s,"labels":%s,"to":%s}`,
			spell(want.Count, fmt.Sprintf("%d.0", want.Count), fmt.Sprintf(`" %d "`, want.Count)),
			spell(want.Scale),
			spell(want.On, strings.ToUpper(fmt.Sprintf(`"%t"`, want.On))),
			rapid.StringMatching(`(?i:`+want.Button+`)`).Draw(t, "case"),
			asJSON(want.Note),
			rapid.SampledFrom([]string{string(want.Typed), asJSON(want.Typed)}).Draw(t, "typed as"),
			spell(want.Tags), spell(want.Labels), spell(want.To, asJSON(want.To.Name)))
		var got echoParams
		outcome := echo(params)
		if outcome.Err != nil || json.Unmarshal(outcome.Result, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngave %s, %v", params, outcome.Result, outcome.Err)
		}
	})
}

func TestAbsentArgumentsTakeTheirDefaults(t *testing.T) {
	const want = `{"count":0,"scale":0,"on":true,"button":"left","note":"","typed":""}`
	for _, params := range []string{"", "null", "{}", "[]", "[ ]", `{"on": null, "button": null, "to": null, "timeout": null}`} {
		if outcome := echo(params); string(outcome.Result) != want {
			t.Errorf("%q gave %s, %v", params, outcome.Result, outcome.Err)
		}
	}
}

func TestBadArgumentsAreNamedAndNotRepeated(t *testing.T) {
	for params, want := range map[string]string{
		`["s3cret"]`:                         "params must be an object",
		`{"cuont": 1}`:                       `unknown parameter "cuont"; valid: count, scale`,
		`{"count": 1.5}`:                     `"count" must be of type integer`,
		`{"count": true}`:                    `"count" must be of type integer`,
		`{"count": ""}`:                      `"count" must be of type integer`,
		`{"count": 1001}`:                    `"count" must be at most 1000`,
		`{"scale": "NaN"}`:                   `"scale" must be of type number`,
		`{"scale": 1e999}`:                   `"scale" must be of type number`,
		`{"on": 1}`:                          `"on" must be of type boolean`,
		`{"button": "s3cret"}`:               "valid: left, middle, right",
		`{"note": ["s3cret"]}`:               `"note" must be of type string`,
		`{"tags": ["a", null]}`:              `"tags[1]" must be of type string`,
		`{"tags": ["a", "b", "c", "d"]}`:     `"tags" takes at most 3 items`,
		`{"labels": {"a": 1}}`:               `"labels.a" must be of type string`,
		`{"to": {}}`:                         `"to.name" is required`,
		`{"to": {"name": "a", "Name": "b"}}`: `"to.name" is given twice`,
		`{"to": {"name": "a", "nth": 9007199254740993}}`: `"to.nth" must be of type integer`,
		`{"timeout": -1}`: `"timeout" must be at least 0`,
	} {
		err := echo(params).Err
		if err == nil || err.Kind != fault.InvalidParams || !strings.Contains(err.Message, want) ||
			strings.Contains(err.Message, "s3cret") {
			t.Errorf("%s: got %v, want %q", params, err, want)
		}
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	scalar := rapid.OneOf(rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Int().AsAny(), rapid.Float64Range(-1e300, 1e300).AsAny(),
		rapid.String().AsAny())
	if depth == 0 {
		return scalar
	}
	inner := anyJSON(depth - 1)
	return rapid.OneOf(scalar, rapid.Map(inner, asJSON).AsAny(), rapid.SliceOfN(inner, 0, 4).AsAny(),
		rapid.MapOfN(rapid.SampledFrom([]string{"name", "nth", "\n"}), inner, 0, 2).AsAny())
}

func TestAnyValueIsTakenOrRefusedByName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := anyJSON(3).Draw(t, "value")
		for _, name := range []string{"count", "scale", "on", "button", "note", "typed", "tags", "labels", "to", "context", "tab"} {
			err := echo(asJSON(map[string]any{name: value})).Err
			if err != nil && (err.Kind != fault.InvalidParams || !strings.Contains(err.Message, `"`+name) ||
				strings.Contains(err.Message, "\n")) {
				t.Fatalf("%s: got %s: %s", name, err.Kind, err.Message)
			}
		}
	})
}

func TestSchemaLimitsAListByItsLength(t *testing.T) {
	const want = `{"type":"array","items":{"type":"string"},"maxItems":3}`
	if got := asJSON(echoRegistry.Methods("")[0].InputSchema().Properties["tags"]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
