package onboarding

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// PhoneBook holds contacts by school ID.
type PhoneBook map[int64][]model.Contact

func phoneBook(ctx context.Context, q store.Queries, scope model.Scope) (PhoneBook, error) {
	contacts, err := q.Contacts(ctx, scope)
	if err != nil {
		return nil, fmt.Errorf("listing the contacts: %w", err)
	}
	book := PhoneBook{}
	for _, contact := range contacts {
		book[contact.SchoolID] = append(book[contact.SchoolID], contact)
	}
	return book, nil
}

// PhoneBook returns the contacts of a school that the actor manages.
func (s *Service) PhoneBook(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (PhoneBook, error) {
	if _, err := s.School(ctx, actor, campaignID, schoolID); err != nil {
		return nil, err
	}
	return phoneBook(ctx, s.DB.Queries, model.Scope{CampaignID: campaignID, SchoolID: schoolID})
}

// Numbers returns every number of one of a school's staff, beginning with their login if it is one.
func (b PhoneBook) Numbers(schoolID, staffID int64, login string) (numbers []string) {
	if model.IsMobile(login) {
		numbers = []string{login}
	}
	if at := slices.IndexFunc(b[schoolID], func(c model.Contact) bool { return c.StaffID == staffID }); at >= 0 {
		numbers = append(numbers, b[schoolID][at].Numbers...)
	}
	return numbers
}

// WithoutRole returns a school's contacts who weren't invited.
func (b PhoneBook) WithoutRole(schoolID int64) []model.Contact {
	return slices.DeleteFunc(slices.Clone(b[schoolID]), func(c model.Contact) bool { return c.StaffID != 0 })
}

func firstMobile(numbers []string) string {
	for _, number := range numbers {
		if mobile, ok := normalize.Mobile(number); ok {
			return mobile
		}
	}
	return ""
}

// emailOf returns a login if it is an email address. A script that mails an export's column must find nothing else in it.
func emailOf(login string) string {
	if model.IsMobile(login) {
		return ""
	}
	return login
}

// saveContacts stores the numbers of lines whose schools and roles have been saved. A school's contacts without a role are
// replaced together, since nothing but a name tells them apart.
func saveContacts(ctx context.Context, tx *store.Tx, lines []Line) error {
	withoutRole := map[int64]map[string][]string{}
	for _, line := range lines {
		if !line.statesNumbers {
			continue
		}
		person, err := accounts.PersonByLogin(ctx, tx.Queries, line.Login)
		if err != nil {
			return err
		}
		_, held := person.RoleInSchool(line.School.ID)
		if held {
			if err := tx.SaveContact(ctx, model.Contact{SchoolID: line.School.ID, StaffID: person.ID, Numbers: line.Numbers()}); err != nil {
				return fmt.Errorf("storing the numbers: %w", err)
			}
		}
		if line.Classes != nil { // only coordinators are rung before they have a role
			continue
		}
		if withoutRole[line.School.ID] == nil {
			withoutRole[line.School.ID] = map[string][]string{}
		}
		if byName := withoutRole[line.School.ID]; !held {
			byName[line.Name] = append(byName[line.Name], PhoneBook{}.Numbers(0, 0, line.Login)...)
			byName[line.Name] = append(byName[line.Name], line.Numbers()...)
		}
	}
	for schoolID, byName := range withoutRole {
		if err := tx.DropContactsWithoutRole(ctx, schoolID); err != nil {
			return fmt.Errorf("replacing the contacts: %w", err)
		}
		for name, numbers := range byName {
			if err := tx.SaveContact(ctx, model.Contact{SchoolID: schoolID, Name: name, Numbers: numbers}); err != nil {
				return fmt.Errorf("storing the numbers: %w", err)
			}
		}
	}
	return nil
}
