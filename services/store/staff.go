package store

import "context"

// Staff is one staff account.
type Staff struct {
	ID             int64
	Email          string
	PasswordHash   string
	Administrator  bool
	SessionVersion int64
}

const staffColumns = `id, email, password_hash, administrator, session_version`

func staffFields(s *Staff) []any {
	return []any{&s.ID, &s.Email, &s.PasswordHash, &s.Administrator, &s.SessionVersion}
}

// Staff finds an account by id.
func (q Queries) Staff(ctx context.Context, id int64) (Staff, error) {
	return one(ctx, q, staffFields, `SELECT `+staffColumns+` FROM staff WHERE id = $1`, id)
}

// StaffByEmail finds an account by its lower-case email address.
func (q Queries) StaffByEmail(ctx context.Context, email string) (Staff, error) {
	return one(ctx, q, staffFields, `SELECT `+staffColumns+` FROM staff WHERE email = $1`, email)
}

// HasAdministrator reports whether the installation has been set up.
func (q Queries) HasAdministrator(ctx context.Context) (bool, error) {
	return one(ctx, q, itself[bool], `SELECT EXISTS (SELECT 1 FROM staff WHERE administrator)`)
}

// SaveStaff creates an account, or gives it a new password and ends its sessions.
// It may make the account an administrator, but never the reverse.
func (tx *Tx) SaveStaff(ctx context.Context, email, passwordHash string, administrator bool) (Staff, error) {
	return one(ctx, tx.Queries, staffFields, `
		INSERT INTO staff (email, password_hash, administrator) VALUES ($1, $2, $3)
		ON CONFLICT (email) DO UPDATE
		SET password_hash = excluded.password_hash,
		    administrator = staff.administrator OR excluded.administrator,
		    session_version = staff.session_version + 1
		RETURNING `+staffColumns, email, passwordHash, administrator)
}

// RevokeStaffSessions signs an account out on every device.
func (tx *Tx) RevokeStaffSessions(ctx context.Context, id int64) error {
	return tx.exec(ctx, `UPDATE staff SET session_version = session_version + 1 WHERE id = $1`, id)
}
