package store

import (
	"context"

	"daka/services/domain/model"
)

const contactColumns = `school_id, staff_id, name, numbers`

func contactFields(c *model.Contact) []any {
	return []any{&c.SchoolID, &c.StaffID, &c.Name, jsonColumn{target: &c.Numbers}}
}

// Contacts lists the contacts of a scope's campaign or school.
func (q Queries) Contacts(ctx context.Context, scope model.Scope) ([]model.Contact, error) {
	return all(ctx, q, contactFields, `
		SELECT `+contactColumns+` FROM school_contacts
		WHERE school_id IN (SELECT id FROM schools WHERE campaign_id = $1 AND (id = $2 OR $2 = 0)) ORDER BY school_id, staff_id, name`,
		scope.CampaignID, scope.SchoolID)
}

// ContactsOf lists an account's contacts in all schools.
func (q Queries) ContactsOf(ctx context.Context, staffID int64) ([]model.Contact, error) {
	return all(ctx, q, contactFields, `SELECT `+contactColumns+` FROM school_contacts WHERE staff_id = $1 AND staff_id <> 0`, staffID)
}

// SaveContact replaces a contact's numbers. A contact without any is deleted.
func (tx *Tx) SaveContact(ctx context.Context, c model.Contact) error {
	if len(c.Numbers) == 0 {
		return tx.exec(ctx, `DELETE FROM school_contacts WHERE school_id = $1 AND staff_id = $2 AND name = $3`, c.SchoolID, c.StaffID, c.Name)
	}
	return tx.exec(ctx, `
		INSERT INTO school_contacts (`+contactColumns+`) VALUES ($1, $2, $3, $4)
		ON CONFLICT (school_id, staff_id, name) DO UPDATE SET numbers = excluded.numbers`, contactFields(&c)...)
}

// DropContactsWithoutRole deletes a school's contacts who have no role in it.
func (tx *Tx) DropContactsWithoutRole(ctx context.Context, schoolID int64) error {
	return tx.exec(ctx, `DELETE FROM school_contacts WHERE school_id = $1 AND staff_id = 0`, schoolID)
}

// contactLostRole selects the contacts whose account no longer has a role in their school.
const contactLostRole = `staff_id <> 0 AND NOT EXISTS (
	SELECT 1 FROM grants WHERE grants.staff_id = school_contacts.staff_id AND grants.school_id = school_contacts.school_id)`

// CopyContacts gives a new campaign's schools the contacts of their originals. Call it once the roles are copied.
func (tx *Tx) CopyContacts(ctx context.Context, fromID, intoID int64) error {
	err := tx.exec(ctx, `
		INSERT INTO school_contacts (`+contactColumns+`)
		SELECT new.id, c.staff_id, c.name, c.numbers FROM `+schoolPairs+` JOIN school_contacts c ON c.school_id = old.id`, fromID, intoID)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `
		DELETE FROM school_contacts WHERE school_id IN (SELECT id FROM schools WHERE campaign_id = $1) AND `+contactLostRole, intoID)
}

// releaseNumbers begins a statement that takes the mobile number from removed accounts. What is left tells the ledger's authors
// apart, and whoever has the number next gets an account of their own.
const releaseNumbers = `
	UPDATE staff SET email = substr(email, 1, 3) || '****' || substr(email, length(email) - 3) || ' #' || CAST(id AS TEXT), name = ''
	WHERE email NOT LIKE '%@%' AND email NOT LIKE '%#%' AND password_hash = '' AND NOT ` + staffHasRole
