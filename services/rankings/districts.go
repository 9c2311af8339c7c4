package rankings

import (
	"context"
	"time"

	"daka/services/board"
	"daka/services/scoring"
)

// Ranking a district's students takes a pass over every standing. One pass serves all districts
// and periods, and in a large campaign it is made only every so often.
const (
	largeCampaign    = 20_000
	districtInterval = 10 * time.Second
)

type districtKey struct{ district, slot string }

type districtTables map[districtKey]*table

type districtVersion struct {
	edition  edition
	revision int64
	interval int64
}

func (v View) districtTable(ctx context.Context, d *directory, district string, period scoring.Period) (*table, error) {
	version := districtVersion{edition: v.version.edition(), revision: v.campaign.Revision}
	if d.students > largeCampaign {
		version.edition = edition{generation: v.version.Generation}
		version.interval = v.reader.now().Truncate(districtInterval).Unix()
	}
	tables, err := v.reader.districts.AtOrBefore(ctx, v.campaign.ID, version, func(ctx context.Context) (districtTables, error) {
		return v.rankDistricts(ctx, d)
	})
	if t := tables[districtKey{district, period.String()}]; t != nil || err != nil {
		return t, err
	}
	return newTable(v.version, board.Table{}), nil
}

func (v View) rankDistricts(ctx context.Context, d *directory) (districtTables, error) {
	if !v.reader.Reachable() {
		return nil, delayed(errUnreachable)
	}
	from, err := v.reader.fetch(ctx, v.campaign.ID)
	if err != nil {
		return nil, delayed(err)
	}
	tallies, bySchool := map[string]*board.Tally{}, map[int64]*board.Tally{}
	for _, district := range d.districts {
		tallies[district] = board.NewTally(from.Slots, func(board.Slot) int { return v.campaign.StudentRows })
	}
	for _, school := range d.schools {
		bySchool[school.SchoolID] = tallies[school.District]
	}
	err = v.reader.boards.EachStanding(ctx, from.Head, func(id int64, standing board.Standing) {
		if tally := bySchool[standing.School]; tally != nil {
			tally.Add(id, standing)
		}
	})
	if err != nil {
		return nil, delayed(err)
	}
	tables := districtTables{}
	for district, tally := range tallies {
		for index, slot := range from.Slots {
			tables[districtKey{district, slot.Name}] = newTable(from, tally.Table(index))
		}
	}
	return tables, nil
}
