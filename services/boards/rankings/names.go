package rankings

import (
	"context"
	"errors"
	"slices"
)

// consents stands for the guardians' choices in one campaign. A name may be shown only under the
// consents that it was read under. Scores may be late, but a withdrawal may not.
type consents struct {
	known    bool // false while the database can't say; no name is shown then
	revision int64
}

func (r *Reader) consents(ctx context.Context, campaignID int64) consents {
	if !r.catalog.Current(ctx, r.timeout) {
		return consents{}
	}
	// The request's own copy of the campaign may be older than the catalog's.
	campaign, err := r.catalog.ByID(ctx, campaignID)
	if err != nil {
		return consents{}
	}
	return consents{known: true, revision: campaign.Revision}
}

// under returns a students' board as it may be shown now: without its names, if one may have been withdrawn since.
func (b *Board) under(now consents) *Board {
	if now.known && b.Version.consents == now {
		return b
	}
	unnamed := *b
	unnamed.Version.consents, unnamed.Rows = consents{}, slices.Clone(b.Rows)
	for i := range unnamed.Rows {
		unnamed.Rows[i].Name = ""
	}
	return &unnamed
}

var errConsentsUnknown = errors.New("the database hasn't confirmed which names are public")

// NamedVersion is Version for a page that keeps children's names from elsewhere than Board.
// It fails while the server can't tell whether one was withdrawn.
func (v View) NamedVersion(ctx context.Context) (Version, error) {
	version := v.Version()
	if version.consents = v.reader.consents(ctx, v.campaign.ID); !version.consents.known {
		return version, delayed(errConsentsUnknown)
	}
	return version, nil
}
