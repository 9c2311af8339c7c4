package store

import (
	"context"
)

// LinkedClass is where a class link leads.
type LinkedClass struct {
	ClassID, SchoolID int64
	Label             string
	Version           int64 // of the link, which for a class that was merged away is that class's
}

// LinkedClass follows the link of a class, which may have been merged away since. The class must have a student or a teacher.
func (q Queries) LinkedClass(ctx context.Context, id int64) (LinkedClass, error) {
	return one(ctx, q, func(c *LinkedClass) []any { return []any{&c.ClassID, &c.SchoolID, &c.Label, &c.Version} }, `
		SELECT id, school_id, label, link_version FROM classes WHERE id = $1 AND `+classInUse+`
		UNION ALL
		SELECT classes.id, school_id, label, former_version
		FROM former_class_links JOIN classes ON classes.id = class_id AND link_version = class_version
		WHERE former_id = $1 AND `+classInUse, id)
}

// ReplaceClassLink ends a class's link, and those of the classes that were merged into it.
func (tx *Tx) ReplaceClassLink(ctx context.Context, classID int64) error {
	merged, err := all(ctx, tx.Queries, singleColumn[int64],
		`DELETE FROM former_class_links WHERE class_id = $1 RETURNING former_id`, classID)
	if err != nil {
		return err
	}
	for _, id := range merged { // a backup from before the merger still has these classes
		if err := tx.note(ctx, ClassLinkReplaced, id); err != nil {
			return err
		}
	}
	return tx.runNoted(ctx, ClassLinkReplaced, classID)
}

// mergeClassLinks makes the links that lead to one class lead to another.
func (tx *Tx) mergeClassLinks(ctx context.Context, fromID, intoID int64) error {
	return tx.execEach(ctx, []any{fromID, intoID}, `
		UPDATE former_class_links SET class_id = $2, class_version = (SELECT link_version FROM classes WHERE id = $2)
		WHERE class_id = $1 AND class_version = (SELECT link_version FROM classes WHERE id = $1)`, `
		INSERT INTO former_class_links (former_id, former_version, class_id, class_version)
		SELECT gone.id, gone.link_version, kept.id, kept.link_version FROM classes gone, classes kept WHERE gone.id = $1 AND kept.id = $2`)
}
