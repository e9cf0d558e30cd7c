package filestore

import (
	"path"
	"strings"
	"unicode"
)

const (
	// maxNameBytes is what common file systems take.
	maxNameBytes      = 255
	maxExtensionBytes = 16
)

// CleanName returns the last part of a name as one line of well-formed text, without the
// controls that could disguise its extension. A long one is shortened before its extension.
func CleanName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return -1
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	if len(name) > maxNameBytes {
		extension := path.Ext(name)
		if len(extension) > maxExtensionBytes {
			extension = ""
		}
		name = strings.ToValidUTF8(name[:maxNameBytes-len(extension)], "") + extension
	}
	if name = strings.TrimSpace(name); strings.Trim(name, ".") == "" {
		return "file"
	}
	return name
}
