package views

import (
	"bytes"
	"context"
	"io"

	"github.com/a-h/templ"

	"daka/services/platform/cache"
)

const partsBytes = 4 << 20

// Parts keeps rendered pieces of personal pages that many children have in common, such as a week of a calendar.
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

// Shared renders its children once for each language and revision of the page's campaign, and each value of content.
// That must be comparable, say all else that they depend on, and hold nothing that tells who a child is.
func Shared(p Page, content any) templ.Component {
	parts, locale, campaign := p.Parts, p.Locale, p.Campaign
	return templ.ComponentFunc(func(ctx context.Context, out io.Writer) error {
		children := templ.GetChildren(ctx)
		if ctx = templ.ClearChildren(ctx); parts == nil || campaign == nil || content == nil {
			return children.Render(ctx, out)
		}
		part, err := parts.At(ctx, partKey{
			locale: locale, campaignID: campaign.ID, content: content,
		}, campaign.Revision, func(ctx context.Context) ([]byte, error) {
			var part bytes.Buffer
			err := children.Render(ctx, &part)
			return part.Bytes(), err
		})
		if err == nil {
			_, err = out.Write(part)
		}
		return err
	})
}

// frame names the top or the bottom of a child's own page, or is nil for any other page.
func (p Page) frame(part string) any {
	if p.Campaign == nil || p.LinkQuery != "" || p.Address != p.Paths().Me() {
		return nil
	}
	return part
}
