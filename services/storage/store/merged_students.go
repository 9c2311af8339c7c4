package store

import (
	"context"
	"errors"

	"daka/services/domain/model"
)

// MergedStudents returns, by former id, where those of some records went that were merged.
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

// MergeStudents deletes one record of a child after handing its claims, readings, codes, sign-ins and former details to another,
// which is stored with the number, consent and standing given. The caller holds both locks, and has copied the ledger.
func (tx *Tx) MergeStudents(ctx context.Context, from, into model.Student, at int64) error {
	for _, statement := range []string{
		// A student's claims of a reward count from 0. These pass through negative numbers, so that no two collide.
		`UPDATE claims SET seq = -1 - seq - (SELECT count(*) FROM claims held WHERE held.student_id = $2 AND held.reward_id = claims.reward_id)
		 WHERE student_id = $1`,
		`UPDATE claims SET student_id = $2, seq = -1 - seq WHERE student_id = $1`,
		`DELETE FROM readings
		 WHERE student_id = $2 AND minutes < (SELECT minutes FROM readings other WHERE other.student_id = $1 AND other.day = readings.day)`,
		`UPDATE readings SET student_id = $2 WHERE student_id = $1 AND day NOT IN (SELECT day FROM readings WHERE student_id = $2)`,
		`UPDATE audit_reasons SET student_id = $2 WHERE student_id = $1`,
		`UPDATE ruled_students SET student_id = $2
		 WHERE student_id = $1 AND ruling_id NOT IN (SELECT ruling_id FROM ruled_students WHERE student_id = $2)`,
		`UPDATE merged_students SET student_id = $2 WHERE student_id = $1`,
		`INSERT INTO merged_students (former_id, student_id, session_version)
		 SELECT s.id, CAST($2 AS BIGINT), session_version + version_shift
		 FROM students s JOIN children ON children.id = s.child_id WHERE s.id = $1`,
		`INSERT INTO former_details (student_id, school, class, number, number_hash, name, imported)
		 SELECT CAST($2 AS BIGINT), school, class, number, number_hash, name, imported FROM former_details WHERE student_id = $1
		 ON CONFLICT DO NOTHING`,
	} {
		if err := tx.exec(ctx, statement, from.ID, into.ID); err != nil {
			return err
		}
	}
	return errors.Join(
		tx.exec(ctx, `
			UPDATE students
			SET number = $2, number_hash = $3, consented_at = $4, public_name = $5, disqualified = $6, signed_in_at = $7, joined_at = $8
			WHERE id = $1`,
			into.ID, into.Number, into.NumberHash, into.ConsentedAt, into.PublicName, into.Disqualified, into.SignedInAt, into.JoinedAt),
		tx.rememberDetails(ctx, into.ID, from),
		tx.RecountMinutes(ctx, []int64{into.ID}),
		tx.mergeChildren(ctx, from.ID, into.ID),
		tx.removeRecord(ctx, from, at),
		tx.Edited(ctx, into.CampaignID, ScoresEdit(at, into.ID)))
}

// mergeChildren gives one student's child the codes, links and sign-ins of another's,
// and their records in the campaigns that it isn't in itself.
func (tx *Tx) mergeChildren(ctx context.Context, fromID, intoID int64) error {
	const from, into = childOfStudent, `(SELECT child_id FROM students WHERE id = $2)`
	// A reader of both keeps one link. The other is noted, since a later unlinking names only the one that is left.
	doubled, err := all(ctx, tx.Queries, singleColumn[int64], `
		SELECT id FROM reader_links
		WHERE child_id = `+from+` AND reader_hash IN (SELECT reader_hash FROM reader_links WHERE child_id = `+into+`)`, fromID, intoID)
	for i := 0; i < len(doubled) && err == nil; i++ {
		err = tx.DropReaderLink(ctx, doubled[i])
	}
	if err != nil {
		return err
	}
	versionOf := func(child string) string { return `(SELECT session_version FROM children WHERE id = ` + child + `)` }
	for _, statement := range []string{
		`DELETE FROM spare_codes WHERE child_id = ` + from + ` AND sealed_code = (SELECT sealed_code FROM children WHERE id = ` + into + `)`,
		`UPDATE spare_codes SET child_id = ` + into + ` WHERE child_id = ` + from,
		`INSERT INTO spare_codes (sealed_code, child_id) SELECT sealed_code, ` + into + ` FROM children WHERE id = ` + from + `
		 ON CONFLICT DO NOTHING`,
		`UPDATE former_sign_ins SET child_id = ` + into + ` WHERE child_id = ` + from,
		`UPDATE reader_links SET child_id = ` + into + ` WHERE child_id = ` + from,
		`UPDATE students SET child_id = ` + into + `, version_shift = version_shift + ` + versionOf(from) + ` - ` + versionOf(into) + `
		 WHERE child_id = ` + from + ` AND campaign_id NOT IN (SELECT campaign_id FROM students WHERE child_id = ` + into + `)`,
	} {
		if err := tx.exec(ctx, statement, fromID, intoID); err != nil {
			return err
		}
	}
	return nil
}
