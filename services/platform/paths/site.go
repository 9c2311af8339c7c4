package paths

import (
	"strconv"
	"strings"
)

// The public addresses that belong to no campaign.
const (
	Home           = "/"
	Privacy        = "/privacy"
	Help           = "/help"
	SignIn         = "/signin"
	ConfirmSignIn  = "/signin/confirm"
	SignOut        = "/signout"
	ChooseCampaign = "/me"
	LinkReader     = "/link"
	Deleted        = "/deleted"
	Logo           = "/logo"
)

// Guide is one guide of the manual.
func Guide(guide string) string { return "/help" + segment(guide) }

// Scan is what the QR code on a student's slip holds.
func Scan(code string) string { return "/s" + segment(code) }

// ReaderLink is the one-time link by which a partner's reader arrives.
func ReaderLink(token string) string { return "/r" + segment(token) }

// Static is a stylesheet, a script or the icon.
func Static(name string) string { return "/static" + segment(name) }

// AccentStylesheet sets an accent colour.
func AccentStylesheet(hexDigits string) string { return "/static/accent" + segment(hexDigits+".css") }

// Art is a drawing at one stage of its growth.
func Art(accent, picture string, stage int) string {
	return "/static/art" + segment(accent) + segment(picture) + segment(strconv.Itoa(stage))
}

// CampaignPages builds the addresses of a campaign's public and family pages.
type CampaignPages struct {
	root      string
	query     string
	rehearsal string // where an invented child's pages are, if staff are rehearsing
}

// Campaign returns the pages of the campaign with a slug.
func Campaign(slug string) CampaignPages { return CampaignPages{root: "/c" + segment(slug)} }

// For makes each address name a student, so that a shared phone shows that child rather than a sibling.
func (c CampaignPages) For(studentID int64) CampaignPages {
	c.query = "?student=" + strconv.FormatInt(studentID, 10)
	return c
}

// Section returns the first segment of a path below the campaign's front page, such as "boards". It is empty for any other path.
func (c CampaignPages) Section(path string) string {
	rest, below := strings.CutPrefix(path, c.root+"/")
	if !below {
		return ""
	}
	section, _, _ := strings.Cut(rest, "/")
	return section
}

func (c CampaignPages) at(rest string) string { return c.root + rest + c.query }

// Front is the campaign's front page.
func (c CampaignPages) Front() string { return c.at("") }

// Rules explains how credits are earned.
func (c CampaignPages) Rules() string { return c.at("/rules") }

// Picture is a cover, a backer's logo or a task's picture.
func (c CampaignPages) Picture(tag string) string { return c.at("/pictures" + segment(tag)) }

// Board is a board, by the name or alias of its period.
func (c CampaignPages) Board(kind, period string) string {
	return c.at("/boards" + segment(kind) + segment(period))
}

// BoardPicturePage offers a board as a PNG.
func (c CampaignPages) BoardPicturePage(kind, period string) string {
	return c.at("/boards" + segment(kind) + segment(period) + "/picture")
}

// BoardPicture is a board as an SVG.
func (c CampaignPages) BoardPicture(kind, period string) string {
	return c.at("/boards" + segment(kind) + segment(period) + "/picture.svg")
}

// LatestBulletin is the bulletin of the latest day.
func (c CampaignPages) LatestBulletin() string { return c.at("/bulletin") }

// Bulletin is the bulletin of a day or a week.
func (c CampaignPages) Bulletin(period string) string { return c.at("/bulletin" + segment(period)) }

// BulletinPicturePage offers a bulletin as a PNG.
func (c CampaignPages) BulletinPicturePage(period string) string {
	return c.at("/bulletin" + segment(period) + "/picture")
}

// BulletinPicture is a bulletin as an SVG.
func (c CampaignPages) BulletinPicture(period string) string {
	return c.at("/bulletin" + segment(period) + "/picture.svg")
}

// School is a school's public page.
func (c CampaignPages) School(schoolID int64) string {
	return c.at("/schools" + idSegment(schoolID))
}

// Join is a school's join link.
func (c CampaignPages) Join(schoolID int64, token string) string {
	return c.at("/join" + idSegment(schoolID) + segment(token))
}

// ClassLink is the link that a teacher posts in the class's chat.
func (c CampaignPages) ClassLink(classID int64, token string) string {
	return c.at("/class" + idSegment(classID) + segment(token))
}

// SignUp lets a family find their school.
func (c CampaignPages) SignUp() string { return c.at("/signup") }

// SignUpAt asks to join one school.
func (c CampaignPages) SignUpAt(schoolID int64) string { return c.at("/signup" + idSegment(schoolID)) }

// WantSchool tells the office of a missing school.
func (c CampaignPages) WantSchool() string { return c.at("/missing-school") }

// Waiting shows a phone's requests.
func (c CampaignPages) Waiting() string { return c.at("/waiting") }

// WaitingTap notes the day for a child who is waiting.
func (c CampaignPages) WaitingTap() string { return c.at("/waiting/tap") }

// WithdrawRequest deletes a phone's request.
func (c CampaignPages) WithdrawRequest() string { return c.at("/waiting/withdraw") }

// Results shows the awards.
func (c CampaignPages) Results() string { return c.at("/results") }

// Winners lists all of an award's winners.
func (c CampaignPages) Winners(tierID int64) string {
	return c.at("/results/awards" + idSegment(tierID))
}

// DrawFile is one of the files by which a draw can be checked.
func (c CampaignPages) DrawFile(drawID int64, file string) string {
	return c.at("/results/draws" + idSegment(drawID) + segment(file))
}

// VerifyCertificate is what a certificate's QR code holds.
func (c CampaignPages) VerifyCertificate(token string) string {
	return c.at("/certificates" + segment(token))
}

// Consent asks the guardian.
func (c CampaignPages) Consent() string { return c.at("/consent") }

// Me is Today, the first of the student's own pages.
func (c CampaignPages) Me() string { return c.own("/me") }

// Ranks shows where the student stands.
func (c CampaignPages) Ranks() string { return c.at("/me/ranks") }

// Progress shows the student's days, and what they have earned.
func (c CampaignPages) Progress() string { return c.own("/me/progress") }

// CheckIn takes a check-in.
func (c CampaignPages) CheckIn() string { return c.own("/checkin") }

// MakeUp takes a check-in for a missed day.
func (c CampaignPages) MakeUp() string { return c.own("/make-up") }

// Reading takes today's book and minutes.
func (c CampaignPages) Reading() string { return c.own("/reading") }

// Task shows the day's task, and takes its answers.
func (c CampaignPages) Task() string { return c.own("/task") }

// Rewards lists what the student can claim.
func (c CampaignPages) Rewards() string { return c.at("/rewards") }

// RewardPicture is a reward's picture.
func (c CampaignPages) RewardPicture(rewardID int64) string {
	return c.at("/rewards" + idSegment(rewardID) + "/picture")
}

// ClaimReward takes a claim.
func (c CampaignPages) ClaimReward(rewardID int64) string {
	return c.at("/rewards" + idSegment(rewardID) + "/claim")
}

// Badges is the student's album.
func (c CampaignPages) Badges() string { return c.own("/me/badges") }

// Books lists what the student has read.
func (c CampaignPages) Books() string { return c.own("/me/books") }

// Days is the student's whole calendar.
func (c CampaignPages) Days() string { return c.own("/me/days") }

// Mistakes lets the student practise wrong answers.
func (c CampaignPages) Mistakes() string { return c.own("/me/mistakes") }

// Keepsake offers a card or a certificate as a PNG.
func (c CampaignPages) Keepsake() string { return c.at("/me/keepsake") }

// KeepsakePicture is a card or a certificate as an SVG.
func (c CampaignPages) KeepsakePicture() string { return c.at("/me/keepsake.svg") }

// Certificate shows the student's certificates.
func (c CampaignPages) Certificate() string { return c.at("/me/certificate") }

// Code shows the code of a student who has just joined.
func (c CampaignPages) Code() string { return c.at("/me/code") }

// Data shows the guardian what is stored.
func (c CampaignPages) Data() string { return c.at("/me/data") }

// DownloadData is what is stored, as a file.
func (c CampaignPages) DownloadData() string { return c.at("/me/data.json") }

// PublicName gives or withdraws the name on boards.
func (c CampaignPages) PublicName() string { return c.at("/me/public-name") }

// ReaderReminder starts or stops a partner's reminders.
func (c CampaignPages) ReaderReminder(linkID int64) string {
	return c.at("/me/links" + idSegment(linkID) + "/reminder")
}

// UnlinkReader ends a link to a partner's reader.
func (c CampaignPages) UnlinkReader(linkID int64) string {
	return c.at("/me/links" + idSegment(linkID) + "/remove")
}

// Delete deletes the student's record.
func (c CampaignPages) Delete() string { return c.at("/me/delete") }

// SignOutEverywhere ends all of the child's sign-ins.
func (c CampaignPages) SignOutEverywhere() string { return c.at("/signout-everywhere") }
