package registry

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Text is a string to be typed or chosen. A number or boolean is taken as it is spelled.
type Text string

// Shorthand is implemented by parameter structs that may be given as one string,
// which then stands for the named key.
type Shorthand interface{ ShorthandKey() string }

// shape is what the registry knows of a Go type. kind is a JSON Schema type, or
// empty for any JSON value.
type shape struct {
	kind      string
	fields    []field // of a struct
	elem      *shape  // of a slice or map
	scalars   bool    // numbers and booleans count as strings
	ordered   bool    // an object's keys keep their order
	camelCase bool
	shorthand string
}

type field struct {
	*shape
	name, doc, tip string
	required       bool
	unlisted       bool
	enum           []string
	fallback       string
	min, max       *float64
}

func shapeOf(t reflect.Type) *shape {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		return &shape{}
	case reflect.TypeFor[Text]():
		return &shape{kind: "string", scalars: true}
	case reflect.TypeFor[OrderedTexts]():
		return &shape{kind: "object", elem: &shape{kind: "string"}, ordered: true}
	case reflect.TypeFor[[]byte]():
		return &shape{kind: "string"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOf(t.Elem())
	case reflect.String:
		return &shape{kind: "string"}
	case reflect.Bool:
		return &shape{kind: "boolean"}
	case reflect.Int, reflect.Int64:
		return &shape{kind: "integer"}
	case reflect.Float64:
		return &shape{kind: "number"}
	case reflect.Slice:
		return &shape{kind: "array", elem: shapeOf(t.Elem())}
	case reflect.Map:
		return &shape{kind: "object", elem: shapeOf(t.Elem())}
	case reflect.Struct:
		return structShape(t)
	default:
		return &shape{}
	}
}

func structShape(t reflect.Type) *shape {
	s := &shape{kind: "object"}
	if short, ok := reflect.Zero(t).Interface().(Shorthand); ok {
		s.shorthand = short.ShorthandKey()
	}
	for member := range t.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		switch {
		case member.Tag.Get("keys") == "any-case":
			s.camelCase = true
		case member.Anonymous && name == "":
			for _, inherited := range shapeOf(member.Type).fields {
				inherited.required = inherited.required && member.Tag.Get("required") != "false"
				inherited.unlisted = inherited.unlisted || member.Tag.Get("listed") == "false"
				s.fields = append(s.fields, inherited)
			}
		case member.IsExported() && name != "-":
			s.fields = append(s.fields, newField(name, member))
		}
	}
	return s
}

func newField(name string, member reflect.StructField) field {
	tag := member.Tag
	f := field{
		shape: shapeOf(member.Type), name: name, doc: tag.Get("doc"), tip: tag.Get("tip"),
		required: tag.Get("required") == "true", unlisted: tag.Get("listed") == "false", fallback: tag.Get("default"),
		min: bound(tag.Get("min")), max: bound(tag.Get("max")),
	}
	if f.doc == "" {
		f.doc = f.tip
	}
	if choices := tag.Get("enum"); choices != "" {
		f.enum = strings.Split(choices, ",")
	}
	return f
}

func bound(tag string) *float64 {
	if value, err := strconv.ParseFloat(tag, 64); err == nil {
		return &value
	}
	return nil
}

func (s *shape) field(name string) *field {
	for i := range s.fields {
		if s.fields[i].name == name {
			return &s.fields[i]
		}
	}
	return nil
}

// schema returns the field as JSON Schema in the subset that MCP hosts accept.
// A brief schema is for models: it has tips for docs, and no limits or defaults.
func (f field) schema(brief bool) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: f.kind, Description: f.doc}
	if brief {
		schema.Description = f.tip
	} else {
		if f.kind != "array" {
			schema.Minimum, schema.Maximum = f.min, f.max
		} else if f.max != nil {
			schema.MaxItems = new(int(*f.max))
		}
		if f.fallback != "" {
			schema.Default, _ = json.Marshal(f.defaultValue())
		}
	}
	switch {
	case f.kind == "" && schema.Description == "":
		schema.Description = "Any JSON value" // An empty schema is encoded as true, which hosts refuse.
	case f.kind == "array":
		schema.Items = field{shape: f.elem, enum: f.enum}.schema(brief)
		if brief && f.tip != "" {
			schema.Items.Properties, schema.Items.PropertyOrder, schema.Items.Required = nil, nil, nil
		}
		return schema
	case brief && f.tip != "": // The tip spells out the keys in fewer bytes.
	case f.elem != nil && f.elem.kind != "":
		schema.AdditionalProperties = field{shape: f.elem}.schema(brief)
	case f.fields != nil:
		addProperties(schema, f.fields, brief)
	}
	for _, choice := range f.enum {
		schema.Enum = append(schema.Enum, choice)
	}
	return schema
}

func addProperties(schema *jsonschema.Schema, fields []field, brief bool) {
	schema.Properties = map[string]*jsonschema.Schema{}
	for _, member := range fields {
		if brief && member.unlisted {
			continue
		}
		schema.Properties[member.name] = member.schema(brief)
		schema.PropertyOrder = append(schema.PropertyOrder, member.name)
		if member.required {
			schema.Required = append(schema.Required, member.name)
		}
	}
}

// InputSchema returns the schema of the method's MCP tool.
func (m *Method) InputSchema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object"}
	addProperties(schema, m.listedParams(), m.Agent)
	return schema
}
