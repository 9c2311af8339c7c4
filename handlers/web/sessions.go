package web

import (
	"crypto/cipher"
	"errors"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"daka/services/domain/model"
	"daka/services/family/joinrequests"
	"daka/services/family/rehearsal"
	"daka/services/platform/paths"
	"daka/services/platform/secret"
	"daka/services/staff/accounts"
)

const (
	// MaxChildren is how many signed-in children a device keeps. The least recently used one makes room.
	MaxChildren = 8

	studentCookie = "daka_student"
	stepLifetime  = 10 * time.Minute // between two steps of a sign-in
)

// Sessions reads and writes the encrypted cookies of students and staff.
type Sessions struct {
	students, scans, staff, pendingStaff cookie[[]int64]
	previews                             cookie[[]int64] // a copy of staff, which is sent only to /admin, for drafts' public pages
	flashes, returns                     cookie[addressedFlash]
	readers                              cookie[Visit]
	teacherRequests                      cookie[accounts.Receipt]
	requests                             cookie[[]joinrequests.Held]
	rehearsals                           cookie[rehearsal.Script]
	secure                               bool

	weChatVisits  cookie[weChatVisit]
	weChatHolds   cookie[WeChatHold]
	weChatOffers  cookie[[]int64] // children's ids
	weChatReturns cipher.AEAD
}

// NewSessions returns the site's cookies. With secure, browsers send them over HTTPS only.
func NewSessions(keys *secret.Keys, secure bool) *Sessions {
	const day = 24 * time.Hour
	return &Sessions{
		students:     newCookie[[]int64](keys, studentCookie, "/", 370*day, secure),
		scans:        newCookie[[]int64](keys, "daka_scan", paths.ConfirmSignIn, stepLifetime, secure),
		staff:        newCookie[[]int64](keys, "daka_staff", paths.Admin, 14*day, secure),
		previews:     newCookie[[]int64](keys, "daka_preview", "/", 14*day, secure),
		pendingStaff: newCookie[[]int64](keys, "daka_pending", paths.Admin, stepLifetime, secure),
		readers:      newCookie[Visit](keys, "daka_reader", "/", 370*day, secure),
		requests:     newCookie[[]joinrequests.Held](keys, requestCookie, "/", 90*day, secure),
		flashes:      newCookie[addressedFlash](keys, "daka_notice", "/", 5*time.Minute, secure),
		returns:      newCookie[addressedFlash](keys, "daka_return", "/", 30*time.Minute, secure),
		rehearsals:   newCookie[rehearsal.Script](keys, "daka_rehearsal", paths.Admin, day, secure),
		secure:       secure,

		weChatVisits:  newCookie[weChatVisit](keys, "daka_wechat", "/", 370*day, secure),
		weChatHolds:   newCookie[WeChatHold](keys, "daka_wechat_hold", "/", 370*day, secure),
		weChatOffers:  newCookie[[]int64](keys, "daka_wechat_offer", "/", 370*day, secure),
		weChatReturns: keys.Cipher("wechat returns", ""),

		teacherRequests: newCookie[accounts.Receipt](keys, "daka_teacher_request", paths.Admin, 60*day, secure),
	}
}

// Child is one signed-in student.
type Child struct {
	CampaignID, ID, Version int64
	AdmissionID             int64 // 0 for a sign-in by code
}

// Children returns the students who are signed in on this device, the most recently chosen first.
// The cookie has three numbers for each, and then the negated AdmissionID if there is one.
func (s *Sessions) Children(c echo.Context) []Child {
	var children []Child
	for numbers := s.students.read(c); len(numbers) >= 3; {
		child := Child{CampaignID: numbers[0], ID: numbers[1], Version: numbers[2]}
		if numbers = numbers[3:]; len(numbers) > 0 && numbers[0] < 0 {
			child.AdmissionID, numbers = -numbers[0], numbers[1:]
		}
		children = append(children, child)
	}
	return children
}

func (s *Sessions) holds(c echo.Context, id int64) bool {
	return slices.ContainsFunc(s.Children(c), func(child Child) bool { return child.ID == id })
}

// ChildOf returns the cookie entry for a student.
func ChildOf(student model.Student) Child {
	return Child{CampaignID: student.CampaignID, ID: student.ID, Version: student.SessionVersion, AdmissionID: student.Phone.AdmissionID}
}

// replaceChild swaps a cookie entry for another record of the same child.
func (s *Sessions) replaceChild(c echo.Context, was Child, student model.Student) error {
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

// HasChildOf reports whether a student of the request's campaign has signed in on this device.
func (s *Sessions) HasChildOf(c echo.Context) bool {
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
	if len(children) == 0 {
		s.students.remove(c)
		return nil
	}
	var numbers []int64
	for _, child := range children {
		numbers = append(numbers, child.CampaignID, child.ID, child.Version)
		if child.AdmissionID != 0 {
			numbers = append(numbers, -child.AdmissionID)
		}
	}
	return s.students.write(c, numbers)
}

// SetScanned carries the child of a scanned slip to the page that confirms them.
func (s *Sessions) SetScanned(c echo.Context, child Child, now time.Time) error {
	return s.scans.write(c, []int64{child.CampaignID, child.ID, child.Version, now.Add(stepLifetime).Unix()})
}

// Scanned returns the child whose slip was just scanned, which is zero if there is none.
func (s *Sessions) Scanned(c echo.Context, now time.Time) Child {
	if numbers := s.scans.read(c); len(numbers) == 4 && now.Unix() < numbers[3] {
		return Child{CampaignID: numbers[0], ID: numbers[1], Version: numbers[2]}
	}
	return Child{}
}

// RemoveScanned forgets a scan.
func (s *Sessions) RemoveScanned(c echo.Context) { s.scans.remove(c) }

// Staff returns the staff session, which is zero if there is none.
func (s *Sessions) Staff(c echo.Context) accounts.Session { return staffSession(s.staff.read(c)) }

func staffSession(numbers []int64) accounts.Session {
	if len(numbers) == 2 {
		return accounts.Session{StaffID: numbers[0], Version: numbers[1]}
	}
	return accounts.Session{}
}

// SetPendingStaff carries a sign-in from its password to its second factor.
func (s *Sessions) SetPendingStaff(c echo.Context, session accounts.Session, now time.Time) error {
	return s.pendingStaff.write(c, []int64{session.StaffID, session.Version, now.Add(stepLifetime).Unix()})
}

// PendingStaff returns the sign-in that awaits its second factor, which is zero if there is none.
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
	numbers := []int64{session.StaffID, session.Version}
	return errors.Join(s.staff.write(c, numbers), s.previews.write(c, numbers))
}

// SetTeacherRequest remembers the request that this browser made through a link for teachers.
func (s *Sessions) SetTeacherRequest(c echo.Context, receipt accounts.Receipt) error {
	return s.teacherRequests.write(c, receipt)
}

// TeacherRequest returns what SetTeacherRequest remembered, or zero.
func (s *Sessions) TeacherRequest(c echo.Context) accounts.Receipt { return s.teacherRequests.read(c) }

// RemoveStaff removes the staff's cookies.
func (s *Sessions) RemoveStaff(c echo.Context) {
	s.staff.remove(c)
	s.previews.remove(c)
}
