package store

import (
	"context"

	"daka/services/domain/model"
)

// MergedStudents returns where merged records went, by former ID. It skips IDs that were never merged.
func (q Queries) MergedStudents(ctx context.Context, formerIDs ...int64) (map[int64]model.MergedRecord, error) {
	type row struct {
		formerID int64
		model.MergedRecord
	}
	merged := map[int64]model.MergedRecord{}
	return merged, each(ctx, q, func(r *row) []any { return []any{&r.formerID, &r.StudentID, &r.SessionVersion} }, func(r row) error {
		merged[r.formerID] = r.MergedRecord
		return nil
	}, `SELECT former_id, student_id, session_version FROM merged_students WHERE former_id`+q.dialect.in("$1"), q.dialect.list(formerIDs))
}

// MergeStudents deletes the record from, after handing its claims, readings, picks, codes, sign-ins and former details to into.
// It also stores into's number, consent and disqualification as given. The caller holds both locks, and has copied the ledger.
func (tx *Tx) MergeStudents(ctx context.Context, from, into model.Student, at int64) error {
	double, err := tx.isLaterDouble(ctx, from, into)
	if err == nil && !double {
		err = tx.keepPlace(ctx, from, at)
	}
	if err != nil {
		return err
	}
	err = tx.execEach(ctx, []any{from.ID, into.ID},
		// The child counts from the earlier of the two records' days. The copied ledger may reach further back.
		`UPDATE students SET backdated = TRUE,
		     arrived_on = (SELECT min(arrived_on) FROM students WHERE id IN ($1, $2)),
		     listed_at = (SELECT coalesce(min(nullif(listed_at, 0)), 0) FROM students WHERE id IN ($1, $2))
		 WHERE id = $2`,
		// A student's claims of a reward count from 0. The moved claims pass through negative numbers, so that no two collide.
		`UPDATE claims SET seq = -1 - seq - (SELECT count(*) FROM claims held WHERE held.student_id = $2 AND held.reward_id = claims.reward_id)
		 WHERE student_id = $1`,
		`UPDATE claims SET student_id = $2, seq = -1 - seq WHERE student_id = $1`,
		`DELETE FROM readings
		 WHERE student_id = $2 AND minutes < (SELECT minutes FROM readings other WHERE other.student_id = $1 AND other.day = readings.day)`,
		`UPDATE readings SET student_id = $2 WHERE student_id = $1 AND day NOT IN (SELECT day FROM readings WHERE student_id = $2)`,
		`UPDATE students SET consent_admission_id = (SELECT consent_admission_id FROM students WHERE id = $1)
		 WHERE id = $2 AND consented_at = 0`,
		`UPDATE students SET name_admission_id = (SELECT name_admission_id FROM students WHERE id = $1) WHERE id = $2 AND NOT public_name`,
		`UPDATE audit_reasons SET student_id = $2 WHERE student_id = $1`,
		`UPDATE ruled_students SET student_id = $2
		 WHERE student_id = $1 AND ruling_id NOT IN (SELECT ruling_id FROM ruled_students WHERE student_id = $2)`,
		`UPDATE passed_over SET student_id = $2
		 WHERE student_id = $1 AND day_grant_id NOT IN (SELECT day_grant_id FROM passed_over WHERE student_id = $2)`,
		`UPDATE merged_students SET student_id = $2 WHERE student_id = $1`,
		`INSERT INTO merged_students (former_id, student_id, session_version)
		 SELECT s.id, CAST($2 AS BIGINT), session_version + version_shift
		 FROM students s JOIN children ON children.id = s.child_id WHERE s.id = $1`,
		`INSERT INTO former_details (student_id, school, class, number, number_hash, name, imported)
		 SELECT CAST($2 AS BIGINT), school, class, number, number_hash, name, imported FROM former_details WHERE student_id = $1
		 ON CONFLICT DO NOTHING`,
	)
	if err != nil {
		return err
	}
	err = tx.exec(ctx, `
		UPDATE students
		SET number = $2, number_hash = $3, consented_at = $4, public_name = $5, disqualified = $6, signed_in_at = $7, joined_at = $8
		WHERE id = $1`,
		into.ID, into.Number, into.NumberHash, into.ConsentedAt, into.PublicName, into.Disqualified, into.SignedInAt, into.JoinedAt)
	if err != nil {
		return err
	}
	if err := tx.mergePicks(ctx, PickedStudent, from.ID, into.ID); err != nil {
		return err
	}
	if err := tx.rememberDetails(ctx, into.ID, from); err != nil {
		return err
	}
	if err := tx.RecountMinutes(ctx, []int64{into.ID}); err != nil {
		return err
	}
	if err := tx.mergeChildren(ctx, from.ID, into.ID); err != nil {
		return err
	}
	if err := tx.removeRecord(ctx, from, at); err != nil {
		return err
	}
	return tx.Edited(ctx, into.CampaignID, ScoresEdit(at, into.ID))
}

// mergeChildren moves the codes, reader links, admissions and sign-ins of student fromID's child to student intoID's child. It also
// moves the first child's records in every campaign that the second child isn't in.
func (tx *Tx) mergeChildren(ctx context.Context, fromID, intoID int64) error {
	const from, into = childOfStudent, `(SELECT child_id FROM students WHERE id = $2)`
	// A reader of both children keeps one link. Dropping the other makes a restore note, since a later unlinking names only the first.
	doubled, err := all(ctx, tx.Queries, singleColumn[int64], `
		SELECT id FROM reader_links
		WHERE child_id = `+from+` AND reader_hash IN (SELECT reader_hash FROM reader_links WHERE child_id = `+into+`)`, fromID, intoID)
	if err != nil {
		return err
	}
	for _, id := range doubled {
		if err := tx.DropReaderLink(ctx, id); err != nil {
			return err
		}
	}
	versionOf := func(child string) string { return `(SELECT session_version FROM children WHERE id = ` + child + `)` }
	return tx.execEach(ctx, []any{fromID, intoID},
		`DELETE FROM spare_codes WHERE child_id = `+from+` AND sealed_code = (SELECT sealed_code FROM children WHERE id = `+into+`)`,
		`UPDATE spare_codes SET child_id = `+into+` WHERE child_id = `+from,
		`INSERT INTO spare_codes (sealed_code, child_id) SELECT sealed_code, `+into+` FROM children WHERE id = `+from+`
		 ON CONFLICT DO NOTHING`,
		`UPDATE former_sign_ins SET child_id = `+into+` WHERE child_id = `+from,
		// Either record may have had other phones.
		`UPDATE admissions SET child_id = `+into+`, code_used = TRUE WHERE child_id IN (`+from+`, `+into+`)`,
		`UPDATE reader_links SET child_id = `+into+` WHERE child_id = `+from,
		`UPDATE students SET child_id = `+into+`, version_shift = version_shift + `+versionOf(from)+` - `+versionOf(into)+`
		 WHERE child_id = `+from+` AND campaign_id NOT IN (SELECT campaign_id FROM students WHERE child_id = `+into+`)`,
	)
}
