package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 1 << 20

// quotedLiteral is where hujson repeats a bad value, which may be a secret.
var quotedLiteral = regexp.MustCompile(`(?s)invalid literal: .*`)

func readFile(path string, values layer) error {
	text, err := readText(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New("it is empty; for the defaults write {}, or remove it")
	}
	// The line feed ends a comment on the last line.
	document, err := hujson.Parse(append(text, '\n'))
	if err != nil {
		return fmt.Errorf("not valid JSON: %s", quotedLiteral.ReplaceAllLiteralString(
			strings.TrimPrefix(err.Error(), "hujson: "), `invalid value; text needs double quotes, and a backslash is written \\`))
	}
	document.Minimize()
	return readSection("", document, values)
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), maxFileBytes+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, errors.New("its encoding is not UTF-8 or UTF-16; save it as UTF-8")
	case len(text) > maxFileBytes:
		return nil, fmt.Errorf("it is larger than the limit of %d bytes", maxFileBytes)
	}
	return text, err
}

func readSection(prefix string, section hujson.Value, values layer) error {
	object, ok := section.Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("%s must be a JSON object", cmp.Or(strings.TrimSuffix(prefix, "."), "the file"))
	}
	for _, member := range object.Members {
		name := prefix + member.Name.Value.(hujson.Literal).String()
		setting, known := keys[name]
		_, repeated := values[name]
		var err error
		switch {
		case !known && !slices.ContainsFunc(Keys(), func(key string) bool { return strings.HasPrefix(key, name+".") }):
			err = unknownKey(name)
		case member.Value.Value.Kind() == 'n':
		case !known:
			err = readSection(name+".", member.Value, values)
		case repeated:
			err = fmt.Errorf("%s is set twice", name)
		case holdsControlCharacter(member.Value):
			err = fmt.Errorf(`%s holds a control character; in JSON a backslash is written \\`, name)
		default:
			values[name], err = setting.fromJSON(member.Value.Pack())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holdsControlCharacter catches "C:\temp\new", which is valid JSON and never what was meant.
func holdsControlCharacter(value hujson.Value) bool {
	for part := range value.All() {
		if literal, ok := part.Value.(hujson.Literal); ok && strings.ContainsAny(strings.TrimSpace(literal.String()), "\b\f\n\r\t\x00") {
			return true
		}
	}
	return false
}
