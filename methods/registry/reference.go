package registry

import (
	"fmt"
	"slices"
	"strings"
)

// Reference returns the Markdown reference of every method, family by family.
func (r *Registry) Reference() string {
	var page strings.Builder
	page.WriteString("# Methods\n\nGenerated from the registry by `make docs`. " +
		"[The protocol](protocol.md) explains contexts, errors and budgets, " +
		"and [Using it with agents](agents.md) targets and changes.\n\n" +
		"★ marks the tools of the `agent` profile; over MCP `page.goto` is `page_goto`. " +
		"Every method takes these, and any result may carry `notices`:\n\n")
	writeParams(&page, commonShape.fields)
	family := ""
	for _, method := range r.byFamily() {
		if method.family() != family {
			family = method.family()
			fmt.Fprintf(&page, "## %s\n\n", family)
		}
		star := ""
		if method.Agent {
			star = " ★"
		}
		fmt.Fprintf(&page, "### %s%s\n\n%s\n\n", method.Name, star, method.description())
		writeParams(&page, method.params.fields)
		if len(method.result.fields) > 0 {
			fmt.Fprintf(&page, "Result: `%s`\n\n", method.result.outline())
		}
	}
	return strings.TrimSuffix(page.String(), "\n")
}

// byFamily returns the methods with each family in one run, where its first method stands.
func (r *Registry) byFamily() []*Method {
	place := func(m *Method) int {
		return slices.IndexFunc(r.methods, func(first *Method) bool { return first.family() == m.family() })
	}
	return slices.SortedStableFunc(slices.Values(r.methods), func(a, b *Method) int { return place(a) - place(b) })
}

func writeParams(page *strings.Builder, fields []field) {
	if len(fields) == 0 {
		return
	}
	page.WriteString("| Parameter | Type | Meaning |\n|---|---|---|\n")
	for _, param := range fields {
		kind := param.outline()
		if kind == "" {
			kind = "any"
		}
		meaning := param.doc
		if meaning != "" && !strings.HasSuffix(meaning, ".") {
			meaning += "."
		}
		if param.enum != nil {
			meaning += " One of `" + strings.Join(param.enum, "`, `") + "`."
		}
		if param.fallback != "" {
			meaning += " Default `" + param.fallback + "`."
		}
		if param.required {
			meaning = "**Required.** " + strings.TrimSpace(meaning)
		}
		fmt.Fprintf(page, "| `%s` | `%s` | %s |\n", param.name, kind, strings.ReplaceAll(strings.TrimSpace(meaning), "|", `\|`))
	}
	page.WriteString("\n")
}

// outline spells a shape in one line, such as {count, matches: [{text, ref}]}.
func (s *shape) outline() string {
	switch {
	case s.kind == "array":
		return "[" + s.elem.outline() + "]"
	case s.fields == nil:
		return s.kind
	}
	members := make([]string, len(s.fields))
	for i, member := range s.fields {
		members[i] = member.name
		if inner := member.outline(); strings.Contains(inner, "{") && member.name != "changes" {
			members[i] += ": " + inner
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}
