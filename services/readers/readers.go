// Package readers lets families in from a partner's app, and lists those who asked it to remind them.
package readers

import (
	"bytes"
	"crypto/cipher"
	"time"

	"daka/services/secret"
	"daka/services/store"
)

// Service serves the readers of partners' apps.
type Service struct {
	DB   *store.DB
	Keys *secret.Keys
	Now  func() time.Time
}

// Reader is one user of a partner's app. A partner is known by the name of its keys, which outlasts a key and a campaign.
type Reader struct {
	Partner, ID string
}

func (s *Service) hashOf(reader Reader) []byte {
	return s.Keys.Hash("reader", reader.Partner+"\x00"+reader.ID)
}

// Is reports whether a link is this reader's.
func (s *Service) Is(reader Reader, link store.ReaderLink) bool {
	return bytes.Equal(s.hashOf(reader), link.ReaderHash)
}

func idCipher(keys *secret.Keys, readerHash []byte) cipher.AEAD {
	return keys.Cipher("reader id", string(readerHash))
}

func (s *Service) seal(reader Reader) []byte {
	return idCipher(s.Keys, s.hashOf(reader)).Seal(nil, nil, []byte(reader.ID), nil)
}

// Unseal returns the reader's id that a link keeps for reminders.
func Unseal(keys *secret.Keys, link store.ReaderLink) (string, error) {
	id, err := idCipher(keys, link.ReaderHash).Open(nil, nil, link.SealedReader, nil)
	return string(id), err
}
