package joinrequests

import (
	"context"
	"crypto/cipher"
	"encoding/json"
	"fmt"

	"daka/services/partner/readers"
	"daka/services/storage/store"
)

func (s *Service) keeperHash(reader readers.Reader) []byte {
	return s.Keys.Hash("request keeper", reader.Scope+"\x00"+reader.ID)
}

// keptCipher encrypts a Held, which has its class link's token.
func (s *Service) keptCipher(reader readers.Reader) cipher.AEAD {
	return s.Keys.Cipher("kept request", string(s.keeperHash(reader)))
}

// Keep lets the WeChat user who made a request get it back after their cookies are gone.
func (s *Service) Keep(ctx context.Context, reader readers.Reader, held Held) error {
	plain, err := json.Marshal(held)
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		return tx.KeepRequest(ctx, held.ID, s.keeperHash(reader), s.keptCipher(reader).Seal(nil, nil, plain, nil))
	})
}

// Kept returns a WeChat user's requests that are waiting, or whose sign-in is.
func (s *Service) Kept(ctx context.Context, reader readers.Reader) (kept []Held, err error) {
	copies, err := s.DB.KeptRequests(ctx, s.keeperHash(reader))
	if err != nil {
		return nil, fmt.Errorf("listing the kept requests: %w", err)
	}
	for _, encrypted := range copies {
		plain, err := s.keptCipher(reader).Open(nil, nil, encrypted, nil)
		if err != nil {
			return nil, fmt.Errorf("decrypting a kept request: %w", err)
		}
		var held Held
		if err := json.Unmarshal(plain, &held); err != nil {
			return nil, fmt.Errorf("decoding a kept request: %w", err)
		}
		status, err := s.StatusOf(ctx, held)
		if err != nil {
			return nil, err
		}
		if status.Standing == StillWaiting || status.Standing == LetIn {
			kept = append(kept, held)
		}
	}
	return kept, nil
}

// Release ends Keep once the phone has its sign-in. From then on, only a link that the guardian agrees to brings the family back.
func (s *Service) Release(ctx context.Context, held Held) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.DropKeptRequest(ctx, held.ID) })
}
