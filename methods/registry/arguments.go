package registry

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"browserd/internal/fault"
	"browserd/internal/text"
)

// maxExactInteger is the largest integer that every JSON reader holds exactly.
const maxExactInteger = 1<<53 - 1

type object = map[string]json.RawMessage

// readArguments checks params against the method and returns the common ones and
// the method's own, the latter in the strict form that its Go type decodes.
func (m *Method) readArguments(params json.RawMessage) (common, []byte, error) {
	var given object
	if len(params) > 0 && json.Unmarshal(params, &given) != nil && !isEmptyList(params) {
		return common{}, nil, fault.Params("params must be an object of named parameters: %s", names(m.listedParams()))
	}
	sharedGiven := object{}
	for _, shared := range commonShape.fields {
		if value, ok := given[shared.name]; ok {
			sharedGiven[shared.name] = value
			if m.params.field(shared.name) == nil {
				delete(given, shared.name)
			}
		}
	}
	own, err := m.params.readFields("", given, m.listedParams())
	if err != nil {
		return common{}, nil, err
	}
	sharedValues, err := commonShape.readFields("", sharedGiven, nil)
	if err != nil {
		return common{}, nil, err
	}
	var shared common
	shared.Context, _ = sharedValues["context"].(string)
	shared.Tab, _ = sharedValues["tab"].(string)
	shared.OperationID, _ = sharedValues["operation_id"].(string)
	shared.Timeout, _ = sharedValues["timeout"].(int)
	encoded, err := text.JSON(own)
	return shared, encoded, err
}

// isEmptyList tells how clients that pass parameters by position say that there are none.
func isEmptyList(params json.RawMessage) bool {
	var items []json.RawMessage
	return json.Unmarshal(params, &items) == nil && len(items) == 0
}

func (s *shape) readFields(prefix string, given object, valid []field) (map[string]any, error) {
	values := make(map[string]any, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		member := s.lookUp(key)
		if member == nil {
			return nil, fault.Params("unknown parameter %q; valid: %s", prefix+text.Clip(key, 60), names(valid))
		}
		if string(given[key]) == "null" {
			continue
		}
		if _, twice := values[member.name]; twice {
			return nil, fault.Params("parameter %q is given twice, in different spellings", prefix+member.name)
		}
		value, err := member.read(prefix+member.name, given[key])
		if err != nil {
			return nil, err
		}
		values[member.name] = value
	}
	for _, member := range s.fields {
		switch _, present := values[member.name]; {
		case present:
		case member.required:
			return nil, fault.Params("parameter %q is required%s", prefix+member.name, member.choices())
		case member.fallback != "":
			values[member.name] = member.defaultValue()
		}
	}
	return values, nil
}

func (s *shape) lookUp(key string) *field {
	if member := s.field(key); member != nil || !s.camelCase {
		return member
	}
	for i := range s.fields {
		if strings.EqualFold(strings.ReplaceAll(s.fields[i].name, "_", ""), key) {
			return &s.fields[i]
		}
	}
	return nil
}

func (f field) defaultValue() any {
	if f.kind == "string" {
		return f.fallback
	}
	return json.RawMessage(f.fallback)
}

func (f field) choices() string {
	if f.enum == nil {
		return ""
	}
	return "; valid: " + strings.Join(f.enum, ", ")
}

// read returns raw as the field's type where there is one reading. Errors never
// repeat the value, which may be something that was to be typed.
func (f field) read(path string, raw json.RawMessage) (any, error) {
	if f.kind == "" {
		return raw, nil
	}
	var spelled string
	quoted := raw[0] == '"' && json.Unmarshal(raw, &spelled) == nil
	if !quoted {
		spelled = string(raw)
	}
	switch f.kind {
	case "string":
		if quoted || f.scalars && !strings.ContainsRune("[{n", rune(raw[0])) {
			return f.choose(path, spelled)
		}
	case "boolean":
		if word := strings.ToLower(strings.TrimSpace(spelled)); word == "true" || word == "false" {
			return word == "true", nil
		}
	case "integer", "number":
		number, err := strconv.ParseFloat(strings.TrimSpace(spelled), 64)
		if err == nil && math.Abs(number) <= maxExactInteger && (f.kind == "number" || number == math.Trunc(number)) {
			return f.within(path, number)
		}
	case "array":
		var items []json.RawMessage
		if json.Unmarshal([]byte(spelled), &items) == nil && items != nil {
			return f.readItems(path, items)
		}
		if f.elem.kind == "string" && (quoted || f.elem.scalars) {
			return f.readItems(path, []json.RawMessage{raw})
		}
	case "object":
		var members object
		if json.Unmarshal([]byte(spelled), &members) == nil && members != nil {
			value, err := f.readObject(path, members)
			if f.ordered {
				value = json.RawMessage(spelled)
			}
			return value, err
		}
		if quoted && f.shorthand != "" {
			return f.readObject(path, object{f.shorthand: raw})
		}
	}
	return nil, fault.Params("parameter %q must be of type %s%s", path, f.kind, f.choices())
}

func (f field) choose(path, value string) (any, error) {
	if f.enum == nil {
		return value, nil
	}
	for _, choice := range f.enum {
		if strings.EqualFold(choice, value) {
			return choice, nil
		}
	}
	return nil, fault.Params("parameter %q has an unknown value%s", path, f.choices())
}

func (f field) within(path string, number float64) (any, error) {
	switch {
	case f.min != nil && number < *f.min:
		return nil, fault.Params("parameter %q must be at least %s", path, strconv.FormatFloat(*f.min, 'f', -1, 64))
	case f.max != nil && number > *f.max:
		return nil, fault.Params("parameter %q must be at most %s", path, strconv.FormatFloat(*f.max, 'f', -1, 64))
	case f.kind == "integer":
		return int(number), nil
	}
	return number, nil
}

// readItems reads an array, for which max is the greatest length.
func (f field) readItems(path string, items []json.RawMessage) (any, error) {
	if f.max != nil && float64(len(items)) > *f.max {
		return nil, fault.Params("parameter %q takes at most %.0f items", path, *f.max)
	}
	values := make([]any, len(items))
	for i, item := range items {
		var err error
		if values[i], err = (field{shape: f.elem, enum: f.enum}).read(fmt.Sprintf("%s[%d]", path, i), item); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (f field) readObject(path string, members object) (any, error) {
	if f.elem == nil {
		return f.readFields(path+".", members, f.fields)
	}
	values := make(map[string]any, len(members))
	for key, member := range members {
		var err error
		if values[key], err = (field{shape: f.elem}).read(path+"."+text.Clip(key, 60), member); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func names(fields []field) string {
	if len(fields) == 0 {
		return "(none)"
	}
	list := make([]string, len(fields))
	for i, member := range fields {
		list[i] = member.name
	}
	return strings.Join(list, ", ")
}
