package wechat

import (
	"context"
	"encoding/hex"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
)

// Step is one step of the set-up's test.
type Step struct {
	Name    string
	Skipped bool             // an earlier step failed, or there are no reminders
	Problem *problem.Problem // nil if it passed
}

// Report is the outcome of the set-up's test.
type Report struct {
	Steps  []Step
	Sample []Line // a reminder as it would be sent, if the template's step passed
}

// Check tests the stored set-up, and sends nobody anything.
func (s *Service) Check(ctx context.Context, actor access.Actor) (report Report, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return report, err
	}
	account := s.Account()
	c, err := s.newClient(account)
	if err != nil {
		return report, err
	}
	token := Step{Name: "token", Problem: problemOf(c.fetchToken(ctx))}
	template := Step{Name: "template", Skipped: token.Problem != nil || !account.Reminds()}
	if !template.Skipped {
		failed := c.fetchTemplate(ctx)
		if failed == nil {
			report.Sample, failed = word(c.content, account.Wording, s.sampleTitle(), s.Now().In(beijing))
		}
		template.Problem = problemOf(failed)
	}
	hour := Step{Name: "hour", Skipped: !account.Reminds()}
	if !hour.Skipped {
		hour.Problem = s.checkHour(account)
	}
	report.Steps = []Step{{Name: "address", Problem: s.checkAddress()}, {Name: "file", Problem: s.checkFile()}, token, template, hour}
	return report, nil
}

func (s *Service) sampleTitle() string {
	if listed := s.Catalog.Listed(); len(listed) > 0 {
		return listed[0].Title
	}
	return "打卡活动"
}

func (s *Service) checkAddress() *problem.Problem {
	site, err := url.Parse(s.Config.Origin)
	if err != nil || s.Config.Origin == "" {
		return problem.New(problem.Conflict, "wechat_no_address")
	}
	if _, err := netip.ParseAddr(site.Hostname()); err == nil || site.Scheme != "https" || input.ReachOf(s.Config.Origin) != input.Anywhere {
		return problem.New(problem.Conflict, "wechat_bad_address", "Address", s.Config.Origin)
	}
	return nil
}

func (s *Service) checkFile() *problem.Problem {
	if !slices.ContainsFunc(s.Catalog.RootFiles(), func(file model.RootFile) bool { return strings.HasPrefix(file.Name, "MP_verify_") }) {
		return problem.New(problem.Conflict, "wechat_no_file")
	}
	return nil
}

// checkHour finds a campaign whose check-ins are closed for all of the reminders' hours.
func (s *Service) checkHour(account model.WeChatAccount) *problem.Problem {
	for _, campaign := range s.Catalog.All() {
		closed := campaign.Closes <= civil.TimeOfDay(account.RemindHour*60) || campaign.Opens >= quietFrom
		if closed && campaign.Today(s.Now()) <= campaign.Last {
			return problem.New(problem.Conflict, "wechat_hour_closed", "Title", campaign.Title)
		}
	}
	return nil
}

// SendTrial sends a reminder to the administrator's own WeChat, and reports it as one step.
func (s *Service) SendTrial(ctx context.Context, actor access.Actor, openID string) (report Report, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return report, err
	}
	c, err := s.newClient(s.Account())
	if err != nil {
		return report, err
	}
	if !c.account.Reminds() {
		return report, problem.New(problem.Conflict, "wechat_no_template")
	}
	lines, failed := c.prepare(ctx, s.sampleTitle(), s.Now().In(beijing))
	if failed == nil {
		// The same trial in the same minute has the same id, so a second tap delivers nothing more.
		id := s.Keys.Hash("wechat trial", fmt.Sprint(s.Now().Unix()/60, c.account.TemplateID, lines))
		failed = c.send(ctx, openID, hex.EncodeToString(id[:8]), paths.Home, lines)
	}
	return Report{Steps: []Step{{Name: "trial", Problem: problemOf(failed)}}, Sample: lines}, nil
}
