package store

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// While a school's enrolment is locked, its classes never shrink. Before a student leaves one, its size by day is stored, and boards
// divide by the larger of that and its roster. The stored sizes say nothing of who left.

// lockedClass is a class of a school whose enrolment is locked.
type lockedClass struct {
	model.ClassSize
	changed bool
}

// KeepPlaces must precede a change that takes students out of their classes. Each is given with the SchoolID and Class that they go
// to, which are zero for a deletion. A student who stays in their school and grade takes their place along instead.
//
// All moves of one import must come in one call, or a class would count those who come before it has lost those who go.
func (tx *Tx) KeepPlaces(ctx context.Context, campaign *model.Campaign, now time.Time, leaving ...model.Student) error {
	ids := make([]int64, len(leaving))
	for i, student := range leaving {
		ids[i] = student.ID
	}
	classOf, schools := map[int64]int64{}, map[int64]bool{}
	err := each(ctx, tx.Queries, func(row *[3]int64) []any { return []any{&row[0], &row[1], &row[2]} }, func(row [3]int64) error {
		classOf[row[0]], schools[row[2]] = row[1], true
		return nil
	}, `SELECT s.id, s.class_id, s.school_id FROM students s CROSS JOIN schools
		WHERE s.id`+tx.dialect.in("$1")+` AND schools.id = s.school_id AND locked_enrolment <> 0`, tx.dialect.list(ids))
	if err != nil || len(classOf) == 0 {
		return err
	}
	storedBefore := int64(math.MaxInt64)
	if cutoff, _ := campaign.PublishedCutoff(now); campaign.FrozenBy(now) && !campaign.Final() {
		storedBefore = cutoff.StoredBefore // or the frozen boards would begin to count newcomers
	}
	sizes, err := tx.classSizes(ctx, `schools.id`+tx.dialect.in("$1"), tx.dialect.list(slices.Collect(maps.Keys(schools))),
		storedBefore, math.MaxInt64)
	if err != nil {
		return err
	}
	countsFrom, err := tx.CountsFrom(ctx, ids)
	if err != nil {
		return err
	}
	byID, byLabel := map[int64]*lockedClass{}, map[model.ClassOfSchool]*lockedClass{}
	for _, size := range sizes {
		class := &lockedClass{ClassSize: size}
		class.Kept = size.Places()
		byID[size.ID], byLabel[model.ClassOfSchool{SchoolID: size.SchoolID, Label: size.Label}] = class, class
	}
	for _, student := range leaving {
		from, into := byID[classOf[student.ID]], byLabel[model.ClassOfSchool{SchoolID: student.SchoolID, Label: student.Class}]
		if from == nil || from == into {
			continue
		}
		from.changed = true
		grade := normalize.ParseClass(student.Class).Grade
		if into != nil {
			grade = into.Grade
		}
		if student.SchoolID != from.SchoolID || student.Class == "" || grade != from.Grade {
			continue
		}
		from.Kept = from.Kept.Plus(model.Intake{{From: countsFrom[student.ID], Students: -1}})
		if into != nil {
			into.Kept, into.changed = into.Kept.Plus(model.Intake{{From: countsFrom[student.ID], Students: 1}}), true
		}
	}
	for _, size := range sizes {
		if class := byID[size.ID]; class.changed {
			if err := tx.setKeptPlaces(ctx, class.ID, class.Kept); err != nil {
				return err
			}
		}
	}
	return nil
}

func (tx *Tx) setKeptPlaces(ctx context.Context, classID int64, places model.Intake) error {
	return tx.exec(ctx, `UPDATE classes SET kept_places = $2 WHERE id = $1`, classID, intakeColumn{of: &places})
}

// Vacancies returns model.SchoolSize.Vacancies for each of a campaign's schools in which a lock keeps places.
func (q Queries) Vacancies(ctx context.Context, campaignID int64) (map[int64]map[int]model.Intake, error) {
	classes, err := q.classSizes(ctx,
		`schools.campaign_id = $1 AND EXISTS (SELECT 1 FROM classes kept WHERE kept.school_id = schools.id AND kept.kept_places <> '')`,
		campaignID, math.MaxInt64, math.MaxInt64)
	if err != nil || len(classes) == 0 {
		return nil, err
	}
	schools, err := q.SchoolsWithoutRosterSizes(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	classesOf, vacancies := map[int64][]model.ClassSize{}, map[int64]map[int]model.Intake{}
	for _, class := range classes {
		classesOf[class.SchoolID] = append(classesOf[class.SchoolID], class)
	}
	for _, school := range schools {
		if own := classesOf[school.SchoolID]; own != nil {
			vacancies[school.SchoolID] = school.Vacancies(own)
		}
	}
	return vacancies, nil
}

// mergePlaces gives a class the places of another that is about to join it.
func (tx *Tx) mergePlaces(ctx context.Context, fromID, intoID int64) error {
	both, err := tx.classSizes(ctx, `classes.id`+tx.dialect.in("$1"), tx.dialect.list([]int64{fromID, intoID}), math.MaxInt64, math.MaxInt64)
	if err != nil || len(both) < 2 || len(both[0].Kept)+len(both[1].Kept) == 0 {
		return err
	}
	return tx.setKeptPlaces(ctx, intoID, both[0].Places().Plus(both[1].Places()))
}

// isLaterDouble reports whether merging from into another record only undoes a doubling that came after its school's lock.
func (tx *Tx) isLaterDouble(ctx context.Context, from, into model.Student) (bool, error) {
	through, err := one(ctx, tx.Queries, singleColumn[int64], `SELECT locked_through FROM schools WHERE id = $1`, from.SchoolID)
	classmates := from.SchoolID == into.SchoolID && from.Class == into.Class
	return from.ID > through || classmates && into.ID > through, err
}
