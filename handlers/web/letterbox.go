package web

import (
	"net/http"
	"time"

	"github.com/gorilla/securecookie"
	"github.com/labstack/echo/v4"

	"daka/services/secret"
)

// letter is a notice for an address.
type letter struct {
	Address string
	Notice
}

// letterbox is one encrypted cookie that holds a letter, or another small value.
type letterbox struct {
	cookie http.Cookie
	codec  *securecookie.SecureCookie
}

func newLetterbox(keys *secret.Keys, name string, lifetime time.Duration, secure bool) *letterbox {
	seconds := int(lifetime.Seconds())
	return &letterbox{
		http.Cookie{Name: name, Path: "/", MaxAge: seconds, HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode},
		securecookie.New(keys.For(name+" signing"), keys.For(name+" encryption")).
			MaxAge(seconds).SetSerializer(securecookie.JSONEncoder{}),
	}
}

func (b letterbox) read(c echo.Context) letter { return readLetter[letter](c, &b) }

// readLetter takes a forged, damaged or expired cookie for none, and one that this request has removed.
func readLetter[Content any](c echo.Context, b *letterbox) (content Content) {
	if removed, _ := c.Get(b.cookie.Name).(bool); removed {
		return content
	}
	if cookie, err := c.Cookie(b.cookie.Name); err == nil {
		_ = b.codec.Decode(b.cookie.Name, cookie.Value, &content)
	}
	return content
}

func (b letterbox) write(c echo.Context, content any) (err error) {
	if b.cookie.Value, err = b.codec.Encode(b.cookie.Name, content); err == nil {
		c.SetCookie(&b.cookie)
	}
	return err
}

func (b letterbox) remove(c echo.Context) {
	c.Set(b.cookie.Name, true)
	b.cookie.MaxAge = -1
	c.SetCookie(&b.cookie)
}
