package mcp

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserd/internal/readable"
	"browserd/internal/text"
)

const (
	imageKey = "image_base64"
	// maxImageDepth bounds the work on a script's value; no result of ours is as deep.
	maxImageDepth = 32
)

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// images collects the image blocks of a result.
type images []sdk.Content

// extract returns value with a mention in the place of each image.
func (found *images) extract(value json.RawMessage, depth int) json.RawMessage {
	if depth > maxImageDepth || !bytes.Contains(value, []byte(`"`+imageKey+`":`)) {
		return value
	}
	var parts [][]byte
	switch value[0] {
	case '[':
		for _, item := range readable.ItemsOf(value) {
			parts = append(parts, found.extract(item, depth+1))
		}
	case '{':
		for _, member := range readable.MembersOf(value) {
			if member.Key == imageKey && found.add(member.Value) {
				member = readable.NewMember("image", "attached")
			}
			key, _ := text.JSON(member.Key)
			parts = append(parts, slices.Concat(key, []byte(":"), found.extract(member.Value, depth+1)))
		}
	default:
		return value
	}
	return slices.Concat(value[:1], bytes.Join(parts, []byte(",")), value[len(value)-1:])
}

// add reports whether the value was an image. Anything else stays text.
func (found *images) add(value json.RawMessage) bool {
	var data []byte
	if json.Unmarshal(value, &data) != nil {
		return false
	}
	mimeType := http.DetectContentType(data)
	if !slices.Contains(imageTypes, mimeType) {
		return false
	}
	*found = append(*found, &sdk.ImageContent{Data: data, MIMEType: mimeType})
	return true
}
