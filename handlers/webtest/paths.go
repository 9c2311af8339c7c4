package webtest

import (
	"slices"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/views"
)

// Addresses in the campaign "read". They are spelt out, so that a test notices when a route moves.
const (
	MePath           = "/c/read/me"
	RanksPath        = MePath + "/ranks"
	ProgressPath     = MePath + "/progress"
	CheckInPath      = "/c/read/checkin"
	TaskPath         = "/c/read/task"
	RewardsPath      = "/c/read/rewards"
	ClaimPath        = "/c/read/rewards/1/claim"
	BoardPath        = "/c/read/boards/students/overall"
	ClassBoardPath   = "/c/read/boards/classes/overall"
	EmbedPath        = "/embed/read/students/overall"
	BoardJSONPath    = "/api/v1/campaigns/read/boards/students/overall"
	RankPath         = "/api/v1/campaigns/read/me/rank"
	ScanConfirmPath  = "/signin/confirm"
	AdminPath        = "/admin/campaigns/read"
	SettingsPath     = AdminPath + "/settings"
	AdminTasksPath   = AdminPath + "/tasks"
	AdminRewardsPath = AdminPath + "/rewards"
	AdminClaimsPath  = AdminPath + "/claims"
)

// NextMePath is the student's page in the campaign that apptest's Copy makes, which runs in January.
const (
	NextMePath = "/c/next/me"
	January    = "2027-01-05T12:00:00+08:00"
)

// Selectors of the forms on a family's pages.
const (
	CheckInForm           = `form[action$="/checkin"]`
	ConsentForm           = `form[action$="/consent"]`
	ClaimForm             = `form[action$="/claim"]`
	ScanConfirmForm       = `form[action="/signin/confirm"]`
	SignOutForm           = `form[action="/signout"]:not(:has([name="student"]))`
	SignOutOneForm        = `form[action="/signout"]:has([name="student"])`
	SignOutEverywhereForm = `form[action$="/signout-everywhere"]`
)

// PathOfSetting is the settings page that holds a setting.
func PathOfSetting(name string) string {
	for _, page := range campaigns.Pages() {
		if slices.ContainsFunc(page.Fields(), func(field campaigns.Field) bool { return field.Name == name }) {
			return paths.Staff("read").SettingsPage(page.Name)
		}
	}
	return SettingsPath + "/no-such-setting"
}

// StudentPath is the staff's page about a student.
func StudentPath(student model.Student) string {
	return AdminPath + "/students/" + views.ID(student.ID)
}
