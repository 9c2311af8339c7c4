// Package secret keeps the installation's one secret, which lives outside the database,
// and everything that is derived from it.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const minSecretLength = 32

// Keys derives a separate key for each purpose from the secret.
type Keys struct {
	secret []byte
	codes  cipher.Block
}

// New returns the keys of a secret.
func New(secret string) (*Keys, error) {
	if len(secret) < minSecretLength {
		return nil, fmt.Errorf("the secret must have at least %d characters", minSecretLength)
	}
	keys := &Keys{secret: []byte(secret)}
	codes, err := aes.NewCipher(keys.For("student codes"))
	if err != nil {
		return nil, err
	}
	keys.codes = codes
	return keys, nil
}

// Load reads the secret in path. The error is fs.ErrNotExist if there is none.
func Load(path string) (*Keys, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return New(strings.TrimSpace(string(text)))
}

// Generate stores a new secret in path, unless there is one, and returns what path then holds.
func Generate(path string) (*Keys, error) {
	draft, err := os.CreateTemp(filepath.Dir(path), ".secret-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(writeNewSecret(draft), draft.Close()); err != nil {
		return nil, err
	}
	// Unlike a rename, a link never replaces the secret of a process that started a moment earlier.
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return Load(path)
}

func writeNewSecret(file *os.File) error {
	if _, err := file.WriteString(rand.Text() + rand.Text() + "\n"); err != nil {
		return err
	}
	return file.Sync()
}

// Reveal returns the secret itself, for a backup.
func (k *Keys) Reveal() string { return string(k.secret) }

// For returns the 32-byte key of one purpose.
func (k *Keys) For(purpose string) []byte { return sign(k.secret, purpose) }

// Hash returns a keyed hash of value. The hash can be used to look the value up, but a copy of the database is no help in guessing it.
func (k *Keys) Hash(purpose, value string) []byte { return sign(k.For(purpose), value) }

func sign(key []byte, message string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(message))
	return mac.Sum(nil)
}

// Cipher returns authenticated encryption that only someone who knows both the secret and value can open.
func (k *Keys) Cipher(purpose, value string) cipher.AEAD {
	block, _ := aes.NewCipher(k.Hash(purpose, value)) // a hash has the length of a key
	aead, _ := cipher.NewGCMWithRandomNonce(block)    // and the block is AES
	return aead
}
