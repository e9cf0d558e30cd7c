package reading

import (
	"slices"
	"strings"

	"browserd/internal/text"
)

var (
	voidTags        = strings.Fields("area br col embed frame hr img input source track wbr")
	escapeText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
)

// HTML returns the tree as markup, with shadow content inside its host and a frame's body inside its iframe.
func (t *Tree) HTML() string {
	var out strings.Builder
	for i, root := range t.root.children {
		if i > 0 {
			out.WriteByte('\n')
		}
		writeHTML(&out, root)
	}
	return text.Clean(out.String())
}

func writeHTML(out *strings.Builder, n *node) {
	if n.tag == "" {
		out.WriteString(escapeText.Replace(n.text))
		return
	}
	out.WriteString("<" + n.tag)
	for _, attribute := range n.attributes {
		out.WriteString(" " + attribute.Key + `="` + escapeAttribute.Replace(attribute.Val) + `"`)
	}
	out.WriteByte('>')
	if slices.Contains(voidTags, n.tag) {
		return
	}
	if n.tag == "textarea" {
		out.WriteString(escapeText.Replace(n.value))
	}
	for _, child := range n.children {
		writeHTML(out, child)
	}
	out.WriteString("</" + n.tag + ">")
}
