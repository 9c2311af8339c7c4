package handlers

import (
	"github.com/labstack/echo/v4"

	"daka/handlers/api"
	"daka/handlers/site"
	"daka/handlers/staff"
	"daka/handlers/web"
	"daka/jobs"
	"daka/services"
	"daka/services/platform/sheet"
	sitepages "daka/views/site"
)

const (
	formBytes      = 64 << 10
	photoBytes     = 20 << 20
	taskFileBytes  = 5 << 20
	staffFileBytes = 10 << 20
)

func addRoutes(e *echo.Echo, app *services.App, scheduler *jobs.Scheduler, s *web.Site) {
	root := router{echo: e, site: s}
	root.get("/healthz", healthy)
	root.get("/readyz", ready(app))
	root.get("/static/:name", staticFiles())
	root.get("/static/accent/:name", accentStylesheet)

	addSiteRoutes(root, site.Handlers{Site: s, Services: site.ServicesOf(app)})
	addAPIRoutes(root.under("/api/v1"), api.Handlers{Site: s, Services: api.ServicesOf(app)})
	admin := root.under("/admin", web.RememberLanguage, s.ReceiveFlash)
	addStaffRoutes(admin, staff.Handlers{Site: s, Services: staff.ServicesOf(app), Jobs: scheduler})
}

func addSiteRoutes(root router, h site.Handlers) {
	root.echo.Use(h.Attach, h.RootFiles)
	root.get("/logo", h.Logo)
	root.get("/oembed", h.OEmbed)
	root.get("/static/art/:accent/:picture/:stage", h.Art)

	pictures := root.under("/c/:slug", h.WithCampaign)
	pictures.get("/pictures/:tag", h.Picture)
	pictures.get("/boards/:board/:period/picture.svg", h.BoardPicture)
	pictures.get("/bulletin/:day/picture.svg", h.BulletinPicture)

	embeds := root.under("/embed/:slug", web.Framable, h.WithCampaign)
	embeds.get("/:board/:period", h.Embed)
	embeds.get("/goal", h.GoalEmbed)
	embeds.get("/bulletin/:day", h.BulletinEmbed)

	pages := root.under("", web.RememberLanguage, h.ReceiveFlash, h.KeepChoice, web.ParseForm(formBytes))
	pages.get("/", h.Collecting(h.Home))
	pages.get("/privacy", h.Privacy)
	pages.get("/help", h.Help)
	pages.get("/help/:guide", h.Help)
	pages.get("/signin", h.ThroughWeChat(h.SignInForm))
	pages.postRepeatable("/signin", h.SignIn)
	pages.postRepeatable("/signout", h.SignOut)

	campaign := pages.under("/c/:slug", h.WithCampaignOr(h.NotOpenYet))
	campaign.get("", h.Collecting(h.Front))
	campaign.get("/rules", h.Rules)
	campaign.get("/boards/:board/:period", h.BoardPage)
	campaign.get("/boards/:board/:period/picture", h.BoardPicturePage)
	campaign.get("/bulletin", h.BulletinPage)
	campaign.get("/bulletin/:day", h.BulletinPage)
	campaign.get("/bulletin/:day/picture", h.BulletinPicturePage)
	campaign.get("/schools/:school", h.SchoolPage)
	campaign.get("/consent", h.SignedIn(h.ConsentForm))
	campaign.post("/consent", h.SignedIn(h.Consent))
	campaign.post("/signout-everywhere", h.SignedIn(h.SignOutEverywhere))
	campaign.get("/me", h.OrWaiting(h.Consenting(h.Today)))
	campaign.postRepeatable("/checkin", h.Consenting(h.CheckIn)) // the ledger ignores a repeated check-in or attempt
	campaign.get("/task", h.Consenting(h.Task))
	campaign.postRepeatable("/task", h.KeepingAnswers(h.Consenting(h.AttemptTask)))
	campaign.get("/rewards", h.Consenting(h.RewardShelf))
	campaign.get("/rewards/:reward/picture", h.RewardPicture)
	campaign.postTokenOptional("/rewards/:reward/claim", h.Consenting(h.ClaimReward)) // see docs/campaigns/rewards.md
	campaign.get("/results", h.ResultsPage)
	campaign.get("/results/awards/:tier", h.WinnersPage)
	campaign.get("/results/draws/:draw/:file", h.DrawFile)
	campaign.get("/certificates/:token", h.VerifyCertificate)
	campaign.get("/me/certificate", h.SignedIn(h.OwnCertificate))
	addFamilyRoutes(pages, campaign, h)
	addProgressRoutes(campaign, h)
	addAskingRoutes(campaign, h)
}

func addAskingRoutes(campaign router, h site.Handlers) {
	campaign.get("/class/:class/:token", h.Collecting(h.ThroughWeChatUnlessAsked(h.AskForm)))
	campaign.post("/class/:class/:token", h.Ask)
	campaign.get("/signup", h.Collecting(h.ThroughWeChat(h.FindSchool)))
	campaign.get("/signup/:school", h.Collecting(h.ThroughWeChat(h.AskForm)))
	campaign.post("/signup/:school", h.Ask)
	campaign.get("/missing-school", h.WantSchoolForm)
	campaign.post("/missing-school", h.WantSchool)
	campaign.get("/waiting", h.Collecting(h.ThroughWeChatUnlessAsked(h.WaitingPage)))
	campaign.postRepeatable("/waiting/tap", h.TapWhileWaiting) // a day has one tap
	campaign.post("/waiting/withdraw", h.WithdrawRequest)
}

func addProgressRoutes(campaign router, h site.Handlers) {
	campaign.get("/me/ranks", h.Consenting(h.Ranks))
	campaign.get("/me/progress", h.Consenting(h.Progress))
	campaign.get("/me/badges", h.OwnPage(sitepages.AlbumPage))
	campaign.get("/me/books", h.OwnPage(sitepages.ShelfPage))
	campaign.get("/me/days", h.OwnPage(sitepages.DaysPage))
	campaign.get("/me/mistakes", h.Consenting(h.Mistakes))
	campaign.get("/me/keepsake", h.Consenting(h.Keepsake))
	campaign.get("/me/keepsake.svg", h.Consenting(h.KeepsakePicture))
	campaign.post("/reading", h.Consenting(h.NoteReading))
}

func addAPIRoutes(v1 router, h api.Handlers) {
	v1.echo.Pre(api.ShareReads)
	v1.get("/openapi.json", api.OpenAPI())

	campaign := v1.under("/campaigns/:slug", h.WithCampaignOr(h.NotPublished))
	campaign.get("/boards/:board/:period", h.PublicBoard)
	campaign.get("/bulletin/:day", h.PublicBulletin)
	campaign.get("/me/rank", h.OwnRank)
	campaign.postRepeatable("/checkins", h.Keyed(h.PostCheckins))
	campaign.get("/students/rank", h.Keyed(h.StudentRank))
	campaign.get("/daily-counts", h.Keyed(h.DailyCounts))
	campaign.postRepeatable("/reader-links", h.ReaderLinks())
	campaign.get("/reminders", h.Keyed(h.Reminders))
}

func addStaffRoutes(root router, h staff.Handlers) {
	open := root.under("", web.ParseForm(formBytes))
	open.get("/signin", h.ThroughWeChat(h.SignInForm))
	open.postRepeatable("/signin/wechat", h.SignInByWeChat)
	open.postRepeatable("/signin", h.SignIn)
	open.get("/signin/code", h.CodeForm)
	open.post("/signin/code", h.ConfirmCode)
	open.get("/forgot", h.ForgotForm)
	open.post("/forgot", h.Forgot)
	open.get("/link/:token", h.LinkForm)
	open.post("/link/:token", h.RedeemLink)
	open.get("/teach/:school/:secret", h.AskToTeachForm)
	open.post("/teach/:school/:secret", h.AskToTeach)

	admin := staffRouter{router: root, handlers: h, formBytes: formBytes}
	admin.get("", h.Home)
	admin.postRepeatable("/signout", h.SignOut)
	admin.get("/status", h.Status)
	admin.get("/new-campaign", h.NewCampaignForm)
	admin.get("/campaigns", h.CampaignList)
	admin.post("/campaigns", h.CreateCampaign)
	admin.post("/delete-campaign", h.DeleteCampaign)

	campaign := admin.under("/campaigns/:slug")
	campaign.get("", h.TodayPage)
	campaign.get("/settings", h.SettingsForm)
	campaign.post("/settings", h.SaveSettings)
	campaign.get("/settings/:page", h.SettingsForm)
	campaign.post("/settings/:page", h.SaveSettings)
	campaign.post("/rebuild", h.Rebuild)
	campaign.get("/front", h.FrontForm)
	campaign.takingPicture().post("/front", h.SaveFront)
	campaign.get("/badges", h.BadgesForm)
	campaign.post("/badges", h.SaveBadges)
	campaign.get("/copy", h.CopyForm)
	campaign.get("/publish", h.PublishPage)
	campaign.post("/publish", h.PublishCampaign)
	campaign.post("/archive", h.ArchiveCampaign)
	campaign.post("/unarchive", h.UnarchiveCampaign)

	addRosterRoutes(campaign, h)
	addPeopleRoutes(admin, campaign, h)
	addLaunchRoutes(campaign, h)
	addSchoolRoutes(campaign, h)
	addClassesRoutes(campaign, h)
	addApprovalRoutes(campaign, h)
	addRecordRoutes(campaign, h)
	addRewardRoutes(campaign, h)
	addCorrectionRoutes(admin, campaign, h)
	addStatisticsRoutes(campaign, h)
	addReviewRoutes(campaign.under("/review"), h)
	addResultsRoutes(campaign.under("/results"), h)
	addPublishingRoutes(admin, campaign, h)
	addPartnerRoutes(campaign, h)
	addTaskRoutes(campaign, h)
	addBankRoutes(campaign, h)
	addNoticeRoutes(campaign.under("/notices"), h)
}

func addFamilyRoutes(pages, campaign router, h site.Handlers) {
	pages.get("/s/:code", h.Scan)
	pages.get("/signin/confirm", h.ConfirmForm)
	pages.postRepeatable("/signin/confirm", h.Confirm)
	pages.get("/deleted", h.Deleted)
	pages.get("/me", h.OrWaiting(h.ChooseCampaign))
	pages.get("/r/:token", h.Arrive)
	pages.get("/link", h.LinkForm)
	pages.post("/link", h.Link)
	pages.get("/wechat/back", h.BackFromWeChat)
	pages.postRepeatable("/wechat/signin", h.SignInByWeChat)
	pages.get("/wechat/link", h.ThroughWeChat(h.WeChatLinkForm))
	pages.post("/wechat/link", h.LinkWeChat)
	pages.postRepeatable("/wechat/link/start", h.StartWeChatLink)
	pages.postRepeatable("/wechat/link/decline", h.DeclineWeChat)

	campaign.get("/join/:school/:token", h.ThroughWeChat(h.JoinForm))
	campaign.post("/join/:school/:token", h.Join)
	campaign.post("/make-up", h.Consenting(h.MakeUp))
	campaign.get("/me/code", h.SignedIn(h.KeepCode))
	campaign.get("/me/data", h.SignedIn(h.Guardian))
	campaign.get("/me/data.json", h.SignedIn(h.DownloadRecord))
	campaign.post("/me/public-name", h.SignedIn(h.SetPublicName))
	campaign.post("/me/links/:link/reminder", h.SignedIn(h.SetReminder))
	campaign.post("/me/links/:link/remove", h.SignedIn(h.Unlink))
	campaign.get("/me/delete", h.SignedIn(h.DeleteForm))
	campaign.post("/me/delete", h.SignedIn(h.Delete))
}

func addRosterRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.get("/roster", h.RosterForm)
	campaign.get("/roster/template", h.RosterTemplate)
	campaign.get("/roster/export", staff.UntilPurged(h.ExportRoster))
	campaign.postRepeatable("/roster/preview", h.PreviewRoster)
	campaign.post("/roster/apply", h.ApplyRoster)

	campaign.taking(sheet.MaxBytes).postRepeatable("/roster", h.UploadRoster)
}

func addPeopleRoutes(admin, campaign staffRouter, h staff.Handlers) {
	admin.get("/people", h.People)
	admin.post("/people", h.InviteAdministrator)
	admin.post("/people/:person/reset", h.ResetPerson)
	admin.post("/people/:person/demote", h.DemotePerson)
	admin.post("/people/:person/remove", h.RemovePerson)
	admin.post("/people/:person/second-factor", h.RemoveSecondFactor)
	admin.post("/site/second-factor", h.RequireSecondFactor)

	admin.get("/account", h.Account)
	admin.post("/account", h.AddSecondFactor)
	admin.post("/account/wechat", h.LinkOwnWeChat)
	admin.post("/account/wechat/remove", h.UnlinkOwnWeChat)
	admin.post("/account/name", h.SaveOwnName)
	admin.post("/account/second-factor", h.ChangeSecondFactor)

	campaign.get("/team", h.Team)
	campaign.post("/team", h.InviteToCampaign)
	campaign.post("/team/:person/remove", h.RemoveFromCampaign)
}

func addLaunchRoutes(campaign staffRouter, h staff.Handlers) {
	launch, school := campaign.under("/launch"), campaign.under("/schools/:school")
	launch.get("", staff.UntilPurged(h.Launch))
	launch.get("/export", staff.UntilPurged(h.ExportLaunch))
	school.get("/letter", h.ParentsLetter)

	// What an administrator does for schools and their coordinators, a coordinator does for teachers.
	for _, level := range []staffRouter{launch, school} {
		level.get("/invitations/export", h.ExportInvitations)
		level.get("/invitations/messages", h.InvitationMessages)
		level.post("/invitations", h.InviteAgain)
	}
	for _, file := range []staffRouter{launch.under("/import"), school.under("/teachers")} {
		file.get("", h.StaffFileForm)
		file.get("/template", h.StaffFileTemplate)
		file.taking(staffFileBytes).postRepeatable("", h.PreviewStaffFile)
		file.post("/apply", h.ImportStaffFile)
	}
}

func addSchoolRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.get("/schools", h.SchoolList)
	campaign.post("/schools", h.AddSchool)
	campaign.post("/schools/dismiss-wanted", h.DismissWantedSchool)
	campaign.post("/schools/copy", h.CopySchools)
	campaign.post("/schools/district", h.RenameDistrict)

	school := campaign.under("/schools/:school")
	school.get("", h.SchoolPage)
	school.post("", h.UpdateSchool)
	school.get("/merge", h.PickingOtherSchool(h.PreviewMerge))
	school.post("/merge", h.MergeSchool)
	school.post("/join-link", h.ReplaceJoinLink)
	school.post("/teacher-link", h.ReplaceTeacherLink)
	school.post("/askers/:asker/approve", h.ApproveTeacher)
	school.post("/askers/:asker/decline", h.DeclineTeacher)
	school.post("/staff", h.InviteToSchool)
	school.get("/staff/:person/name", h.StaffNameForm)
	school.post("/staff/:person/name", h.SaveStaffName)
	school.post("/staff/:person/reset", h.ResetInSchool)
	school.post("/staff/:person/remove", h.RemoveFromSchool)
}

func addClassesRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.get("/classes", h.ClassList)
	campaign.get("/schools/:school/class", h.ClassToday)
	campaign.post("/schools/:school/class", h.RecordClass)
	campaign.get("/schools/:school/class-days", h.ClassDays)
	campaign.get("/schools/:school/class-days/export", staff.UntilPurged(h.ExportClassDays))
	campaign.get("/schools/:school/new-student", h.NewStudentForm)
	campaign.post("/schools/:school/new-student", h.AddStudent)
	campaign.get("/schools/:school/slips", h.Slips)
	campaign.get("/schools/:school/class-board", h.ClassBoard)
	campaign.get("/schools/:school/class-goal", h.ClassGoal)
	campaign.get("/students/:student/edit", h.EditStudentForm)
	campaign.post("/students/:student/name", h.RenameStudent)
	campaign.post("/students/:student/number", h.RenumberStudent)
	campaign.post("/students/:student/untick", h.UntickStudent)
	campaign.post("/students/:student/code", h.ReissueCode)
	campaign.get("/joined", h.JoinedList)
	campaign.get("/joined/:student/remove", h.RemoveJoinedForm)
	campaign.post("/joined/:student/remove", h.RemoveJoined)
}

func addApprovalRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.post("/schools/:school/class-link", h.ReplaceClassLink)
	campaign.post("/schools/:school/class-requests", h.ApproveTicked)
	campaign.get("/requests", h.RequestQueues)
	campaign.get("/requests/:request", h.ReviewRequest)
	campaign.post("/requests/:request", h.ApproveRequest)
	campaign.post("/requests/:request/decline", h.DeclineRequest)
	campaign.post("/requests/:request/class", h.RedirectRequest)
	campaign.get("/students/:student/approvals/:approval", h.UndoApprovalForm)
	campaign.post("/students/:student/approvals/:approval", h.UndoApproval)
}

func addRecordRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.get("/students/:student/delete", h.DeleteRecordForm)
	campaign.post("/students/:student/delete", h.DeleteRecord)
	campaign.get("/students/:student/merge", h.MergeRecordForm)
	campaign.post("/students/:student/merge", h.MergeRecord)

	classes := campaign.under("/schools/:school/classes")
	classes.get("", h.ManageClasses)
	classes.post("", h.ConfirmGrades)
	classes.get("/:class", h.ClassForm)
	classes.post("/:class", h.UpdateClass)
	classes.get("/:class/merge", h.PreviewClassMerge)
	classes.post("/:class/merge", h.MergeClass)
}

func addNoticeRoutes(notices staffRouter, h staff.Handlers) {
	notices.get("", h.NoticeList)
	notices.post("", h.PickingSchool(h.AddNotice))
	notices.get("/:notice", h.NoticeForm)
	notices.post("/:notice", h.PickingSchool(h.UpdateNotice))
	notices.post("/:notice/withdraw", h.WithdrawNotice)
}

func addRewardRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.get("/rewards", h.RewardList)
	campaign.takingPicture().post("/rewards", h.AddReward)
	campaign.get("/rewards/:reward", h.RewardForm)
	campaign.takingPicture().post("/rewards/:reward", h.UpdateReward)
	campaign.post("/rewards/:reward/withdraw", h.WithdrawReward)
	campaign.post("/rewards/:reward/restore", h.RestoreReward)

	campaign.get("/claims", h.PickingSchool(h.ClaimList))
	campaign.get("/claims/export", staff.UntilPurged(h.ExportClaims))
	campaign.post("/claims/:claim/hand-over", h.HandOverClaim)
	campaign.post("/claims/:claim/cancel", h.CancelClaim)
}

func addCorrectionRoutes(admin, campaign staffRouter, h staff.Handlers) {
	admin.get("/audit", h.AuditLog)
	campaign.get("/students", h.FindStudents)
	campaign.get("/granted-days", h.DayGrantsPage)
	campaign.post("/granted-days", h.PickingSchool(h.GrantDay))
	campaign.get("/granted-days/:grant/reverse", h.DayReversalPage)
	campaign.post("/granted-days/:grant/reverse", h.ReverseDay)

	student := campaign.under("/students/:student")
	student.get("", h.StudentRecord)
	student.post("/adjust", h.AdjustCredits)
	student.post("/grant", h.GrantCheckin)
	student.post("/void", h.VoidEntry)
	student.post("/restore", h.RestoreCheckin)
	student.post("/move", h.PickingSchool(h.MoveStudent))
	student.post("/disqualify", h.DisqualifyStudent)
	student.post("/reinstate", h.ReinstateStudent)
}

func addStatisticsRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.get("/statistics", h.PickingCountedSchool(h.StatisticsPage))
	campaign.get("/statistics/arrivals", staff.UntilPurged(h.PickingCountedSchool(h.ArrivalsPage)))
	campaign.get("/statistics/export/arrivals", staff.UntilPurged(h.DownloadArrivals))
	campaign.get("/statistics/export/board", h.DownloadBoard)
	campaign.get("/statistics/export/checkins", staff.UntilPurged(h.DownloadCheckins))
	campaign.get("/statistics/export/:table", h.DownloadStatistics)
	campaign.get("/report", h.PickingSchool(h.ReportPage))
	campaign.get("/report/export", h.DownloadReport)
}

func addReviewRoutes(review staffRouter, h staff.Handlers) {
	review.get("", h.PickingSchool(h.ReviewPage))
	review.get("/export", staff.UntilPurged(h.ExportReview))
	review.get("/schools/:school", staff.UntilPurged(h.CaseDetailPage))
	review.postRepeatable("/schools/:school/preview", h.PreviewRuling)
	review.post("/schools/:school", h.Rule)
	review.post("/rulings/:ruling/reverse", h.ReverseRuling)
}

func addResultsRoutes(results staffRouter, h staff.Handlers) {
	results.get("", h.ResultsPage)
	results.get("/winners", h.PickingSchool(h.DownloadWinners))
	results.get("/certificates", h.PickingSchool(h.PrintCertificates))
	results.get("/design", h.CertificateDesignForm)
	results.takingPicture().post("/design", h.SaveCertificateDesign)
	results.get("/design/specimens", h.PrintSpecimens)
	results.get("/draws/:draw/:file", h.DrawFile)
	results.post("/announce", h.AnnounceResults)
	results.post("/finishers", h.SetFinishDays)
	results.post("/tiers", h.AddTier)
	results.post("/tiers/:tier", h.DecideTies)
	results.post("/tiers/:tier/remove", h.RemoveTier)
	results.get("/provisional", h.PickingSchool(h.ProvisionalWinners))
	results.get("/tiers/:tier/picks", h.Picks)
	results.post("/tiers/:tier/picks", h.AddPick)
	results.post("/tiers/:tier/picks/:pick/remove", h.RemovePick)
	results.post("/draw", h.FixDraw)
	results.post("/seed", h.SeedDraw)
	results.post("/withdraw-draw", h.WithdrawDraw)
	results.post("/confirm", h.ConfirmResults)
	results.post("/reopen", h.ReopenResults)
	results.post("/purge", h.PurgeCampaign)
}

func addPublishingRoutes(admin, campaign staffRouter, h staff.Handlers) {
	admin.get("/site", h.SiteForm)
	admin.takingPicture().post("/site", h.SaveSite)
	admin.post("/site/files", h.SaveRootFile)
	admin.post("/site/files/delete", h.DeleteRootFile)
	admin.get("/site/wechat", h.WeChatForm)
	admin.post("/site/wechat", h.SaveWeChat)
	admin.postRepeatable("/site/wechat/test", h.CheckWeChat)
	admin.postRepeatable("/site/wechat/trial", h.TryReminder)
	admin.post("/site/wechat/remove", h.RemoveWeChat)

	campaign.get("/enrolment", h.Enrolments)
	campaign.post("/enrolment", h.LockEnrolments)
	campaign.post("/enrolment/:school", h.SetEnrolment)
	campaign.get("/bulletins", h.BulletinDesk)
	campaign.taking(4*formBytes).post("/bulletins", h.PublishBulletin) // five sections in two languages
	campaign.post("/bulletins/withdraw", h.WithdrawBulletin)
	campaign.post("/bulletins/keep", h.KeepBulletin)
	campaign.get("/embed", h.PickingSchool(h.EmbedBuilder))
	campaign.post("/embed/origins", h.SaveFrameOrigins)
}

func addPartnerRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.get("/keys", h.PartnerKeys)
	campaign.post("/keys", h.CreatePartnerKey)
	campaign.post("/keys/:key/revoke", h.RevokePartnerKey)

	campaign.get("/webhooks", h.WebhookList)
	campaign.post("/webhooks", h.AddWebhook)
	campaign.get("/webhooks/:hook", h.Webhook)
	campaign.post("/webhooks/:hook/remove", h.RemoveWebhook)
	campaign.post("/webhooks/:hook/ping", h.PingWebhook)
	campaign.post("/webhooks/:hook/resend", h.ResendFailedWebhooks)
	campaign.post("/webhooks/:hook/resend/:delivery", h.ResendWebhook)
}

func addBankRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.get("/questions/new", h.NewBankQuestion)
	campaign.taking(formBytes).takingPicture().post("/questions/new", h.AddBankQuestion)
	campaign.get("/questions/:question", h.BankQuestion)
	campaign.taking(formBytes).takingPicture().post("/questions/:question", h.SaveBankQuestion)
	campaign.post("/questions/:question/delete", h.DeleteBankQuestion)
	campaign.post("/questions/delete-unasked", h.DeleteUnaskedQuestions)
	campaign.get("/questions", h.Bank)
}

func addTaskRoutes(campaign staffRouter, h staff.Handlers) {
	campaign.post("/questions/deal", h.DealBank)
	campaign.post("/questions/deal/stop", h.StopDealing)
	campaign.get("/tasks", h.TaskList)
	campaign.taking(sheet.MaxBytes).post("/tasks", h.ImportTasks)
	campaign.taking(sheet.MaxBytes).postRepeatable("/questions/upload", h.UploadBank)
	campaign.taking(formBytes).postRepeatable("/questions/preview", h.PreviewBankFile)
	campaign.taking(formBytes).post("/questions/import", h.ImportBankFile)
	campaign.get("/questions/export", h.ExportBank)
	campaign.get("/tasks/export", h.ExportTasks)
	campaign.get("/tasks/:day", h.TaskForm)
	campaign.taking(taskFileBytes).takingPicture().post("/tasks/:day", h.SaveTask)
	campaign.taking(formBytes).post("/tasks/:day/remove", h.RemoveTask) // the form carries a digest for each question
	campaign.get("/tasks/:day/preview", h.PreviewTask)
	campaign.get("/tasks/:day/answers", h.TaskShares)

	campaign.get("/rehearsal", h.Rehearse)
	campaign.get("/rehearsal/:day/:division/:step", h.RehearsalPage)
	campaign.postRepeatable("/rehearsal/:day/:division/:step", h.RehearsalForm) // it stores nothing
}
