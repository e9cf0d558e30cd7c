// Package ownerdir names the folder that holds an owner's data.
package ownerdir

import (
	"crypto/sha256"
	"fmt"
	"regexp"
)

var plain = regexp.MustCompile(`^[a-z0-9_][a-z0-9_-]{0,63}$`)

// Name returns a folder name that no other owner has. Only lower-case names stand
// as they are, since a file system may ignore case. Data on disk depends on this mapping.
func Name(owner string) string {
	if plain.MatchString(owner) {
		return owner
	}
	return fmt.Sprintf("+%x", sha256.Sum256([]byte(owner)))
}
