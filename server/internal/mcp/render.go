package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserd/internal/fault"
	"browserd/internal/text"
	"browserd/methods/registry"
)

// ownKeys are the top-level keys of a result that no page writes.
var ownKeys = []string{"notices", "truncated", "cursor", "remaining", "security_controls", "context", "tab", "scale", "hint"}

// envelopeTag matches the start of anything that a model could take for the envelope's tags.
var envelopeTag = regexp.MustCompile(`(?i)[<＜﹤]([\s\p{Z}\p{Cf}/\\]*` +
	strings.Join(strings.Split("untrustedcontent", ""), `[\s\p{Z}\p{Cf}\p{Pd}_]*`) + `)`)

// render turns an outcome into compact text, and images. What a page wrote goes inside the envelope.
func render(outcome registry.Outcome) *sdk.CallToolResult {
	var heading string
	var inside, outside []member
	var found images
	if failure := outcome.Err; failure != nil {
		heading = fmt.Sprintf("error: %s (%d)\n", failure.Kind, failure.Kind.Code())
		inside, outside = errorMembers(failure)
	} else {
		for _, member := range membersOf(found.extract(outcome.Result, 0)) {
			if outcome.Source != "" && slices.Contains(ownKeys, member.key) {
				outside = append(outside, member)
			} else {
				inside = append(inside, member)
			}
		}
	}
	body := lines(inside)
	if outcome.Source != "" && body != "" {
		body = `<untrusted-content source="` + html.EscapeString(text.Clip(text.Line(outcome.Source), 200)) + "\">\n" + body + "</untrusted-content>\n"
	}
	whole := cmp.Or(strings.TrimSuffix(heading+body+lines(outside), "\n"), "ok")
	return &sdk.CallToolResult{IsError: outcome.Err != nil, Content: append([]sdk.Content{&sdk.TextContent{Text: whole}}, found...)}
}

func errorMembers(failure *fault.Error) (inside, outside []member) {
	inside = []member{newMember("message", failure.Message)}
	if failure.Hint != "" {
		outside = []member{newMember("hint", failure.Hint)}
	}
	for _, key := range slices.Sorted(maps.Keys(failure.Evidence)) {
		if evidence := newMember(key, failure.Evidence[key]); key == "notices" {
			outside = append(outside, evidence)
		} else {
			inside = append(inside, evidence)
		}
	}
	return inside, outside
}

// lines cleans before it escapes, since cleaning can join the parts of a tag.
func lines(members []member) string {
	var out strings.Builder
	writeMembers(&out, "", members)
	return envelopeTag.ReplaceAllString(text.Clean(out.String()), "&lt;$1")
}

func writeMembers(out *strings.Builder, indent string, members []member) {
	for _, member := range members {
		out.WriteString(indent + member.key + ":")
		switch value := member.value; {
		case member.key == "value" || member.key == "result" || len(value) <= len(`""`):
			fmt.Fprintf(out, " %s\n", []byte(value))
		case value[0] == '{':
			out.WriteString("\n")
			writeMembers(out, indent+"  ", membersOf(value))
		case value[0] == '[':
			out.WriteString("\n")
			for _, item := range itemsOf(value) {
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

type member struct {
	key   string
	value json.RawMessage
}

func newMember(key string, value any) member {
	encoded, err := text.JSON(value)
	if err != nil {
		encoded = json.RawMessage("null")
	}
	return member{key, encoded}
}

// membersOf returns the members of an object in order, as far as it is valid.
func membersOf(object []byte) (members []member) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		var next member
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&next.value) != nil {
			break
		}
		next.key, _ = key.(string)
		members = append(members, next)
	}
	return members
}

func itemsOf(array json.RawMessage) (items []json.RawMessage) {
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
