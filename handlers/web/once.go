package web

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"daka/services/core/idempotency"
	"daka/services/family/joinrequests"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
	"daka/views"
)

// HasToken reports whether a posted form carries the token that views.Once puts in it.
func HasToken(c echo.Context) bool { return c.Request().PostForm.Get(views.TokenField) != "" }

// Once makes a parsed form idempotent: a repeat gets the first response, and a stale form can't undo a newer edit. A stored
// response is replayed only to the same staffID, which is 0 on routes that need no staff sign-in.
func (s *Site) Once(c echo.Context, staffID int64, handle echo.HandlerFunc) error {
	request, response := c.Request(), c.Response()
	defer c.SetRequest(request)
	ctx := editconflict.WithForm(request.Context(), Posted(c))
	if !HasToken(c) {
		return showAgain(ctx, c, handle)
	}
	form, err := formDigest(request, staffID)
	if err != nil {
		return err
	}

	children, requests := s.Sessions.Children(c), s.Sessions.Requests(c)
	var draft *draftReply
	earlier, err := s.Idempotency.Do(ctx, form, func(ctx context.Context, writing func() bool) ([]byte, error) {
		draft = &draftReply{out: response, mayStream: writing, outcome: outcome{Header: http.Header{}}}
		plain := request.WithContext(ctx)
		plain.Header = request.Header.Clone()
		plain.Header.Del("Accept-Encoding") // a stored response must suit any client that repeats the form
		c.SetRequest(plain)
		c.SetResponse(echo.NewResponse(draft, c.Echo()))
		defer c.SetResponse(response)
		if err := handle(c); err != nil {
			return nil, err
		}
		if draft.Status >= http.StatusBadRequest {
			return nil, nil // a refusal isn't stored, so the form can be sent again
		}
		kept := draft.kept(children, s.Sessions.Children(c))
		kept.Asked, kept.Dropped = requestsBeyond(s.Sessions.Requests(c), requests), requestsBeyond(requests, s.Sessions.Requests(c))
		kept.SignOutMark = s.Sessions.SignOutMark(c)
		return json.Marshal(kept)
	})
	switch {
	case err != nil:
		return err
	case earlier != nil && response.Committed:
		return nil
	case earlier != nil:
		c.Set(studentCookie, nil) // the discarded attempt may have changed the cached cookies
		c.Set(requestCookie, nil)
		return s.replay(c, earlier)
	default:
		return draft.send()
	}
}

// showAgain answers a form that lacks its token. The handler's write is refused like any other, so it shows its own form again.
// A form of one button has no such page, and gets one that offers to send its hidden fields again.
func showAgain(ctx context.Context, c echo.Context, handle echo.HandlerFunc) error {
	request, noToken := c.Request(), problem.New(problem.Invalid, "form_without_token")
	c.SetRequest(request.WithContext(idempotency.WithoutWrites(ctx, noToken)))
	if err := handle(c); !errors.Is(err, noToken) {
		return err
	}
	return RenderStatus(c, statusOf(noToken), views.SendAgain(Page(c), noToken, local(request.URL), request.PostForm))
}

// formDigest is the form's idempotency key. It covers all that was sent, so a form that was edited after going back counts as new.
func formDigest(r *http.Request, staffID int64) (string, error) {
	sum := sha256.New()
	fmt.Fprintln(sum, staffID, r.URL.RequestURI(), r.PostForm.Encode())
	if r.MultipartForm != nil {
		for _, field := range slices.Sorted(maps.Keys(r.MultipartForm.File)) {
			file, header, err := r.FormFile(field)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(sum, "%q %d\n", field, header.Size)
			_, err = io.Copy(sum, file)
			_ = file.Close()
			if err != nil {
				return "", fmt.Errorf("reading the file in field %s: %w", field, err)
			}
		}
	}
	return string(sum.Sum(nil)), nil
}

// outcome is a stored response. It lists the children who were signed in and out instead of the student cookie, because
// replaying that cookie would undo a sibling's later sign-in. Join requests are listed likewise. Its field names are stored.
type outcome struct {
	Status              int
	Header              http.Header
	Body                []byte
	SignedIn, SignedOut []Child
	Asked, Dropped      []joinrequests.Held
	SignOutMark         string // the device's mark when the form was first sent
}

func (s *Site) replay(c echo.Context, kept []byte) error {
	var first outcome
	if err := json.Unmarshal(kept, &first); err != nil {
		return fmt.Errorf("decoding the stored reply: %w", err)
	}
	if s.Sessions.SignedOutSince(c, first.SignOutMark) { // the Back button mustn't undo a sign-out
		first.SignedIn, first.Asked = nil, nil
	}
	for _, held := range first.Dropped {
		if err := s.Sessions.DropRequest(c, held.ID); err != nil {
			return err
		}
	}
	for _, held := range requestsBeyond(first.Asked, s.Sessions.requests.read(c)) {
		if err := s.Sessions.HoldRequest(c, held); err != nil {
			return err
		}
	}
	for _, child := range first.SignedOut {
		if err := s.Sessions.RemoveChild(c, child.ID); err != nil {
			return err
		}
	}
	for _, child := range first.SignedIn {
		if err := s.Sessions.AddChild(c, child); err != nil {
			return err
		}
	}
	first.writeHead(c.Response())
	_, err := c.Response().Write(first.Body)
	return err
}

func (o outcome) writeHead(out *echo.Response) {
	header := out.Header()
	cookies := slices.Concat(header["Set-Cookie"], o.Header["Set-Cookie"])
	maps.Copy(header, o.Header)
	header["Set-Cookie"] = cookies
	out.WriteHeader(o.Status)
}

// draftReply buffers a response until the request is known not to be a repeat. A progress page is streamed as it is flushed.
type draftReply struct {
	outcome
	out       *echo.Response
	mayStream func() bool
	sent      int
}

func (d *draftReply) Header() http.Header { return d.outcome.Header }

func (d *draftReply) WriteHeader(status int) { d.Status = status }

func (d *draftReply) Write(part []byte) (int, error) {
	d.Body = append(d.Body, part...)
	return len(part), nil
}

// Flush ignores a disconnected client, because the whole page must still be stored for a repeat.
func (d *draftReply) Flush() {
	if d.mayStream() && d.send() == nil {
		d.out.Flush()
	}
}

func (d *draftReply) send() error {
	if !d.out.Committed {
		d.writeHead(d.out)
	}
	unsent := d.Body[d.sent:]
	d.sent = len(d.Body)
	_, err := d.out.Write(unsent)
	return err
}

func (d *draftReply) kept(before, after []Child) outcome {
	kept := d.outcome
	kept.SignedIn, kept.SignedOut = without(after, before), without(before, after)
	kept.Header = kept.Header.Clone()
	kept.Header["Set-Cookie"] = slices.DeleteFunc(kept.Header["Set-Cookie"], func(line string) bool {
		return strings.HasPrefix(line, studentCookie+"=") || strings.HasPrefix(line, requestCookie+"=")
	})
	return kept
}

func without(children, others []Child) []Child {
	return slices.DeleteFunc(slices.Clone(children), func(child Child) bool { return slices.Contains(others, child) })
}
