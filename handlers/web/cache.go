package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"

	"daka/services/platform/cache"
)

const cacheBytes = 32 << 20

// Asset is a response that is rendered and compressed once, and then sent to many clients.
type Asset struct {
	contentType, etag []string
	plain, packed     encoded
}

type encoded struct {
	body   []byte
	length []string
}

func encode(body []byte) encoded {
	return encoded{body: body, length: []string{strconv.Itoa(len(body))}}
}

// NewAsset compresses a body and computes its ETag.
func NewAsset(contentType string, body []byte) *Asset {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(body) // writing to a buffer can't fail
	_ = writer.Close()
	sum := sha256.Sum256(body)
	// The tag is weak because it stands for both encodings.
	etag := `W/"` + base64.RawURLEncoding.EncodeToString(sum[:12]) + `"`
	return &Asset{contentType: []string{contentType}, etag: []string{etag}, plain: encode(body), packed: encode(packed.Bytes())}
}

// HTMLAsset renders a page into an asset.
func HTMLAsset(ctx context.Context, page templ.Component) (*Asset, error) {
	return RenderedAsset(ctx, echo.MIMETextHTMLCharsetUTF8, page)
}

// RenderedAsset is HTMLAsset for any type of content.
func RenderedAsset(ctx context.Context, contentType string, page templ.Component) (*Asset, error) {
	var body bytes.Buffer
	if err := page.Render(ctx, &body); err != nil {
		return nil, err
	}
	return NewAsset(contentType, body.Bytes()), nil
}

// Text returns the uncompressed body.
func (a *Asset) Text() string { return string(a.plain.body) }

// Policy holds the Cache-Control and Vary headers of an Asset.
type Policy struct {
	cacheControl, vary []string
}

// The caching policies of public responses. A CDN may keep a board for two seconds.
var (
	PagePolicy       = Policy{cacheControl: []string{boardCaching}, vary: []string{"Accept-Encoding, Accept-Language, Cookie"}}
	CookielessPolicy = Policy{cacheControl: []string{boardCaching}, vary: []string{"Accept-Encoding, Accept-Language"}}
	EmbedPolicy      = Policy{cacheControl: []string{embedCaching}, vary: []string{"Accept-Encoding, Accept-Language"}}
	VersionedPolicy  = Policy{cacheControl: []string{"public, max-age=31536000, immutable"}, vary: []string{"Accept-Encoding"}}
	HourPolicy       = Policy{cacheControl: []string{"public, max-age=3600"}, vary: []string{"Accept-Encoding"}}

	gzipEncoding = []string{"gzip"}
)

const boardCaching = "public, max-age=0, s-maxage=2"

// embedCaching has no s-maxage, which would forbid a CDN to serve anything stale (RFC 9111, 5.2.2.10). Together with
// patienceMillis in static/embed-frame.js, it keeps a withdrawn name on screen for ten minutes at most.
const embedCaching = "public, max-age=2, stale-while-revalidate=10, stale-if-error=300"

// Send answers with the asset, or with 304 if the client has it.
func (a *Asset) Send(c echo.Context, policy Policy) error {
	r, header := c.Request(), c.Response().Header()
	header["Etag"], header["Vary"] = a.etag, policy.vary
	if header["Set-Cookie"] == nil && !inDraft(c) {
		header["Cache-Control"] = policy.cacheControl
	}
	if strings.Contains(r.Header.Get("If-None-Match"), a.etag[0][len("W/"):]) {
		return c.NoContent(http.StatusNotModified)
	}
	content := a.plain
	if acceptsGzip(r) {
		content = a.packed
		header["Content-Encoding"] = gzipEncoding
	}
	header["Content-Type"], header["Content-Length"] = a.contentType, content.length
	return writeWhole(c, content.body)
}

// Cache holds public responses, and never anything personal. A response with a child's public name must be read with At, under
// its board's Version or a NamedVersion, so that a withdrawn name disappears.
type Cache = cache.Cache[any, any, *Asset]

// NewCache returns a cache of bounded size. Its keys must be made of validated values only.
func NewCache() *Cache {
	const overhead = 512
	return cache.New[any, any](cacheBytes, func(a *Asset) int { return overhead + len(a.plain.body) + len(a.packed.body) })
}
