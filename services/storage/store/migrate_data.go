package store

import (
	"context"
	"database/sql"
	"regexp"
	"strconv"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/civil"
)

// afterSteps holds the parts of migrations that SQL can't do, by version. Each runs after that version's SQL.
var afterSteps = map[int64]func(context.Context, *sql.Tx) error{15: readGrades, 16: readEarlierCredits}

// readGrades fills in each class's grade and number from its label.
func readGrades(ctx context.Context, tx *sql.Tx) error {
	type row struct {
		id    int64
		label string
	}
	classes, err := all(ctx, Queries{conn: tx, dialect: &dialect{}}, func(r *row) []any { return []any{&r.id, &r.label} },
		`SELECT id, label FROM classes`)
	if err != nil {
		return err
	}
	for _, class := range classes {
		parsed := normalize.ParseClass(class.label)
		_, err := tx.ExecContext(ctx, `UPDATE classes SET grade = $1, number = $2 WHERE id = $3`, parsed.Grade, parsed.Number, class.id)
		if err != nil {
			return err
		}
	}
	return nil
}

// readEarlierCredits fills in each campaign's earlier base credits from the audit log.
func readEarlierCredits(ctx context.Context, tx *sql.Tx) error {
	type update struct {
		campaignID, at int64
		zone           *time.Location
		detail         string
	}
	updates, err := all(ctx, Queries{conn: tx, dialect: &dialect{}},
		func(u *update) []any { return []any{&u.campaignID, &u.at, zoneColumn{zone: &u.zone}, &u.detail} }, `
		SELECT campaigns.id, at, zone, detail FROM audit_log JOIN campaigns ON campaigns.id = campaign_id
		WHERE action = 'campaign_update' ORDER BY audit_log.id`)
	if err != nil {
		return err
	}
	change := regexp.MustCompile(`^(?:accent: [^;]*; )?base_credits: (\d+) → `)
	rates := map[int64]model.Rates{}
	for _, u := range updates {
		if match := change.FindStringSubmatch(u.detail); match != nil {
			credits, _ := strconv.ParseInt(match[1], 10, 64) // the pattern takes only digits
			rates[u.campaignID] = rates[u.campaignID].Ended(credits, civil.DayOf(time.UnixMilli(u.at), u.zone))
		}
	}
	for id, earlier := range rates {
		_, err := tx.ExecContext(ctx, `UPDATE campaigns SET earlier_credits = $1 WHERE id = $2`, jsonColumn{target: earlier}, id)
		if err != nil {
			return err
		}
	}
	return nil
}
