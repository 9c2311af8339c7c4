//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
)

const answeredDays = 360

// answers times the mistakes and data pages of a child who answers five questions every day: from full pools, and from a full bank.
func (o options) answers(ctx context.Context, figures *report) error {
	o.Students, o.Schools, o.Days = 1, 1, 0
	for _, source := range []struct {
		name string
		fill func(*lab, context.Context) error
	}{{"full pools", (*lab).fillPools}, {"a full bank", (*lab).fillBank}} {
		err := o.inLab(ctx, figures, func(l *lab) error {
			if err := change(ctx, l.app, slug, campaigns.Form{"end": (l.campaign().First + answeredDays).String()}); err != nil {
				return err
			}
			if err := source.fill(l, ctx); err != nil {
				return err
			}
			return l.answerDaily(ctx, source.name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func inventedQuestion(number int) model.Question {
	return model.Question{
		Prompt: fmt.Sprintf("第 %d 题：发现楼道里有浓烟，应该先做什么？", number), Right: "B", Explanation: "浓烟往上走，贴近地面的空气较干净。",
		Options: []string{"乘电梯下楼", "捂住口鼻弯腰撤离", "回屋收拾书包", "躲进衣柜"},
	}
}

func (l *lab) fillPools(ctx context.Context) error {
	const daysPerFile = 100
	for first := l.campaign().First; first <= l.campaign().Last; first += daysPerFile {
		file := []byte("date,question,answer,explanation,A,B,C,D\n")
		for day := first; day < min(first+daysPerFile, l.campaign().Last+1); day++ {
			for i := range tasks.MaxPool {
				q := inventedQuestion(int(day)*tasks.MaxPool + i)
				file = fmt.Appendf(file, "%s,%s,%s,%s", day, q.Prompt, q.Right, q.Explanation)
				for _, option := range q.Options {
					file = fmt.Appendf(file, ",%s", option)
				}
				file = append(file, '\n')
			}
		}
		if _, err := l.app.Tasks.ImportFile(ctx, access.Operator(), l.campaign(), tasks.File{Content: file}); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) fillBank(ctx context.Context) (err error) {
	questions := make([]store.EncodedQuestion, model.MaxBank)
	for i := range questions {
		if questions[i], err = store.EncodeQuestion(model.BankQuestion{Question: inventedQuestion(i)}); err != nil {
			return err
		}
	}
	err = l.app.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.AddToBank(ctx, l.campaign().ID, questions); err != nil {
			return err
		}
		return tx.Edited(ctx, l.campaign().ID, store.ContentEdit())
	})
	if err != nil {
		return err
	}
	_, err = l.app.Tasks.Deal(ctx, access.Operator(), l.campaign(), tasks.DealForm{Draw: "5"}, confirm.Anything())
	return err
}

// answerDaily has the lab's one student choose the first option of every question, day after day.
func (l *lab) answerDaily(ctx context.Context, source string) error {
	student, err := l.app.DB.Student(ctx, l.ids[0])
	if err != nil {
		return err
	}
	for day := 1; day <= answeredDays; day++ {
		noon := (l.campaign().First + civil.Day(day-1)).At(12*60, l.campaign().Zone)
		l.ahead.Store(int64(max(0, time.Until(noon))))
		offer, err := l.app.Tasks.Show(ctx, l.campaign(), student, "")
		if err != nil {
			return err
		}
		answers := tasks.Answers{"day": offer.Day.String(), "version": offer.Version(), "attempt": "1"}
		for i := range offer.Questions {
			answers[tasks.AnswerField(i)] = "A"
		}
		if offer.Left() > 0 {
			if _, err := l.app.Tasks.Attempt(ctx, l.campaign(), student, answers); err != nil {
				return err
			}
		}
		if slices.Contains([]int{youngDay, answeredDays}, day) {
			if err := l.openAnswers(ctx, fmt.Sprintf("Day %d, %s: ", day, source)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *lab) openAnswers(ctx context.Context, name string) error {
	const repeats = 10
	cookies, err := l.signIn(ctx, l.codes)
	if err != nil {
		return err
	}
	for _, page := range []struct{ name, path, shows string }{
		{"a child's mistakes", "/me/mistakes", `id="practice"`}, {"a child's data", "/me/data", "data.json"},
	} {
		for range repeats * l.Runs {
			started := time.Now()
			reply, err := get(ctx, l.site+"/c/"+slug+page.path, cookies[0])
			if err != nil {
				return err
			}
			l.results.add(name+page.name, "ms", time.Since(started).Seconds()*float64(time.Second/time.Millisecond))
			if !bytes.Contains(reply.body, []byte(page.shows)) {
				return fmt.Errorf("%s lacks %s", page.path, page.shows)
			}
		}
	}
	return nil
}
