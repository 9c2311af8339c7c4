package accounts

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"
)

// hashing caps the memory and the cores that a burst of sign-ins can take from check-ins.
var hashing = semaphore.NewWeighted(2)

const (
	costFormat          = "$argon2id$v=19$m=%d,t=%d,p=%d$"
	saltBytes, keyBytes = 16, 32
)

type cost struct {
	kibibytes, passes uint32
	threads           uint8
}

// currentCost is OWASP's recommendation for argon2id.
var currentCost = cost{kibibytes: 19 * 1024, passes: 2, threads: 1}

// encode returns a hash in the standard form, which records its cost and salt.
func (c cost) encode(ctx context.Context, password string, salt []byte) (string, error) {
	if err := hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer hashing.Release(1)
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.kibibytes, c.threads, keyBytes)
	return fmt.Sprintf(costFormat, c.kibibytes, c.passes, c.threads) +
		base64.RawStdEncoding.EncodeToString(salt) + "$" + base64.RawStdEncoding.EncodeToString(key), nil
}

func hashPassword(ctx context.Context, password string) (string, error) {
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	return currentCost.encode(ctx, password, salt)
}

// passwordMatches checks a password. It takes as long for an empty hash, so that timing doesn't reveal which accounts exist.
func passwordMatches(ctx context.Context, password, hash string) (bool, error) {
	var stored cost
	var rest string
	if _, err := fmt.Sscanf(hash, costFormat+"%s", &stored.kibibytes, &stored.passes, &stored.threads, &rest); err != nil {
		stored = currentCost
	}
	encodedSalt, _, _ := strings.Cut(rest, "$")
	salt, _ := base64.RawStdEncoding.DecodeString(encodedSalt)
	again, err := stored.encode(ctx, password, salt)
	if err != nil {
		return false, err
	}
	return subtle.ConstantTimeCompare([]byte(again), []byte(hash)) == 1, nil
}
