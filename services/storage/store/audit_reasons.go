package store

import (
	"context"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
)

// Staff may name a child in any reason that they type. So reasons are removed when the child is deleted, and by a purge.

// AuditWithReason appends an action with the reason that staff typed. The log is never rewritten, so the reason is kept apart:
// it is deleted with the entry's student or, if the entry has none, by the campaign's purge.
func (tx *Tx) AuditWithReason(ctx context.Context, e model.AuditEntry, reason string) error {
	id, err := tx.insertID(ctx, insertAudit+` RETURNING id`, auditValues(e)...)
	if err != nil {
		return err
	}
	if e.StudentID == 0 {
		return tx.exec(ctx, `INSERT INTO campaign_reasons (audit_id, campaign_id, reason) VALUES ($1, $2, $3)`, id, e.CampaignID, reason)
	}
	return tx.exec(ctx, `INSERT INTO audit_reasons (audit_id, student_id, reason) VALUES ($1, $2, $3)`, id, e.StudentID, reason)
}

// ForgetReasons removes a campaign's reasons that belong to no student, which deleting its students would leave behind.
func (tx *Tx) ForgetReasons(ctx context.Context, campaignID int64) error {
	return tx.execEach(ctx, []any{campaignID},
		`UPDATE rulings SET reason = '', reversal_reason = '' WHERE campaign_id = $1`,
		`UPDATE day_grants SET reason = '', reversal_reason = '' WHERE campaign_id = $1`,
		`DELETE FROM campaign_reasons WHERE campaign_id = $1`)
}

// forgetReasonsAbout empties the reasons of the rulings on a student or their class, and strikes the student's names from all other
// reasons.
func (tx *Tx) forgetReasonsAbout(ctx context.Context, s model.Student) error {
	rulings, err := all(ctx, tx.Queries, rulingFields, selectRulings+`
		WHERE r.id IN (SELECT ruling_id FROM ruled_students WHERE student_id = $1)
		   OR r.school_id = $2 AND r.class_id = (SELECT class_id FROM students WHERE id = $1)`, s.ID, s.SchoolID)
	if err != nil {
		return err
	}
	for _, ruling := range rulings {
		if err := tx.forgetReasonsOf(ctx, ruling); err != nil {
			return err
		}
	}
	return tx.strikeNames(ctx, s)
}

// forgetReasonsOf empties a ruling's reasons, and their copies in the audit log and in the affected students' ledgers.
func (tx *Tx) forgetReasonsOf(ctx context.Context, r model.Ruling) error {
	const copies = ` SET reason = '' WHERE student_id IN (SELECT student_id FROM ruled_students WHERE ruling_id = $1) AND reason IN ($2, $3)`
	err := tx.execEach(ctx, []any{r.ID, r.Made.Reason, r.Reversed.Reason},
		`UPDATE entries`+copies+` AND reason <> ''`,
		`UPDATE audit_reasons`+copies,
		`DELETE FROM campaign_reasons WHERE campaign_id = (SELECT campaign_id FROM rulings WHERE id = $1) AND reason IN ($2, $3)`)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE rulings SET reason = '', reversal_reason = '' WHERE id = $1`, r.ID)
}

// strikeNames replaces a student's present and former names with *** in the campaign's reasons and notices. It finds the entries through
// the audit log, which has a copy of each reason and is far shorter than the ledger.
func (tx *Tx) strikeNames(ctx context.Context, s model.Student) error {
	const inCampaign = `(SELECT campaign_id FROM students WHERE id = audit_reasons.student_id) = $1`
	names, err := all(ctx, tx.Queries, singleColumn[string],
		`SELECT name FROM students WHERE id = $1 UNION SELECT name FROM former_details WHERE student_id = $1`, s.ID)
	if err != nil {
		return err
	}
	reasons, err := all(ctx, tx.Queries, singleColumn[string], `
		SELECT reason FROM audit_reasons WHERE `+inCampaign+` UNION SELECT reason FROM campaign_reasons WHERE campaign_id = $1
		UNION SELECT wording FROM notices WHERE campaign_id = $1
		UNION SELECT reason FROM rulings WHERE campaign_id = $1 UNION SELECT reversal_reason FROM rulings WHERE campaign_id = $1
		UNION SELECT reason FROM day_grants WHERE campaign_id = $1 UNION SELECT reversal_reason FROM day_grants WHERE campaign_id = $1`,
		s.CampaignID)
	if err != nil {
		return err
	}
	reasons = slices.DeleteFunc(reasons, func(reason string) bool { return privacy.Strike(reason, names, nil) == reason })
	if len(reasons) == 0 {
		return nil
	}
	others, err := tx.namesContaining(ctx, s, names)
	if err != nil {
		return err
	}
	for _, reason := range reasons {
		err := tx.execEach(ctx, []any{s.CampaignID, reason, privacy.Strike(reason, names, others)},
			`UPDATE entries SET reason = $3
			 WHERE reason = $2 AND student_id IN (SELECT student_id FROM audit_reasons WHERE reason = $2 AND `+inCampaign+`)`,
			`UPDATE audit_reasons SET reason = $3 WHERE reason = $2 AND `+inCampaign,
			`UPDATE campaign_reasons SET reason = $3 WHERE campaign_id = $1 AND reason = $2`,
			`UPDATE notices SET wording = $3 WHERE campaign_id = $1 AND wording = $2`,
			`UPDATE entries SET reason = $3 WHERE campaign_id = $1 AND arrival = 0 AND reason = $2
			   AND day IN (SELECT day FROM day_grants WHERE campaign_id = $1 AND $2 IN (reason, reversal_reason))`,
			`UPDATE day_grants SET reason = $3 WHERE campaign_id = $1 AND reason = $2`,
			`UPDATE day_grants SET reversal_reason = $3 WHERE campaign_id = $1 AND reversal_reason = $2`,
			`UPDATE rulings SET reason = $3 WHERE campaign_id = $1 AND reason = $2`,
			`UPDATE rulings SET reversal_reason = $3 WHERE campaign_id = $1 AND reversal_reason = $2`)
		if err != nil {
			return err
		}
	}
	return nil
}

// namesContaining returns the present and former names of a campaign's other students that contain one of the given names.
func (tx *Tx) namesContaining(ctx context.Context, s model.Student, names []string) (found []string, err error) {
	for _, name := range names {
		more, err := all(ctx, tx.Queries, singleColumn[string], `
			SELECT DISTINCT name FROM (
			  SELECT name FROM students WHERE campaign_id = $1 AND id <> $2 UNION ALL
			  SELECT f.name FROM former_details f JOIN students s ON s.id = f.student_id WHERE s.campaign_id = $1 AND s.id <> $2
			) others WHERE replace(lower(name), lower($3), '') <> lower(name)`, s.CampaignID, s.ID, name)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}
