// Package readers signs families in from a partner's app, and lists the users who asked the app to remind them.
// A reader is one user of such an app. Issue makes their one-time link, Arrive redeems it, and Link ties them to a child.
package readers

import (
	"bytes"
	"context"
	"crypto/cipher"
	"errors"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Service serves the readers of partners' apps.
type Service struct {
	DB   *store.DB
	Keys *secret.Keys
	Now  func() time.Time
}

// Reader is one user of a partner's app.
type Reader struct {
	// Scope is the partner's ReaderScope. Phones' cookies hold it under the name Partner.
	Scope string `json:"Partner"`
	ID    string
}

// PartnerOf returns the partner whose app a reader uses.
func (s *Service) PartnerOf(ctx context.Context, reader Reader) (model.Partner, error) {
	partner, err := s.DB.PartnerByReaderScope(ctx, reader.Scope)
	if errors.Is(err, store.ErrNotFound) { // a restore went back to before the partner was added
		return partner, problem.New(problem.Conflict, "reader_offer_gone")
	}
	return partner, err
}

func (s *Service) hashOf(reader Reader) []byte {
	return s.Keys.Hash("reader", reader.Scope+"\x00"+reader.ID)
}

// OwnsLink reports whether a link belongs to a reader.
func (s *Service) OwnsLink(reader Reader, link model.ReaderLink) bool {
	return bytes.Equal(s.hashOf(reader), link.ReaderHash)
}

func idCipher(keys *secret.Keys, readerHash []byte) cipher.AEAD {
	return keys.Cipher("reader id", string(readerHash))
}

func (s *Service) encrypt(reader Reader) []byte {
	return idCipher(s.Keys, s.hashOf(reader)).Seal(nil, nil, []byte(reader.ID), nil)
}

// Decrypt returns the reader's ID, which a link stores only while its reminder is on.
func Decrypt(keys *secret.Keys, link model.ReaderLink) (string, error) {
	id, err := idCipher(keys, link.ReaderHash).Open(nil, nil, link.EncryptedReader, nil)
	return string(id), err
}
