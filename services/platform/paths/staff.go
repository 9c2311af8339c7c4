package paths

import "strings"

// The staff addresses that belong to no campaign.
const (
	Admin                    = "/admin"
	AdminSignIn              = "/admin/signin"
	AdminSignInCode          = "/admin/signin/code"
	AdminSignOut             = "/admin/signout"
	AdminForgot              = "/admin/forgot"
	AdminAccount             = "/admin/account"
	AdminOwnName             = "/admin/account/name"
	AdminOwnSecondFactor     = "/admin/account/second-factor"
	AdminStatus              = "/admin/status"
	AdminAudit               = "/admin/audit"
	AdminCampaigns           = "/admin/campaigns"
	AdminDeleteCampaign      = "/admin/delete-campaign"
	AdminNewCampaign         = "/admin/new-campaign"
	AdminPeople              = "/admin/people"
	AdminSite                = "/admin/site"
	AdminRequireSecondFactor = "/admin/site/second-factor"
	AdminSaveRootFile        = "/admin/site/files"
	AdminDeleteRootFile      = "/admin/site/files/delete"
	AdminWeChat              = "/admin/site/wechat"
	AdminCheckWeChat         = "/admin/site/wechat/test"
	AdminTryReminder         = "/admin/site/wechat/trial"
	AdminRemoveWeChat        = "/admin/site/wechat/remove"
)

// AdminLink is the one-time link of an invitation or a reset.
func AdminLink(token string) string { return "/admin/link" + segment(token) }

// AdminResetPerson makes a link with which a person sets a new password.
func AdminResetPerson(personID int64) string {
	return "/admin/people" + idSegment(personID) + "/reset"
}

// AdminDemotePerson takes an administrator's role away.
func AdminDemotePerson(personID int64) string {
	return "/admin/people" + idSegment(personID) + "/demote"
}

// AdminRemovePerson removes an account.
func AdminRemovePerson(personID int64) string {
	return "/admin/people" + idSegment(personID) + "/remove"
}

// AdminRemoveSecondFactor removes another person's second factor.
func AdminRemoveSecondFactor(personID int64) string {
	return "/admin/people" + idSegment(personID) + "/second-factor"
}

// StaffPages builds the addresses of a campaign's staff pages.
type StaffPages struct{ root string }

// Staff returns the staff pages of the campaign with a slug.
func Staff(slug string) StaffPages { return StaffPages{root: AdminCampaigns + segment(slug)} }

func (s StaffPages) at(rest string) string { return s.root + rest }

// Section returns the first segment of a path below the campaign, such as "tasks". It is empty for any other path.
func (s StaffPages) Section(path string) string {
	rest, below := strings.CutPrefix(path, s.root+"/")
	if !below {
		return ""
	}
	section, _, _ := strings.Cut(rest, "/")
	return section
}

// Overview is the campaign's first page for staff.
func (s StaffPages) Overview() string { return s.at("") }

// FirstSettingsPage names the settings page whose address is that of Settings.
const FirstSettingsPage = "basics"

// Settings is the first of the settings pages.
func (s StaffPages) Settings() string { return s.at("/settings") }

// SettingsPage edits one page of settings.
func (s StaffPages) SettingsPage(name string) string {
	if name == FirstSettingsPage {
		return s.Settings()
	}
	return s.at("/settings" + segment(name))
}

// Rebuild asks for a rebuild of the boards.
func (s StaffPages) Rebuild() string { return s.at("/rebuild") }

// Front edits the front page.
func (s StaffPages) Front() string { return s.at("/front") }

// Badges edits the badges.
func (s StaffPages) Badges() string { return s.at("/badges") }

// Publish is the page that publishes, archives or deletes the campaign. A post to it publishes.
func (s StaffPages) Publish() string { return s.at("/publish") }

// Archive takes the campaign off the lists.
func (s StaffPages) Archive() string { return s.at("/archive") }

// Unarchive puts the campaign back on the lists.
func (s StaffPages) Unarchive() string { return s.at("/unarchive") }

// Copy is the form for a new campaign, set to take this one's people.
func (s StaffPages) Copy() string { return s.at("/copy") }

// Team lists and invites editors and observers.
func (s StaffPages) Team() string { return s.at("/team") }

// RemoveFromTeam ends a role in the team.
func (s StaffPages) RemoveFromTeam(personID int64) string {
	return s.at("/team" + idSegment(personID) + "/remove")
}

// Tasks lists the days' tasks, and takes a file of them.
func (s StaffPages) Tasks() string { return s.at("/tasks") }

// Questions lists the campaign's bank of questions.
func (s StaffPages) Questions() string { return s.at("/questions") }

// DealBank deals the bank over the days.
func (s StaffPages) DealBank() string { return s.at("/questions/deal") }

// StopDealing takes the bank's questions back from the days to come.
func (s StaffPages) StopDealing() string { return s.at("/questions/deal/stop") }

// UploadQuestions takes a file for the bank, and previews it.
func (s StaffPages) UploadQuestions() string { return s.at("/questions/upload") }

// PreviewQuestions previews an uploaded file of questions again.
func (s StaffPages) PreviewQuestions() string { return s.at("/questions/preview") }

// ImportQuestions adds an uploaded file to the bank.
func (s StaffPages) ImportQuestions() string { return s.at("/questions/import") }

// ExportQuestions is the bank as a file.
func (s StaffPages) ExportQuestions() string { return s.at("/questions/export") }

// ExportTasks is the tasks as a file.
func (s StaffPages) ExportTasks() string { return s.at("/tasks/export") }

// NewQuestion adds a question to the bank.
func (s StaffPages) NewQuestion() string { return s.at("/questions/new") }

// Question edits one of the bank's questions.
func (s StaffPages) Question(number int64) string { return s.at("/questions" + idSegment(number)) }

// DeleteQuestion deletes one of the bank's questions.
func (s StaffPages) DeleteQuestion(number int64) string { return s.Question(number) + "/delete" }

// DeleteUnaskedQuestions deletes the bank's questions that were never asked.
func (s StaffPages) DeleteUnaskedQuestions() string { return s.at("/questions/delete-unasked") }

// Task edits a day's task.
func (s StaffPages) Task(day string) string { return s.at("/tasks" + segment(day)) }

// RemoveTask removes a day's task.
func (s StaffPages) RemoveTask(day string) string {
	return s.at("/tasks" + segment(day) + "/remove")
}

// PreviewTask starts a rehearsal at a task.
func (s StaffPages) PreviewTask(day string) string {
	return s.at("/tasks" + segment(day) + "/preview")
}

// TaskAnswers shows how a task was answered.
func (s StaffPages) TaskAnswers(day string) string {
	return s.at("/tasks" + segment(day) + "/answers")
}

// Rewards lists and adds rewards.
func (s StaffPages) Rewards() string { return s.at("/rewards") }

// Reward edits a reward.
func (s StaffPages) Reward(rewardID int64) string { return s.at("/rewards" + idSegment(rewardID)) }

// WithdrawReward stops offering a reward.
func (s StaffPages) WithdrawReward(rewardID int64) string {
	return s.at("/rewards" + idSegment(rewardID) + "/withdraw")
}

// RestoreReward offers a reward again.
func (s StaffPages) RestoreReward(rewardID int64) string {
	return s.at("/rewards" + idSegment(rewardID) + "/restore")
}

// Claims lists the claims.
func (s StaffPages) Claims() string { return s.at("/claims") }

// ExportClaims is the claims as a file.
func (s StaffPages) ExportClaims() string { return s.at("/claims/export") }

// HandOverClaim notes that a reward was picked up.
func (s StaffPages) HandOverClaim(claimID int64) string {
	return s.at("/claims" + idSegment(claimID) + "/hand-over")
}

// CancelClaim cancels a claim.
func (s StaffPages) CancelClaim(claimID int64) string {
	return s.at("/claims" + idSegment(claimID) + "/cancel")
}

// Bulletins offers the bulletin of a "period" for publishing and reprinting.
func (s StaffPages) Bulletins() string { return s.at("/bulletins") }

// WithdrawBulletin takes a bulletin off the site.
func (s StaffPages) WithdrawBulletin() string { return s.at("/bulletins/withdraw") }

// KeepBulletin leaves an outdated bulletin as it is.
func (s StaffPages) KeepBulletin() string { return s.at("/bulletins/keep") }

// Embed builds an embed's snippet.
func (s StaffPages) Embed() string { return s.at("/embed") }

// EmbedOrigins saves the sites that may frame the embeds.
func (s StaffPages) EmbedOrigins() string { return s.at("/embed/origins") }

// Keys lists and creates partners' keys.
func (s StaffPages) Keys() string { return s.at("/keys") }

// RevokeKey revokes a partner's key.
func (s StaffPages) RevokeKey(keyID int64) string {
	return s.at("/keys" + idSegment(keyID) + "/revoke")
}

// Webhooks lists and adds endpoints.
func (s StaffPages) Webhooks() string { return s.at("/webhooks") }

// Webhook shows an endpoint's deliveries.
func (s StaffPages) Webhook(hookID int64) string { return s.at("/webhooks" + idSegment(hookID)) }

// RemoveWebhook removes an endpoint.
func (s StaffPages) RemoveWebhook(hookID int64) string {
	return s.at("/webhooks" + idSegment(hookID) + "/remove")
}

// PingWebhook sends a test event.
func (s StaffPages) PingWebhook(hookID int64) string {
	return s.at("/webhooks" + idSegment(hookID) + "/ping")
}

// ResendFailed queues an endpoint's failed deliveries again.
func (s StaffPages) ResendFailed(hookID int64) string {
	return s.at("/webhooks" + idSegment(hookID) + "/resend")
}

// ResendDelivery queues one delivery again.
func (s StaffPages) ResendDelivery(hookID, deliveryID int64) string {
	return s.at("/webhooks" + idSegment(hookID) + "/resend" + idSegment(deliveryID))
}
