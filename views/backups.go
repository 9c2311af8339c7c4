package views

import (
	"time"

	"daka/services/platform/civil"
)

// BackupNotice says, on a campaign's page, until when backups hold data that is deleted now.
func (p Page) BackupNotice() string { return p.BackupNoticeUntil(p.CopiesExpire) }

// BackupNoticeUntil says that scheduled backups hold deleted data until a given time. For a zero time it returns BackupPolicy.
func (p Page) BackupNoticeUntil(expire time.Time) string {
	if expire.IsZero() {
		return p.BackupPolicy()
	}
	// A job removes the files, and may first have a backup to take.
	expire = expire.Add(time.Hour)
	date := p.Date(civil.DayOf(expire, p.Campaign.Zone))
	return p.Sentences(p.T("backups.expire", "Date", date), p.T("backups.unless"), p.T("backups.others"))
}

// BackupPolicy says for how long backups outlast a deletion.
func (p Page) BackupPolicy() string {
	if p.Site.BackupsKeptFor == 0 {
		return p.T("backups.none_kept")
	}
	day := (24 * time.Hour).Milliseconds()
	return p.Sentences(p.T("backups.policy", "Count", (p.Site.BackupsKeptFor+day-1)/day), p.T("backups.unless"), p.T("backups.others"))
}
