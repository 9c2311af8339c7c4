package web

import (
	"encoding/binary"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/gorilla/securecookie"
	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"daka/services/accounts"
	"daka/services/secret"
	"daka/services/store"
)

const (
	// MaxChildren is how many a device keeps: those who were chosen or signed in last.
	MaxChildren = 8

	studentCookie = "daka_student"
	numbersKey    = "numbers"
	stepLifetime  = 10 * time.Minute // between two steps of a sign-in
)

// Sessions reads and writes the encrypted cookies of students and staff.
type Sessions struct {
	students, scans, staff, pendingStaff jar
	notices, returns, readers            *letterbox
	secure                               bool
}

// NewSessions returns cookies that are sent only over HTTPS if secure.
func NewSessions(keys *secret.Keys, secure bool) *Sessions {
	const day = 24 * time.Hour
	return &Sessions{
		students:     newJar(keys, studentCookie, "/", 370*day, secure),
		scans:        newJar(keys, "daka_scan", "/signin/confirm", stepLifetime, secure),
		staff:        newJar(keys, "daka_staff", "/admin", 14*day, secure),
		pendingStaff: newJar(keys, "daka_pending", "/admin", stepLifetime, secure),
		readers:      newLetterbox(keys, "daka_reader", 370*day, secure),
		notices:      newLetterbox(keys, "daka_notice", 5*time.Minute, secure),
		returns:      newLetterbox(keys, "daka_return", 30*time.Minute, secure),
		secure:       secure,
	}
}

// Child is one signed-in student.
type Child struct {
	CampaignID, ID, Version int64
}

// Children returns the students who are signed in on this device, the one who was chosen last first.
func (s *Sessions) Children(c echo.Context) []Child {
	var children []Child
	for numbers := s.students.read(c); len(numbers) >= 3; numbers = numbers[3:] {
		children = append(children, Child{numbers[0], numbers[1], numbers[2]})
	}
	return children
}

func (s *Sessions) holds(c echo.Context, id int64) bool {
	return slices.ContainsFunc(s.Children(c), func(child Child) bool { return child.ID == id })
}

// ChildOf returns a student as a device remembers them.
func ChildOf(student store.Student) Child {
	return Child{student.CampaignID, student.ID, student.SessionVersion}
}

// replaceChild puts another record of the same child in a sign-in's place.
func (s *Sessions) replaceChild(c echo.Context, was Child, student store.Student) error {
	if student.ID == was.ID {
		return nil
	}
	children := s.childrenBut(c, student.ID)
	at := slices.Index(children, was)
	if at < 0 {
		return nil
	}
	children[at] = ChildOf(student)
	return s.setChildren(c, children)
}

// hasChildOf reports whether a student of the request's campaign has signed in on this device.
func (s *Sessions) hasChildOf(c echo.Context) bool {
	campaign := Campaign(c)
	return campaign != nil && slices.ContainsFunc(s.Children(c), func(child Child) bool { return child.CampaignID == campaign.ID })
}

// AddChild signs a student in beside their siblings.
func (s *Sessions) AddChild(c echo.Context, child Child) error {
	children := append([]Child{child}, s.childrenBut(c, child.ID)...)
	return s.setChildren(c, children[:min(len(children), MaxChildren)])
}

// RemoveChild signs one student out on this device.
func (s *Sessions) RemoveChild(c echo.Context, id int64) error {
	return s.setChildren(c, s.childrenBut(c, id))
}

func (s *Sessions) childrenBut(c echo.Context, id int64) []Child {
	return slices.DeleteFunc(s.Children(c), func(child Child) bool { return child.ID == id })
}

func (s *Sessions) setChildren(c echo.Context, children []Child) error {
	var numbers []int64
	for _, child := range children {
		numbers = append(numbers, child.CampaignID, child.ID, child.Version)
	}
	return s.students.write(c, numbers...)
}

// SetScanned carries the child of a scanned slip to the page that confirms them.
func (s *Sessions) SetScanned(c echo.Context, child Child, now time.Time) error {
	return s.scans.write(c, child.CampaignID, child.ID, child.Version, now.Add(stepLifetime).Unix())
}

// Scanned returns the child whose slip was just scanned, which is zero if there is none.
func (s *Sessions) Scanned(c echo.Context, now time.Time) Child {
	if numbers := s.scans.read(c); len(numbers) == 4 && now.Unix() < numbers[3] {
		return Child{numbers[0], numbers[1], numbers[2]}
	}
	return Child{}
}

// RemoveScanned forgets a scan.
func (s *Sessions) RemoveScanned(c echo.Context) error { return s.scans.write(c) }

// Staff returns the staff session, which is zero if there is none.
func (s *Sessions) Staff(c echo.Context) accounts.Session {
	if numbers := s.staff.read(c); len(numbers) == 2 {
		return accounts.Session{StaffID: numbers[0], Version: numbers[1]}
	}
	return accounts.Session{}
}

// SetPendingStaff carries a sign-in from its password to its second factor.
func (s *Sessions) SetPendingStaff(c echo.Context, session accounts.Session, now time.Time) error {
	return s.pendingStaff.write(c, session.StaffID, session.Version, now.Add(stepLifetime).Unix())
}

// PendingStaff returns that sign-in, which is zero if there is none.
func (s *Sessions) PendingStaff(c echo.Context, now time.Time) accounts.Session {
	if numbers := s.pendingStaff.read(c); len(numbers) == 3 && now.Unix() < numbers[2] {
		return accounts.Session{StaffID: numbers[0], Version: numbers[1], Pending: true}
	}
	return accounts.Session{}
}

// SetStaff signs a member of staff in, unless the session is pending.
func (s *Sessions) SetStaff(c echo.Context, session accounts.Session) error {
	if session.Pending {
		return errors.New("a sign-in lacks its second factor")
	}
	return s.staff.write(c, session.StaffID, session.Version)
}

// RemoveStaff removes the staff cookie.
func (s *Sessions) RemoveStaff(c echo.Context) error { return s.staff.write(c) }

// jar is one cookie that holds a list of numbers.
type jar struct {
	name  string
	store *sessions.CookieStore
}

func newJar(keys *secret.Keys, name, path string, lifetime time.Duration, secure bool) jar {
	store := sessions.NewCookieStore(keys.For(name+" signing"), keys.For(name+" encryption"))
	store.Options = &sessions.Options{Path: path, HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode}
	store.MaxAge(int(lifetime.Seconds()))
	store.Codecs[0].(*securecookie.SecureCookie).SetSerializer(numberCodec{})
	return jar{name, store}
}

// read takes a forged, damaged or expired cookie for none.
func (j jar) read(c echo.Context) []int64 {
	numbers, decoded := c.Get(j.name).([]int64)
	if !decoded {
		session, _ := j.store.New(c.Request(), j.name)
		numbers, _ = session.Values[numbersKey].([]int64)
		c.Set(j.name, numbers)
	}
	return numbers
}

func (j jar) write(c echo.Context, numbers ...int64) error {
	c.Set(j.name, numbers)
	options := *j.store.Options
	if len(numbers) == 0 {
		options.MaxAge = -1
	}
	session := sessions.NewSession(j.store, j.name)
	session.Options, session.Values[numbersKey] = &options, numbers
	return session.Save(c.Request(), c.Response())
}

// numberCodec stands in for gob, whose decoder would be built anew for every request.
type numberCodec struct{}

func (numberCodec) Serialize(values any) ([]byte, error) {
	var packed []byte
	for _, number := range values.(map[any]any)[numbersKey].([]int64) {
		packed = binary.AppendVarint(packed, number)
	}
	return packed, nil
}

func (numberCodec) Deserialize(packed []byte, values any) error {
	var numbers []int64
	for len(packed) > 0 {
		number, size := binary.Varint(packed)
		if size <= 0 {
			return errors.New("malformed session")
		}
		numbers, packed = append(numbers, number), packed[size:]
	}
	(*values.(*map[any]any))[numbersKey] = numbers
	return nil
}
