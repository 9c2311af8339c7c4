package store

import (
	"context"

	"daka/services/domain/model"
)

const staffColumns = `
	id, email, password_hash, administrator, session_version, name, EXISTS (SELECT 1 FROM second_factors WHERE staff_id = id),
	link_maker`

func staffFields(s *model.Staff) []any {
	return []any{&s.ID, &s.Login, &s.PasswordHash, &s.Administrator, &s.SessionVersion, &s.Name, &s.SecondFactor, &s.LinkMaker}
}

// Staff finds an account by id.
func (q Queries) Staff(ctx context.Context, id int64) (model.Staff, error) {
	return one(ctx, q, staffFields, `SELECT `+staffColumns+` FROM staff WHERE id = $1`, id)
}

// StaffByLogin finds an account by its login.
func (q Queries) StaffByLogin(ctx context.Context, email string) (model.Staff, error) {
	return one(ctx, q, staffFields, `SELECT `+staffColumns+` FROM staff WHERE email = $1`, email)
}

// HasAdministrator reports whether any administrator can sign in.
func (q Queries) HasAdministrator(ctx context.Context) (bool, error) {
	return one(ctx, q, singleColumn[bool], `SELECT EXISTS (SELECT 1 FROM staff WHERE administrator AND password_hash <> '')`)
}

// SaveStaff creates an account, or gives it a new password and ends its sessions and its link to WeChat.
// It may make the account an administrator, but never the reverse.
func (tx *Tx) SaveStaff(ctx context.Context, email, passwordHash string, administrator bool) (model.Staff, error) {
	staff, err := one(ctx, tx.Queries, staffFields, `
		INSERT INTO staff (email, password_hash, administrator) VALUES ($1, $2, $3)
		ON CONFLICT (email) DO UPDATE
		SET password_hash = excluded.password_hash,
		    administrator = staff.administrator OR excluded.administrator,
		    session_version = staff.session_version + 1
		RETURNING `+staffColumns, email, passwordHash, administrator)
	if err != nil {
		return staff, err
	}
	if err := tx.UnlinkStaffWeChat(ctx, staff.ID); err != nil {
		return staff, err
	}
	return staff, tx.note(ctx, PasswordChanged, staff.ID)
}

// NoteLinkMaker stores an account's LinkMaker. If the account made the link itself, the earlier value stays.
func (tx *Tx) NoteLinkMaker(ctx context.Context, id, maker int64) error {
	return tx.exec(ctx, `UPDATE staff SET link_maker = $2 WHERE id = $1 AND id <> $2`, id, maker)
}

// VoidPassword resets an account that may be compromised. It removes the password, sessions and second factor, and the links that the
// account made. Accounts whose password was set through its links get UnknownMaker.
func (tx *Tx) VoidPassword(ctx context.Context, id int64) error {
	if err := tx.exec(ctx, `UPDATE staff SET password_hash = '', session_version = session_version + 1 WHERE id = $1`, id); err != nil {
		return err
	}
	if err := tx.note(ctx, PasswordVoided, id); err != nil {
		return err
	}
	if err := tx.DropSecondFactor(ctx, id); err != nil {
		return err
	}
	if err := tx.UnlinkStaffWeChat(ctx, id); err != nil {
		return err
	}
	if err := tx.dropNoted(ctx, LinkEnded, `made_by = $1`, id); err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE staff SET link_maker = $2 WHERE link_maker = $1`, id, model.UnknownMaker)
}

// RevokeStaffSessions signs an account out on every device.
func (tx *Tx) RevokeStaffSessions(ctx context.Context, id int64) error {
	return tx.exec(ctx, `UPDATE staff SET session_version = session_version + 1 WHERE id = $1`, id)
}

// LockStaff serialises changes to accounts, roles and links. If a campaign must be locked too, lock it first.
func (tx *Tx) LockStaff(ctx context.Context) error {
	_, err := all(ctx, tx.Queries, singleColumn[int64], `SELECT singleton FROM installation`+tx.dialect.lockRows)
	return err
}

// EnsureStaff returns the account of a login, and adds one without a password if need be.
func (tx *Tx) EnsureStaff(ctx context.Context, email string) (model.Staff, error) {
	return one(ctx, tx.Queries, staffFields, `
		INSERT INTO staff (email, password_hash, administrator) VALUES ($1, '', FALSE)
		ON CONFLICT (email) DO UPDATE SET email = excluded.email
		RETURNING `+staffColumns, email)
}

// SetAdministrator gives or takes the role of administrator.
func (tx *Tx) SetAdministrator(ctx context.Context, id int64, administrator bool) error {
	return tx.exec(ctx, `UPDATE staff SET administrator = $1 WHERE id = $2`, administrator, id)
}

const staffHasRole = `(
	administrator OR EXISTS (SELECT 1 FROM grants WHERE staff_id = staff.id) OR EXISTS (SELECT 1 FROM duties WHERE staff_id = staff.id))`

// mailOfHeldRole selects the mails about a campaign in which the account $2 has a role.
const mailOfHeldRole = `mails.campaign_id IN (
	SELECT schools.campaign_id FROM grants JOIN schools ON schools.id = grants.school_id WHERE grants.staff_id = $2
	UNION SELECT duties.campaign_id FROM duties WHERE duties.staff_id = $2)`

// AfterLostRole ends an account's sessions, and the links made for it or by it, except its invitations while it keeps a role.
// An account left without a role is removed: otherwise any coordinator could invite it, and then reset its password.
func (tx *Tx) AfterLostRole(ctx context.Context, staff model.Staff) error {
	if err := tx.RevokeStaffSessions(ctx, staff.ID); err != nil {
		return err
	}
	if err := tx.noteRolesLeft(ctx, staff.ID); err != nil {
		return err
	}
	const ended = `made_by = $2 OR email = $1 AND (
		administrator OR NOT EXISTS (SELECT 1 FROM staff WHERE id = $2 AND password_hash = '' AND ` + staffHasRole + `))`
	if err := tx.dropNoted(ctx, LinkEnded, ended, staff.Login, staff.ID); err != nil {
		return err
	}
	if err := tx.exec(ctx, `DELETE FROM mails WHERE email = $1 AND NOT `+mailOfHeldRole, staff.Login, staff.ID); err != nil {
		return err
	}
	if err := tx.dropStaffWeChat(ctx, `staff_id = (SELECT id FROM staff WHERE id = $1 AND NOT `+staffHasRole+`)`, staff.ID); err != nil {
		return err
	}
	return tx.execEach(ctx, []any{staff.ID},
		`DELETE FROM second_factors WHERE staff_id = (SELECT id FROM staff WHERE id = $1 AND NOT `+staffHasRole+`)`,
		`UPDATE staff_certificates SET name = '' WHERE staff_id = (SELECT id FROM staff WHERE id = $1 AND NOT `+staffHasRole+`)`,
		`UPDATE staff SET password_hash = '', name = '' WHERE id = $1 AND NOT `+staffHasRole,
		`DELETE FROM school_contacts WHERE staff_id = $1 AND `+contactLostRole,
		releaseNumbers+` AND id = $1`)
}

// SearchStaff lists the accounts whose login, kept number or school name contains a lower-case text. Administrators come first.
func (q Queries) SearchStaff(ctx context.Context, text string, page int) (model.Paged[model.Staff], error) {
	limit, offset := model.PageBounds(page)
	// Unlike LIKE, replace has no wildcards, and works alike in both databases.
	return paged(ctx, q, page, staffFields, `
		SELECT `+staffColumns+` FROM staff
		WHERE (password_hash <> '' OR `+staffHasRole+`)
		  AND ($1 = '' OR replace(email, $1, '') <> email OR id IN (
		      SELECT staff_id FROM school_contacts WHERE replace(numbers, $1, '') <> numbers) OR id IN (
		      SELECT staff_id FROM grants JOIN schools ON schools.id = grants.school_id
		      WHERE replace(lower(schools.name), $1, '') <> lower(schools.name)))
		ORDER BY administrator DESC, email LIMIT $2 OFFSET $3`, text, limit, offset)
}

// StaffOfSchool lists the accounts that have a role in a school.
func (q Queries) StaffOfSchool(ctx context.Context, schoolID int64) ([]model.Staff, error) {
	return all(ctx, q, staffFields, `
		SELECT `+staffColumns+` FROM staff
		WHERE id IN (SELECT staff_id FROM grants WHERE school_id = $1) ORDER BY email`, schoolID)
}

// StaffOfSchools is StaffOfSchool for all of a campaign's schools.
func (q Queries) StaffOfSchools(ctx context.Context, campaignID int64) ([]model.Staff, error) {
	return all(ctx, q, staffFields, `
		SELECT `+staffColumns+` FROM staff
		WHERE id IN (SELECT staff_id FROM grants JOIN schools ON schools.id = school_id WHERE campaign_id = $1) ORDER BY email`, campaignID)
}

// NameStaff stores the name of an account's holder.
func (tx *Tx) NameStaff(ctx context.Context, id int64, name string) error {
	return tx.exec(ctx, `UPDATE staff SET name = $2 WHERE id = $1`, id, name)
}

// NameUnnamedStaff gives a name to one of a school's staff, unless they have one.
func (tx *Tx) NameUnnamedStaff(ctx context.Context, schoolID int64, email, name string) error {
	return tx.exec(ctx, `
		UPDATE staff SET name = $3
		WHERE email = $2 AND name = '' AND EXISTS (SELECT 1 FROM grants WHERE staff_id = staff.id AND school_id = $1)`, schoolID, email, name)
}

// EachCoordinator visits the coordinators of a campaign's schools, by address.
func (q Queries) EachCoordinator(ctx context.Context, campaignID int64, visit func(schoolID int64, staff model.Staff)) error {
	type row struct {
		model.Staff
		schoolID int64
	}
	return each(ctx, q, func(r *row) []any { return append(staffFields(&r.Staff), &r.schoolID) }, func(r row) error {
		visit(r.schoolID, r.Staff)
		return nil
	}, `SELECT `+staffColumns+`, school_id FROM staff JOIN grants ON grants.staff_id = staff.id
		WHERE class_id IS NULL AND school_id IN (SELECT id FROM schools WHERE campaign_id = $1) ORDER BY email`, campaignID)
}
