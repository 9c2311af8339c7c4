package model

import (
	"slices"
	"strings"
)

// CertificateDesign is what the organisers put on a campaign's certificates. It is stored with the Branding.
type CertificateDesign struct {
	Wordings         map[CertificateKind]string `json:"wordings,omitempty"`  // a kind without one has the standard wording
	Signature        string                     `json:"signature,omitempty"` // lines of text
	SignaturePicture string                     `json:"signature_picture,omitempty"`
	Seal             string                     `json:"seal,omitempty"`
}

// PrivateTagPrefix starts the tag of a picture that has no address of its own, such as a seal.
const PrivateTagPrefix = "private-"

// Unsigned returns the design without its pictures. A seal and a signature are granted for one campaign, so a copy takes neither.
func (d CertificateDesign) Unsigned() CertificateDesign {
	d.SignaturePicture, d.Seal = "", ""
	return d
}

// CertificateKind is a kind of certificate that has a wording of its own.
type CertificateKind string

// The kinds of certificate.
const (
	WinnerCertificate      CertificateKind = "winner"
	UnrankedCertificate    CertificateKind = "unranked" // a student's award that states no rank
	JudgedCertificate      CertificateKind = "judged"   // anyone's award by judges, which has no days or score
	FinisherCertificate    CertificateKind = "finisher"
	GroupCertificate       CertificateKind = "group" // a class's, a school's or a district's award
	TeacherCertificate     CertificateKind = "teacher"
	CoordinatorCertificate CertificateKind = "coordinator"
)

// CertificateKinds lists the kinds in the order that staff see them.
func CertificateKinds() []CertificateKind {
	return []CertificateKind{
		WinnerCertificate, UnrankedCertificate, JudgedCertificate, FinisherCertificate, GroupCertificate,
		TeacherCertificate, CoordinatorCertificate,
	}
}

// Recipient is a coordinator or a teacher who gets a certificate.
type Recipient struct {
	StaffID     int64
	Coordinator bool
	Name        string // empty if none is known
	SchoolID    int64
	ClassIDs    []int64 // a teacher's
}

// CertifiedDivisions names every division that has had final results, one a line. A printed certificate identifies its division by the
// line's number, since a division's own number can change while results are reopened.
type CertifiedDivisions string

func (c CertifiedDivisions) names() []string {
	return strings.FieldsFunc(string(c), func(r rune) bool { return r == '\n' })
}

// With adds the divisions that the list lacks.
func (c CertifiedDivisions) With(divisions Divisions) CertifiedDivisions {
	known := c.names()
	added := slices.DeleteFunc(divisions.Names(), func(name string) bool { return slices.Contains(known, name) })
	return CertifiedDivisions(strings.Join(append(known, added...), "\n"))
}

// Number returns a name's line, counted from 1, or 0.
func (c CertifiedDivisions) Number(name string) int { return 1 + slices.Index(c.names(), name) }

// Renamed gives a division's line to its new name, unless that has a line already.
func (c CertifiedDivisions) Renamed(was, now string) CertifiedDivisions {
	if c.Number(was) == 0 || c.Number(now) != 0 {
		return c
	}
	names := c.names()
	names[c.Number(was)-1] = now
	return CertifiedDivisions(strings.Join(names, "\n"))
}
