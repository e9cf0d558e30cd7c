package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// FormatMembers writes the members of a JSON object as compact text for a model or a person. Each
// gets one line, except that strings keep their line breaks. Control characters are removed.
func FormatMembers(members []Member) string {
	var out strings.Builder
	writeMembers(&out, "", members)
	return Clean(out.String())
}

func writeMembers(out *strings.Builder, indent string, members []Member) {
	for _, member := range members {
		out.WriteString(indent + member.Key + ":")
		switch value := member.Value; {
		case member.Key == "value" || member.Key == "result" || len(value) <= len(`""`):
			fmt.Fprintf(out, " %s\n", []byte(value))
		case value[0] == '{':
			out.WriteString("\n")
			writeMembers(out, indent+"  ", MembersOf(value))
		case value[0] == '[':
			out.WriteString("\n")
			for _, item := range ItemsOf(value) {
				spelled := unquote(item)
				if spelled == "" || strings.Contains(spelled, "\n") {
					spelled = string(item)
				}
				out.WriteString(indent + "- " + spelled + "\n")
			}
		default:
			spelled, separator := unquote(value), " "
			if strings.Contains(spelled, "\n") {
				separator = "\n"
			}
			out.WriteString(separator + strings.TrimSuffix(spelled, "\n") + "\n")
		}
	}
}

// Member is a key of an object with its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// NewMember encodes a value under a key.
func NewMember(key string, value any) Member {
	encoded, err := JSON(value)
	if err != nil {
		encoded = json.RawMessage("null")
	}
	return Member{key, encoded}
}

// MembersOf returns the members of an object in order, as far as it is valid.
func MembersOf(object []byte) (members []Member) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		var next Member
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&next.Value) != nil {
			break
		}
		next.Key, _ = key.(string)
		members = append(members, next)
	}
	return members
}

// ItemsOf returns the items of an array.
func ItemsOf(array json.RawMessage) (items []json.RawMessage) {
	_ = json.Unmarshal(array, &items) // The registry encoded it.
	return items
}

// unquote returns the text of a string, and any other value as JSON.
func unquote(value json.RawMessage) string {
	var spelled string
	if value[0] != '"' || json.Unmarshal(value, &spelled) != nil {
		return string(value)
	}
	return spelled
}
