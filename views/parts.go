package views

import (
	"bytes"
	"context"
	"io"

	"github.com/a-h/templ"

	"daka/services/platform/cache"
)

const partsBytes = 4 << 20

// Parts caches rendered fragments of personal pages that many children have in common, such as a week of a calendar.
type Parts = cache.Cache[partKey, int64, []byte]

type partKey struct {
	locale     *Locale
	campaignID int64
	content    any
}

// NewParts returns an empty cache of bounded size.
func NewParts() *Parts {
	const overhead = 256
	return cache.New[partKey, int64](partsBytes, func(part []byte) int { return overhead + len(part) })
}

// Shared renders its children once for each language, campaign revision and value of content, and then from the cache. content
// must be comparable, cover all else that the children depend on, and hold nothing that identifies a child.
func Shared(p Page, content any) templ.Component {
	parts, locale, campaign := p.Parts, p.Locale, p.Campaign
	return templ.ComponentFunc(func(ctx context.Context, out io.Writer) error {
		children := templ.GetChildren(ctx)
		ctx = templ.ClearChildren(ctx)
		if parts == nil || campaign == nil || content == nil {
			return children.Render(ctx, out)
		}
		key := partKey{locale: locale, campaignID: campaign.ID, content: content}
		part, err := parts.At(ctx, key, campaign.Revision, func(ctx context.Context) ([]byte, error) {
			var part bytes.Buffer
			err := children.Render(ctx, &part)
			return part.Bytes(), err
		})
		if err != nil {
			return err
		}
		_, err = out.Write(part)
		return err
	})
}

// frame returns the Shared key for the header or the footer of a child's own page. On other pages it is nil, which turns caching off.
func (p Page) frame(part string) any {
	if p.Campaign == nil || p.LinkQuery != "" || p.Address != p.Paths().Me() {
		return nil
	}
	return part
}
