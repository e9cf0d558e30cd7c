package cli

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"browserd/methods"
	"browserd/methods/registry"
)

var methodHeading = regexp.MustCompile(`(?m)^### (\S+)`)

// printHelp adds the methods to the help of call: their names, or the reference entry of the one that is named.
func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	if command := parsed.Selected(); command == nil || command.Name != "call" {
		return kong.DefaultHelpPrinter(options, parsed)
	}
	reference := registry.New(registry.Options{}, methods.All(nil)...).Reference()
	named := ""
	for _, part := range parsed.Path {
		if part.Positional != nil && part.Positional.Name == "method" {
			named = parsed.Value(part).String()
		}
	}
	families := map[string][]string{}
	for _, at := range methodHeading.FindAllStringSubmatchIndex(reference, -1) {
		name := reference[at[2]:at[3]]
		if name == named {
			entry, _, _ := strings.Cut(reference[at[2]:], "\n#")
			_, err := fmt.Fprintln(parsed.Stdout, strings.TrimSpace(entry))
			return err
		}
		family, rest, _ := strings.Cut(name, ".")
		families[family] = append(families[family], rest)
	}
	listing := "\nMethods:\n"
	for _, family := range slices.Sorted(maps.Keys(families)) {
		listing += fmt.Sprintf("  %-11s %s\n", family+".", strings.Join(families[family], " "))
	}
	if err := kong.DefaultHelpPrinter(options, parsed); err != nil {
		return err
	}
	_, err := fmt.Fprint(parsed.Stdout, listing)
	return err
}
