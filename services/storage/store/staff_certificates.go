package store

import (
	"context"
	"slices"

	"daka/services/domain/model"
)

// Recipients lists a school's coordinators and teachers, as their certificates would name them now.
func (q Queries) Recipients(ctx context.Context, schoolID int64) (recipients []model.Recipient, err error) {
	type row struct {
		model.Recipient
		classID int64
	}
	err = each(ctx, q, func(r *row) []any { return []any{&r.StaffID, &r.Name, &r.SchoolID, &r.classID} }, func(r row) error {
		if len(recipients) == 0 || recipients[len(recipients)-1].StaffID != r.StaffID {
			r.Coordinator = r.classID == 0
			recipients = append(recipients, r.Recipient)
		}
		if last := &recipients[len(recipients)-1]; !last.Coordinator {
			last.ClassIDs = append(last.ClassIDs, r.classID)
		}
		return nil
	}, `SELECT staff.id, staff.name, school_id, coalesce(class_id, 0) FROM grants JOIN staff ON staff.id = staff_id
		WHERE school_id = $1 ORDER BY staff.id, coalesce(class_id, 0)`, schoolID)
	return recipients, err
}

// SavePrintedRecipient stores whom a certificate of a member of staff was printed for.
func (tx *Tx) SavePrintedRecipient(ctx context.Context, campaignID int64, r model.Recipient) error {
	return tx.exec(ctx, `
		INSERT INTO staff_certificates (campaign_id, staff_id, coordinator, name, school_id, class_ids) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (campaign_id, staff_id, coordinator) DO UPDATE
		SET name = excluded.name, school_id = excluded.school_id, class_ids = excluded.class_ids`,
		campaignID, r.StaffID, r.Coordinator, r.Name, r.SchoolID, jsonColumn{target: append([]int64{}, r.ClassIDs...)})
}

// mergePrintedClass makes the printed certificates of a class's teachers refer to the class that it is merged into.
func (tx *Tx) mergePrintedClass(ctx context.Context, from model.Class, intoID int64) error {
	teachers, err := all(ctx, tx.Queries, func(r *model.Recipient) []any { return []any{&r.StaffID, jsonColumn{target: &r.ClassIDs}} },
		`SELECT staff_id, class_ids FROM staff_certificates WHERE school_id = $1 AND NOT coordinator`, from.SchoolID)
	if err != nil {
		return err
	}
	for _, teacher := range teachers {
		at := slices.Index(teacher.ClassIDs, from.ID)
		if at < 0 {
			continue
		}
		teacher.ClassIDs[at] = intoID
		err := tx.exec(ctx, `UPDATE staff_certificates SET class_ids = $3 WHERE school_id = $1 AND staff_id = $2 AND NOT coordinator`,
			from.SchoolID, teacher.StaffID, jsonColumn{target: slices.Compact(slices.Sorted(slices.Values(teacher.ClassIDs)))})
		if err != nil {
			return err
		}
	}
	return nil
}

// PrintedRecipient returns what SavePrintedRecipient stored last.
func (q Queries) PrintedRecipient(ctx context.Context, campaignID, staffID int64, coordinator bool) (model.Recipient, error) {
	return one(ctx, q, func(r *model.Recipient) []any {
		return []any{&r.StaffID, &r.Coordinator, &r.Name, &r.SchoolID, jsonColumn{target: &r.ClassIDs}}
	}, `SELECT staff_id, coordinator, name, school_id, class_ids FROM staff_certificates
		WHERE campaign_id = $1 AND staff_id = $2 AND coordinator = $3`, campaignID, staffID, coordinator)
}
