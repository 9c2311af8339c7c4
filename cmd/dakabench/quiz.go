//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	taskPath = "/c/" + slug + "/task"
	// maxAttemptRate is the highest expected rate, per second. It decides how many papers are fetched beforehand.
	maxAttemptRate = 15_000
)

var paperVersion = regexp.MustCompile(`name="version" value="(\w+)"`)

// quiz has students hand in their first attempts, each at five questions of their own.
func (r *run) quiz(ctx context.Context) error {
	forms, err := r.answerPapers(ctx, r.cookies[:min(len(r.cookies), maxAttemptRate*int(r.Duration.Seconds()))])
	if err != nil {
		return err
	}
	return r.besideNginx(ctx, "Durable quiz attempts", func() (float64, error) {
		replies, rate, err := r.rate(ctx, load{
			method: http.MethodPost, url: r.site + taskPath, cookies: forms,
		}, "/c/:slug/task", http.StatusSeeOther)
		if err != nil {
			return 0, err
		}
		if int(replies) > len(forms)*9/10 {
			return 0, errNoStudentsLeft
		}
		return rate, r.settle(ctx)
	})
}

func (r *run) answerPapers(ctx context.Context, cookies []string) ([]string, error) {
	const answers = "attempt=1&answer_1=A&answer_2=B&answer_3=C&answer_4=A&answer_5=B"
	forms, today := slices.Clone(cookies), r.campaign.Today(time.Now())
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(connections)
	for i, cookie := range cookies {
		group.Go(func() error {
			paper, err := get(ctx, r.site+taskPath, cookie)
			if err != nil {
				return err
			}
			version := paperVersion.FindSubmatch(paper.body)
			if version == nil {
				return errors.New("the task's page has no paper")
			}
			forms[i] = fmt.Sprintf("%s\t%s&day=%s&version=%s", cookie, answers, today, version[1])
			return nil
		})
	}
	return forms, group.Wait()
}
