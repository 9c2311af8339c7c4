package rankings

import (
	"context"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// comparison counts the overall boards under the current settings and under the proposed ones.
type comparison [2]struct {
	campaign *model.Campaign
	cutoff   scoring.Cutoff
	count    *boardstore.Count
}

// Compare lets campaigns.Service preview what new settings would do to the boards.
func Compare(before, after *model.Campaign, now time.Time) campaigns.Comparison {
	var c comparison
	for i, campaign := range []*model.Campaign{before, after} {
		c[i].campaign = campaign
		c[i].count = boardstore.NewCount(0, 0)
		c[i].cutoff, _ = campaign.PublishedCutoff(now)
	}
	return c
}

func (c comparison) Add(student model.Ledger) {
	for _, side := range c {
		rules := side.campaign.Rules
		sum := scoring.Evaluate(rules, student.Entries, side.cutoff).Sum(rules, scoring.Period{Span: scoring.Overall})
		side.count.Add(student.StudentID, area{}.part(), boardstore.Group{School: student.SchoolID, Class: student.ClassID}, sum)
	}
}

func (c comparison) Boards(ctx context.Context, q store.Queries) ([]campaigns.BoardChange, error) {
	var ranked [2]map[Kind]int64
	for i, side := range c {
		d, err := loadDirectory(ctx, q, side.campaign, directoryVersion{storedBefore: side.cutoff.StoredBefore})
		if err != nil {
			return nil, err
		}
		t := newTable(side.campaign, d, string(scoring.Overall), slotParts{Parts: side.count.Parts(), cutoff: side.cutoff})
		ranked[i] = map[Kind]int64{}
		for _, kind := range PublicKinds(side.campaign, d.districts) {
			ranked[i][kind] = t.ranking(Query{Kind: kind}).histogram.Total()
		}
	}
	var changes []campaigns.BoardChange
	for _, kind := range Kinds() {
		now, wasPublic := ranked[0][kind]
		then, public := ranked[1][kind]
		if hidden := wasPublic && !public; hidden || now != then {
			changes = append(changes, campaigns.BoardChange{Board: string(kind), Now: now, Then: then, Hidden: hidden})
		}
	}
	return changes, nil
}
