package rankings

import (
	"context"
	"slices"

	"daka/services/problem"
	"daka/services/store"
)

// directory holds a campaign's schools, which change far more rarely than its scores.
type directory struct {
	revisions revisions
	schools   []store.SchoolSize // by id
	districts []string           // sorted
	students  int64
	closed    map[int64]int64 // the school that each closed one was merged into
}

type revisions struct{ pages, roster int64 }

func (r *Reader) directory(ctx context.Context, campaign *store.Campaign) (*directory, error) {
	version := revisions{campaign.Revision, campaign.RosterRevision}
	if last, found := r.directories.Last(campaign.ID); found && (last.revisions == version || !r.catalog.Current(ctx, r.timeout)) {
		return last, nil // nobody waits for a database that is known to be away
	}
	return r.directories.AtOrBefore(ctx, campaign.ID, version, func(ctx context.Context) (*directory, error) {
		schools, err := r.db.SchoolSizes(ctx, campaign.ID)
		d := &directory{revisions: version, schools: schools}
		if err == nil {
			d.closed, err = r.db.ClosedSchools(ctx, campaign.ID)
		}
		for _, school := range schools {
			if d.students += school.Roster; school.District != "" {
				d.districts = append(d.districts, school.District)
			}
		}
		slices.Sort(d.districts)
		d.districts = slices.Compact(d.districts)
		return d, err
	})
}

// Districts lists the districts that a campaign's schools are in.
func (r *Reader) Districts(ctx context.Context, campaign *store.Campaign) ([]string, error) {
	d, err := r.directory(ctx, campaign)
	if err != nil {
		return nil, err
	}
	return d.districts, nil
}

func (d *directory) check(district string) error {
	if _, known := slices.BinarySearch(d.districts, district); district != "" && !known {
		return problem.New(problem.NotFound, "no_district")
	}
	return nil
}

func (d *directory) in(district string) []store.SchoolSize {
	if district == "" {
		return d.schools
	}
	return slices.DeleteFunc(slices.Clone(d.schools), func(s store.SchoolSize) bool { return s.District != district })
}
