package rankings

import (
	"context"
	"errors"
	"slices"
)

// consentVersion is a version of the guardians' choices in one campaign. A name may be shown only at the version that it was
// read at: scores may be late, but a withdrawn name must disappear at once.
type consentVersion struct {
	known    bool // false while the database is unreachable; no name is shown then
	revision int64
}

func (r *Reader) consents(ctx context.Context, campaignID int64) consentVersion {
	if !r.catalog.Current(ctx, r.timeout) {
		return consentVersion{}
	}
	// The request's own copy of the campaign may be older than the catalog's.
	campaign, err := r.catalog.ByID(ctx, campaignID)
	if err != nil {
		return consentVersion{}
	}
	return consentVersion{known: true, revision: campaign.Revision}
}

// forConsents returns a students' board as it may be shown now: without names, if one may have been withdrawn since it was
// made.
func (b *Board) forConsents(now consentVersion) *Board {
	if now.known && b.Version.consents == now {
		return b
	}
	unnamed := *b
	unnamed.Version.consents = consentVersion{}
	unnamed.Rows = slices.Clone(b.Rows)
	for i := range unnamed.Rows {
		unnamed.Rows[i].Name = ""
	}
	return &unnamed
}

var errConsentsUnknown = errors.New("the database hasn't confirmed which names are public")

// NamedVersion is Version for a cached page that gets children's names from somewhere other than Board. It fails while the
// server can't tell whether a name was withdrawn.
func (v View) NamedVersion(ctx context.Context) (Version, error) {
	version := v.Version()
	if version.consents = v.reader.consents(ctx, v.campaign.ID); !version.consents.known {
		return version, delayed(errConsentsUnknown)
	}
	return version, nil
}
