package web

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/a-h/templ"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"

	"daka/views"
)

var (
	buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	// Compressing a student's page takes about 17% of its request, so this is klauspost's gzip at its fastest level.
	compressors = sync.Pool{New: func() any {
		writer, _ := gzip.NewWriterLevel(io.Discard, gzip.BestSpeed)
		return writer
	}}
)

// Render sends a private page, which no cache may keep.
func Render(c echo.Context, page templ.Component) error { return RenderStatus(c, http.StatusOK, page) }

// RenderStatus is Render with a status. Nothing is sent unless the whole page renders.
func RenderStatus(c echo.Context, status int, page templ.Component) error {
	body := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(body)
	body.Reset()
	if err := page.Render(views.Private(renderContext(c)), body); err != nil {
		return err
	}
	header := c.Response().Header()
	if acceptsGzip(c.Request()) {
		packed := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(packed)
		packed.Reset()
		if err := compress(packed, body.Bytes()); err != nil {
			return err
		}
		header.Set("Content-Encoding", "gzip")
		body = packed
	}
	header.Set("Content-Length", strconv.Itoa(body.Len()))
	return c.HTMLBlob(status, body.Bytes())
}

func compress(out io.Writer, content []byte) error {
	writer := compressors.Get().(*gzip.Writer)
	defer compressors.Put(writer)
	writer.Reset(out)
	if _, err := writer.Write(content); err != nil {
		return err
	}
	return writer.Close()
}

func acceptsGzip(r *http.Request) bool {
	_, rest, named := strings.Cut(r.Header.Get("Accept-Encoding"), "gzip")
	weight, _, _ := strings.Cut(rest, ",")
	_, weight, weighted := strings.Cut(weight, "q=")
	return named && (!weighted || strings.Trim(weight, "0. ") != "")
}

// SVG is the content type of an SVG image.
const SVG = "image/svg+xml; charset=utf-8"
