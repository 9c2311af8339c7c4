package rankings

import (
	"context"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

// OwnPlace is the overall place of OwnRank alone. While the boards are live, it reads one cached table and nothing of the student's.
func (v View) OwnPlace(ctx context.Context, student model.Student, entries []scoring.Entry) (place Place, err error) {
	if Students.Off(v.campaign) {
		return Place{}, nil
	}
	overall := scoring.Period{Span: scoring.Overall}
	score := scoring.Evaluate(v.campaign.Rules, entries, v.stored.Cutoff).Overall
	if v.campaign.Final() {
		if score, err = v.finalScore(ctx, student.ID, overall); err != nil {
			return Place{}, err
		}
	} else if !v.reader.Reachable() {
		return Place{}, delayed(errUnreachable)
	}
	t, err := v.table(ctx, overall.String())
	if err != nil {
		return Place{}, err
	}
	return placeOn(t.ranking(Query{Kind: Students}).histogram, score), nil
}
