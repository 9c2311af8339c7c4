package store

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
)

// While a school's enrolment is locked, neither its classes nor its divisions shrink. Before a student leaves a class, the sizes of
// both are stored by day, and boards divide by the larger of those and the rosters. The stored sizes say nothing of who left.

// sizedSchool is a school with its classes.
type sizedSchool struct {
	model.SchoolSize
	classes []model.ClassSize
}

func (s sizedSchool) class(id int64) model.ClassSize {
	if at := slices.IndexFunc(s.classes, func(class model.ClassSize) bool { return class.ID == id }); at >= 0 {
		return s.classes[at]
	}
	return model.ClassSize{}
}

// sizedSchools loads the schools that match where, which names each column with its table.
func (q Queries) sizedSchools(ctx context.Context, where string, value any, storedBefore int64) ([]sizedSchool, error) {
	sizes, err := q.schoolsWithoutRosterSizes(ctx, where, value)
	if err != nil || len(sizes) == 0 {
		return nil, err
	}
	classes, err := q.classSizes(ctx, where, value, storedBefore, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	classesOf := map[int64][]model.ClassSize{}
	for _, class := range classes {
		classesOf[class.SchoolID] = append(classesOf[class.SchoolID], class)
	}
	schools := make([]sizedSchool, len(sizes))
	for i, size := range sizes {
		schools[i] = sizedSchool{SchoolSize: size, classes: classesOf[size.SchoolID]}
	}
	return schools, nil
}

// lockedSchools loads those of some schools that are locked, with the students whose places the lock keeps.
func (tx *Tx) lockedSchools(ctx context.Context, campaign *model.Campaign, now time.Time, ids ...int64) ([]sizedSchool, error) {
	storedBefore := int64(math.MaxInt64)
	if cutoff, _ := campaign.PublishedCutoff(now); campaign.FrozenBy(now) && !campaign.Final() {
		storedBefore = cutoff.StoredBefore // or the frozen boards would begin to count newcomers
	}
	return tx.sizedSchools(ctx, `schools.locked_enrolment <> 0 AND schools.id`+tx.dialect.in("$1"), tx.dialect.list(ids), storedBefore)
}

// KeepPlaces must precede a change that takes students out of their classes. Each is given with the SchoolID and Class that they go
// to, which are zero for a deletion.
//
// All moves of one import must come in one call, or a class would count those who come before it has lost those who go.
func (tx *Tx) KeepPlaces(ctx context.Context, campaign *model.Campaign, now time.Time, leaving ...model.Student) error {
	ids, byID := make([]int64, len(leaving)), make(map[int64]model.Student, len(leaving))
	for i, student := range leaving {
		ids[i], byID[student.ID] = student.ID, student
	}
	bound, schoolIDs := map[int64][]model.Student{}, map[int64]bool{} // bound is by the class that they leave
	err := each(ctx, tx.Queries, func(row *[3]int64) []any { return []any{&row[0], &row[1], &row[2]} }, func(row [3]int64) error {
		bound[row[1]], schoolIDs[row[2]] = append(bound[row[1]], byID[row[0]]), true
		return nil
	}, `SELECT s.id, s.class_id, s.school_id FROM students s CROSS JOIN schools
		WHERE s.id`+tx.dialect.in("$1")+` AND schools.id = s.school_id AND locked_enrolment <> 0`, tx.dialect.list(ids))
	if err != nil || len(bound) == 0 {
		return err
	}
	schools, err := tx.lockedSchools(ctx, campaign, now, slices.Collect(maps.Keys(schoolIDs))...)
	if err != nil {
		return err
	}
	for _, school := range schools {
		if err := tx.setKeptByGrade(ctx, school.SchoolID, school.Places(school.classes, campaign.Divisions)); err != nil {
			return err
		}
		kept := school.keptClasses(bound)
		for _, label := range slices.Sorted(maps.Keys(kept)) {
			id, err := tx.ensureClass(ctx, school.SchoolID, label)
			if err != nil {
				return err
			}
			if err := tx.setKeptPlaces(ctx, id, kept[label]); err != nil {
				return err
			}
		}
	}
	return nil
}

// keptClasses returns, by label, the sizes to keep before students leave some classes. A class that is new or too small to be ranked
// takes the size of one that it draws from, or the keen students could leave the absentees behind under another label.
func (s sizedSchool) keptClasses(bound map[int64][]model.Student) map[string]model.Intake {
	byLabel, kept := map[string]model.ClassSize{}, map[string]model.Intake{}
	for _, class := range s.classes {
		byLabel[class.Label] = class
	}
	for _, from := range s.classes {
		for _, student := range bound[from.ID] {
			kept[from.Label] = kept[from.Label].AtLeast(from.Places())
			into := byLabel[student.Class]
			if student.SchoolID == s.SchoolID && from.Label != "" && student.Class != "" && into.Enrolled < privacy.SmallestGroup {
				kept[student.Class] = kept[student.Class].AtLeast(into.Places()).AtLeast(from.Places())
			}
		}
	}
	return kept
}

func (tx *Tx) setKeptPlaces(ctx context.Context, classID int64, places model.Intake) error {
	return tx.exec(ctx, `UPDATE classes SET kept_places = $2 WHERE id = $1`, classID, intakeColumn{of: &places})
}

func (tx *Tx) setKeptByGrade(ctx context.Context, schoolID int64, places model.ByGrade) error {
	return tx.exec(ctx, `UPDATE schools SET kept_by_grade = $2 WHERE id = $1`, schoolID, jsonColumn{target: places})
}

// RegradePlaces must precede a change of a whole class's grade, and takes its places along. That shrinks a division which the class
// leaves, so the caller must allow that only to someone who could unlock the school.
func (tx *Tx) RegradePlaces(ctx context.Context, campaign *model.Campaign, now time.Time, class model.Class, grade int) error {
	if class.Grade == grade {
		return nil
	}
	schools, err := tx.lockedSchools(ctx, campaign, now, class.SchoolID)
	if err != nil || len(schools) == 0 {
		return err
	}
	school := schools[0]
	return tx.setKeptByGrade(ctx, school.SchoolID, school.Regraded(school.classes, campaign.Divisions, school.class(class.ID), grade))
}

// MergeLockedClasses is MergeClasses within one school. Under a lock, both classes may keep a place for a student who moved between
// them, so the merged class keeps no more places vacant than its division does.
func (tx *Tx) MergeLockedClasses(ctx context.Context, campaign *model.Campaign, now time.Time, from, into model.Class) error {
	before, err := tx.lockedSchools(ctx, campaign, now, into.SchoolID)
	if err != nil {
		return err
	}
	if len(before) == 0 {
		return tx.MergeClasses(ctx, from, into)
	}
	if err := tx.RegradePlaces(ctx, campaign, now, from, into.Grade); err != nil {
		return err
	}
	if err := tx.MergeClasses(ctx, from, into); err != nil {
		return err
	}
	after, err := tx.lockedSchools(ctx, campaign, now, into.SchoolID)
	if err != nil {
		return err
	}
	school, divisions := after[0], campaign.Divisions
	merged, vacant := school.class(into.ID), school.VacantInDivisions(school.classes, divisions).In(divisions, divisions.Of(into.Grade))
	return tx.setKeptPlaces(ctx, into.ID, merged.Kept.AtMost(merged.Students().Plus(vacant)).AtLeast(before[0].class(into.ID).Kept))
}

// mergePlaces gives a class the places of another that is about to join it. An empty class of the same school may keep places for
// the other's students, so then the larger size holds instead of the sum.
func (tx *Tx) mergePlaces(ctx context.Context, fromID, intoID int64) error {
	both, err := tx.classSizes(ctx, `classes.id`+tx.dialect.in("$1"), tx.dialect.list([]int64{fromID, intoID}), math.MaxInt64, math.MaxInt64)
	if err != nil || len(both) < 2 || len(both[0].Kept)+len(both[1].Kept) == 0 {
		return err
	}
	a, b := both[0], both[1]
	if a.SchoolID == b.SchoolID && min(a.Enrolled, b.Enrolled) == 0 {
		return tx.setKeptPlaces(ctx, intoID, a.Places().AtLeast(b.Places()))
	}
	return tx.setKeptPlaces(ctx, intoID, a.Places().Plus(b.Places()))
}

// MergeSchoolPlaces must precede a merger of schools, and adds up their divisions' places.
func (tx *Tx) MergeSchoolPlaces(ctx context.Context, campaign *model.Campaign, fromID, intoID int64) error {
	both, err := tx.sizedSchools(ctx, `schools.id`+tx.dialect.in("$1"), tx.dialect.list([]int64{fromID, intoID}), math.MaxInt64)
	if err != nil {
		return err
	}
	places := model.ByGrade{}
	for _, school := range both {
		places.Add(school.Places(school.classes, campaign.Divisions))
	}
	return tx.setKeptByGrade(ctx, intoID, places)
}

// Vacancies returns model.SchoolSize.Vacancies for each of a campaign's schools in which a lock keeps places.
func (q Queries) Vacancies(ctx context.Context, campaign *model.Campaign) (map[int64]model.ByGrade, error) {
	schools, err := q.sizedSchools(ctx, `schools.campaign_id = $1 AND (schools.kept_by_grade <> 'null' OR
		EXISTS (SELECT 1 FROM classes kept WHERE kept.school_id = schools.id AND kept.kept_places <> ''))`, campaign.ID, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	vacancies := map[int64]model.ByGrade{}
	for _, school := range schools {
		vacancies[school.SchoolID] = school.Vacancies(school.classes, campaign.Divisions)
	}
	return vacancies, nil
}

// isLaterDouble reports whether merging from into another record only undoes a doubling that came after its school's lock.
func (tx *Tx) isLaterDouble(ctx context.Context, from, into model.Student) (bool, error) {
	through, err := one(ctx, tx.Queries, singleColumn[int64], `SELECT locked_through FROM schools WHERE id = $1`, from.SchoolID)
	classmates := from.SchoolID == into.SchoolID && from.Class == into.Class
	return from.ID > through || classmates && into.ID > through, err
}
