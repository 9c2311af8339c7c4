package web

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/gorilla/securecookie"
	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"daka/services/platform/secret"
)

// valueKey is the only key of a session's values. It isn't stored.
const valueKey = "value"

// cookie is a signed and encrypted cookie that holds one T. A read sees what the same request has written or removed.
type cookie[T any] struct {
	name  string
	store *sessions.CookieStore
}

func newCookie[T any](keys *secret.Keys, name, path string, lifetime time.Duration, secure bool) cookie[T] {
	store := sessions.NewCookieStore(keys.For(name+" signing"), keys.For(name+" encryption"))
	store.Options = &sessions.Options{Path: path, HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode}
	store.MaxAge(int(lifetime.Seconds()))
	store.Codecs[0].(*securecookie.SecureCookie).SetSerializer(serializer[T]{})
	return cookie[T]{name: name, store: store}
}

// read returns the zero value for a missing, forged, damaged or expired cookie.
func (k cookie[T]) read(c echo.Context) T {
	value, known := c.Get(k.name).(T)
	if !known {
		session, _ := k.store.New(c.Request(), k.name)
		value, _ = session.Values[valueKey].(T)
		c.Set(k.name, value)
	}
	return value
}

func (k cookie[T]) write(c echo.Context, value T) error {
	session := sessions.NewSession(k.store, k.name)
	session.Options = k.store.Options
	session.Values[valueKey] = value
	if err := session.Save(c.Request(), c.Response()); err != nil {
		return fmt.Errorf("write cookie %s: %w", k.name, err)
	}
	c.Set(k.name, value)
	return nil
}

func (k cookie[T]) remove(c echo.Context) {
	options := *k.store.Options
	options.MaxAge = -1
	c.SetCookie(sessions.NewCookie(k.name, "", &options))
	var none T
	c.Set(k.name, none)
}

// serializer stores a []int64 as varints, and any other T as JSON. Phones hold cookies in both formats.
// It replaces gorilla's gob, whose decoder would be built anew for every request.
type serializer[T any] struct{}

func (serializer[T]) Serialize(values any) ([]byte, error) {
	value := values.(map[any]any)[valueKey]
	if numbers, ok := value.([]int64); ok {
		return packVarints(numbers), nil
	}
	return json.Marshal(value)
}

func (serializer[T]) Deserialize(stored []byte, values any) (err error) {
	var value T
	if numbers, ok := any(&value).(*[]int64); ok {
		*numbers, err = unpackVarints(stored)
	} else {
		err = json.Unmarshal(stored, &value)
	}
	if err != nil {
		return err
	}
	(*values.(*map[any]any))[valueKey] = value
	return nil
}

func packVarints(numbers []int64) []byte {
	var packed []byte
	for _, number := range numbers {
		packed = binary.AppendVarint(packed, number)
	}
	return packed
}

func unpackVarints(packed []byte) ([]int64, error) {
	var numbers []int64
	for len(packed) > 0 {
		number, size := binary.Varint(packed)
		if size <= 0 {
			return nil, errors.New("malformed varint")
		}
		numbers, packed = append(numbers, number), packed[size:]
	}
	return numbers, nil
}
