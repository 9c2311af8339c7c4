package store

import (
	"context"
	"database/sql/driver"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// campaignSettings lists the columns of a campaign's settings, in the order of settingFields.
const campaignSettings = `
	draft, archived, slug, title, zone, first_day, last_day, opens, closes, base_credits, bonus_every,
	bonus_credits, missed_day, excused, student_rows, school_rows, accent, make_ups, joining, sign_up,
	publishing, frozen_at, bulletin_mode, min_enrolment, min_named_school, frame_origins,
	student_boards, class_boards, school_boards, per_student_boards, participation_boards, district_boards,
	divisions, earlier_credits, before_freeze, shown_until, tie_salt, copied_from, peak_days, peak_reading_cap,
	kind, checking_in, reading_cap, goal, goal_each, goal_city, face, badges, look`

// settingFields returns pointers to a campaign's settings. They serve both as scan targets and as query arguments, since database/sql
// follows pointers.
func settingFields(c *model.Campaign) []any {
	return []any{
		&c.Draft, &c.Archived, &c.Slug, &c.Title, zoneColumn{zone: &c.Zone}, &c.First, &c.Last, &c.Opens, &c.Closes,
		&c.BaseCredits, &c.BonusEvery, &c.BonusCredits, &c.MissedDay, (*daysColumn)(&c.Excused),
		&c.StudentRows, &c.SchoolRows, &c.Accent, &c.MakeUps, &c.Joining, &c.SignUp,
		&c.Publishing, &c.FrozenAt, &c.Bulletins, &c.MinEnrolment, &c.MinNamedSchool, &c.FrameOrigins,
		&c.Audiences.Students, &c.Audiences.Classes, &c.Audiences.Schools,
		&c.Audiences.PerStudent, &c.Audiences.Participation, &c.Audiences.Districts,
		jsonColumn{target: &c.Divisions}, jsonColumn{target: &c.EarlierCredits}, &c.BeforeFreeze, &c.ShownUntil, &c.TieSalt,
		&c.CopiedFrom, &c.Peak.Days, &c.Peak.ReadingCap,
		&c.Kind, &c.CheckingIn, &c.ReadingCap, &c.Goal.Measure, &c.Goal.Each, &c.Goal.City,
		jsonColumn{target: &c.Branding}, jsonColumn{target: &c.Badges}, &c.Look,
	}
}

const selectCampaigns = `SELECT id, revision, roster_revision, notice_revision, bulletin_revision, deleting,` + campaignSettings + `, ` +
	endingColumns + ` FROM campaigns`

func campaignFields(c *model.Campaign) []any {
	head := []any{&c.ID, &c.Revision, &c.RosterRevision, &c.NoticeRevision, &c.BulletinRevision, &c.Deleting}
	return slices.Concat(head, settingFields(c), endingFields(&c.Ending))
}

// Campaigns lists every campaign, the latest first.
func (q Queries) Campaigns(ctx context.Context) ([]model.Campaign, error) {
	return all(ctx, q, campaignFields, selectCampaigns+` ORDER BY first_day DESC, id DESC`)
}

// Campaign finds a campaign by id.
func (q Queries) Campaign(ctx context.Context, id int64) (model.Campaign, error) {
	return one(ctx, q, campaignFields, selectCampaigns+` WHERE id = $1`, id)
}

// LockCampaign returns a campaign, and locks it against other writers until the transaction ends.
func (tx *Tx) LockCampaign(ctx context.Context, id int64) (model.Campaign, error) {
	return one(ctx, tx.Queries, campaignFields, selectCampaigns+` WHERE id = $1`+tx.dialect.lockRows, id)
}

// CreateCampaign returns the new id, or ErrDuplicate if the slug is taken.
func (tx *Tx) CreateCampaign(ctx context.Context, c model.Campaign) (int64, error) {
	c.TieSalt = rand.Int64() | 1
	values := settingFields(&c)
	id, err := tx.insertID(ctx, `
		INSERT INTO campaigns (`+campaignSettings+`) VALUES `+placeholders(1, len(values))+`
		ON CONFLICT DO NOTHING RETURNING id`, values...)
	if err != nil {
		return 0, err
	}
	return id, tx.exec(ctx, `INSERT INTO board_states (campaign_id) VALUES ($1)`, id)
}

// UpdateCampaign stores a campaign's settings.
func (tx *Tx) UpdateCampaign(ctx context.Context, c model.Campaign) error {
	if c.Joining == model.RosterOnly {
		if err := tx.runNoted(ctx, JoiningClosed, c.ID); err != nil {
			return err
		}
	}
	if !c.SignUp {
		if err := tx.runNoted(ctx, SignUpClosed, c.ID); err != nil {
			return err
		}
	}
	values := settingFields(&c)
	query := fmt.Sprintf(`UPDATE campaigns SET (%s) = %s, revision = revision + 1 WHERE id = $%d`,
		campaignSettings, placeholders(1, len(values)), len(values)+1)
	return tx.exec(ctx, query, append(values, c.ID)...)
}

// SaveListing stores whether a campaign is a draft, and whether it is archived.
func (tx *Tx) SaveListing(ctx context.Context, c model.Campaign) error {
	return tx.exec(ctx, `UPDATE campaigns SET draft = $2, archived = $3 WHERE id = $1`, c.ID, c.Draft, c.Archived)
}

// zoneColumn stores a time zone by its name.
type zoneColumn struct{ zone **time.Location }

// zones caches time zones by name, which saves reading their files each time that campaigns are reloaded.
var zones sync.Map

func (c zoneColumn) Value() (driver.Value, error) { return (*c.zone).String(), nil }

func (c zoneColumn) Scan(source any) error {
	zone, ok := zones.Load(source)
	if !ok {
		loaded, err := time.LoadLocation(fmt.Sprint(source))
		if err != nil {
			return err
		}
		zone, _ = zones.LoadOrStore(source, loaded)
	}
	*c.zone = zone.(*time.Location)
	return nil
}

// daysColumn stores a list of days as dates separated by spaces.
type daysColumn []civil.Day

func (c *daysColumn) Value() (driver.Value, error) {
	dates := make([]string, len(*c))
	for i, day := range *c {
		dates[i] = day.String()
	}
	return strings.Join(dates, " "), nil
}

func (c *daysColumn) Scan(source any) error {
	*c = nil
	for date := range strings.FieldsSeq(fmt.Sprint(source)) {
		day, ok := civil.ParseDay(date)
		if !ok {
			return fmt.Errorf("stored date %q is malformed", date)
		}
		*c = append(*c, day)
	}
	return nil
}
