package profiles

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// formatVersion is that of the files written now. Every older one must still open.
	formatVersion = 1
	iterations    = 600_000
	maxIterations = 10_000_000
	maxCiphers    = 64
)

// Profile is what a file holds.
type Profile struct {
	SavedAt time.Time `json:"saved_at"`
	Sites   []string  `json:"sites"`
	// Context is the checkpoint of the context.
	Context json.RawMessage `json:"context"`
}

// envelope is the file. It has either the profile, or the profile's JSON sealed
// with AES-256-GCM, nonce first, under a key from PBKDF2-SHA256.
type envelope struct {
	Format     int      `json:"format"`
	Profile    *Profile `json:"profile,omitempty"`
	Salt       []byte   `json:"salt,omitempty"`
	Iterations int      `json:"iterations,omitempty"`
	Sealed     []byte   `json:"sealed,omitempty"`
}

var (
	// ErrCorrupt is the cause for a file that is not a profile.
	ErrCorrupt  = errors.New("its file is corrupt")
	errWrongKey = errors.New("state_key is not the key that it was saved with, or its file is corrupt")
	errNoKey    = errors.New("it is encrypted and state_key is not set")
)

// codec reads and writes files. Deriving a key is slow on purpose, so keys are
// kept, and new files reuse the salt of one that was read.
type codec struct {
	key string

	mu      sync.Mutex
	salt    []byte
	ciphers map[string]cipher.AEAD
}

func (c *codec) cipher(salt []byte, rounds int) (cipher.AEAD, []byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.salt == nil && rounds == iterations {
		if c.salt = salt; salt == nil {
			c.salt = []byte(rand.Text())
		}
	}
	if salt == nil {
		salt = c.salt
	}
	id := fmt.Sprintf("%d %x", rounds, salt)
	if c.ciphers[id] == nil {
		derived, err := pbkdf2.Key(sha256.New, c.key, salt, rounds, 32)
		if err != nil {
			return nil, nil, err
		}
		block, err := aes.NewCipher(derived)
		if err != nil {
			return nil, nil, err
		}
		if c.ciphers == nil || len(c.ciphers) >= maxCiphers {
			c.ciphers = map[string]cipher.AEAD{}
		}
		if c.ciphers[id], err = cipher.NewGCMWithRandomNonce(block); err != nil {
			return nil, nil, err
		}
	}
	return c.ciphers[id], salt, nil
}

func (c *codec) encode(profile Profile) ([]byte, error) {
	if c.key == "" {
		return json.Marshal(envelope{Format: formatVersion, Profile: &profile})
	}
	plain, err := json.Marshal(profile)
	if err != nil {
		return nil, err
	}
	sealer, salt, err := c.cipher(nil, iterations)
	if err != nil {
		return nil, err
	}
	return json.Marshal(envelope{Format: formatVersion, Salt: salt, Iterations: iterations, Sealed: sealer.Seal(nil, nil, plain, nil)})
}

func (c *codec) decode(content []byte) (*Profile, error) {
	var file envelope
	err := json.Unmarshal(content, &file)
	switch {
	case file.Format > formatVersion:
		return nil, fmt.Errorf("it is in format %d, from a newer browserd", file.Format)
	case err != nil || file.Format < 1:
		return nil, ErrCorrupt
	case file.Profile != nil:
		return file.Profile, nil
	case len(file.Salt) == 0 || file.Iterations < 1 || file.Iterations > maxIterations:
		return nil, ErrCorrupt
	case c.key == "":
		return nil, errNoKey
	}
	opener, _, err := c.cipher(file.Salt, file.Iterations)
	if err != nil {
		return nil, err
	}
	plain, err := opener.Open(nil, nil, file.Sealed, nil)
	if err != nil {
		return nil, errWrongKey
	}
	if json.Unmarshal(plain, &file.Profile) != nil || file.Profile == nil {
		return nil, ErrCorrupt
	}
	return file.Profile, nil
}
