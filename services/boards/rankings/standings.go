package rankings

import (
	"context"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/domain/scoring"
	"daka/services/storage/boardstore"
)

const cachedScorers = 1_000_000

// scorer is one student's overall score and checked-in days, as the board store has them.
type scorer struct {
	id, score int64
	group     boardstore.Group
	days      int
}

// ScoresVersion changes whenever any stored score does. Unlike Version, it stays the same while only time passes.
type ScoresVersion struct{ generation, sequence int64 }

// ScoresVersion returns the version of the view's scores.
func (v View) ScoresVersion() ScoresVersion {
	return ScoresVersion{generation: v.stored.Generation, sequence: v.stored.Sequence}
}

// StudentsFrom lists the students who have at least score credits, or at least days checked-in days, without their ranks. It reads the
// board store once for each version of the scores, so it is only for results that aren't final.
func (v View) StudentsFrom(ctx context.Context, score int64, days int) (students []model.Placing, err error) {
	d, err := v.directory(ctx)
	if err != nil {
		return nil, err
	}
	scorers, found := v.reader.scorers.Last(v.campaign.ID)
	if !found || !v.stored.Rewriting { // the scores can't be read while midnight rewrites them
		if scorers, err = v.reader.scorers.At(ctx, v.campaign.ID, v.ScoresVersion(), v.loadScorers); err != nil {
			return nil, delayed(err)
		}
	}
	for _, s := range scorers {
		if (s.score >= score || s.days >= days) && d.schoolByID[s.group.School] != nil {
			students = append(students, model.Placing{
				Board: string(Students), MemberID: s.id, SchoolID: s.group.School, Score: s.score, Days: s.days,
				Division: d.classInfoOf(s.group).division,
			})
		}
	}
	return students, nil
}

func (v View) loadScorers(ctx context.Context) (scorers []scorer, err error) {
	if !v.reader.Reachable() {
		return nil, errUnreachable
	}
	overall, hasScores := v.stored.Slot(string(scoring.Overall))
	checkins, hasDays := v.stored.Slot(checkinsSlot)
	if !hasScores || !hasDays || v.stored.Rewriting {
		return nil, errOutdated
	}
	err = v.reader.boards.EachStudent(ctx, v.stored.Head, func(id int64, stored boardstore.StudentScores) {
		scorers = append(scorers, scorer{
			id: id, score: stored.Score(overall), days: int(stored.Score(checkins)),
			group: boardstore.Group{School: stored.School, Class: stored.Class},
		})
	})
	return scorers, err
}

// PublicRows returns placings on one award board as public pages may show them now. Before the results are final, it leaves out
// students who were deleted or disqualified a moment ago.
func (v View) PublicRows(ctx context.Context, boards OverallBoards, on AwardBoard, placings []model.Placing) ([]Row, error) {
	ids := make([]int64, len(placings))
	for i, p := range placings {
		ids[i] = p.MemberID
	}
	var named map[int64]model.NamedPlacing
	var err error
	switch {
	case v.campaign.Final():
		named, err = v.reader.db.PlacingsByID(ctx, v.campaign.ResultsID, on.String(), ids...)
	case on.Kind.Unit() == Student:
		named, err = v.nameStudents(ctx, boards.table.directory, placings, ids)
	default:
		named = boards.table.directory.nameGroups(placings)
	}
	if err != nil {
		return nil, err
	}
	rows := make([]Row, 0, len(ids))
	for _, id := range ids {
		if p, found := named[id]; found {
			p.Board = on.String()
			rows = append(rows, boards.PublicRow(p))
		}
	}
	return rows, nil
}

func (v View) nameStudents(ctx context.Context, d *directory, placings []model.Placing, ids []int64) (map[int64]model.NamedPlacing, error) {
	listings, err := v.reader.db.Shared.Listings(ctx, ids)
	if err != nil {
		return nil, err
	}
	named := make(map[int64]model.NamedPlacing, len(placings))
	for _, p := range placings {
		if student, listed := listings[p.MemberID]; listed {
			class, known := d.classes[student.ClassID] // a class that is newer than the directory may be alone in its division
			p.SchoolID, p.Division = student.SchoolID, class.division
			named[p.MemberID] = model.NamedPlacing{Placing: p, School: student.School, Name: student.Name, PublicName: known}
		}
	}
	return named, nil
}

func (d *directory) nameGroups(placings []model.Placing) map[int64]model.NamedPlacing {
	named := make(map[int64]model.NamedPlacing, len(placings))
	for _, p := range placings {
		if school := d.schoolByID[p.SchoolID]; school != nil {
			named[p.MemberID] = model.NamedPlacing{Placing: p, School: school.School, District: school.District}
		}
	}
	return named
}

// namesClass reports whether public pages may name a class that won an award. Judges may pick one that is too small for any board.
func (t *table) namesClass(p model.Placing) bool {
	if ParseAwardBoard(p.Board).Ranks() {
		return true
	}
	for _, class := range t.directory.classesOf[p.SchoolID] {
		if class.ID == p.MemberID {
			return t.classSize(class.ID).students >= privacy.SmallestGroup
		}
	}
	return false
}
