package tasks

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// nobody is a name that no division can have. Its task holds the dealt questions that a day no longer asks of anyone, so that earlier
// answers to them are still reviewed and marked again.
const nobody = "\n"

// readDay returns a day's tasks as children get them, including hidden ones, with an ID for every question.
func readDay(ctx context.Context, q store.Queries, campaignID int64, day civil.Day) ([]model.Task, error) {
	own, err := readOwn(ctx, q, campaignID, day)
	if err != nil {
		return nil, err
	}
	hands, err := q.Hands(ctx, campaignID, day, day)
	if err != nil {
		return nil, fmt.Errorf("loading what the day asks from the bank: %w", err)
	}
	if len(hands) == 0 {
		return own, nil
	}
	share, err := q.DealtOn(ctx, campaignID, day)
	if err != nil {
		return nil, fmt.Errorf("loading the day's share of the bank: %w", err)
	}
	return withShare(own, hands, share), nil
}

// taskOf returns what a division gets among a day's tasks: its own, or else everyone's, or else an empty one.
func taskOf(tasks []model.Task, day civil.Day, division string) model.Task {
	task, found := ownTask(tasks, day, division)
	if !found {
		task, _ = ownTask(tasks, day, "")
	}
	return task
}

// handOf returns what a division gets among a day's hands: its own, or else everyone's.
func handOf(hands []model.Hand, division string) (model.Hand, bool) {
	for _, name := range []string{division, ""} {
		if at := slices.IndexFunc(hands, func(hand model.Hand) bool { return hand.Division == name }); at >= 0 {
			return hands[at], true
		}
	}
	return model.Hand{}, false
}

// withShare fills each slot of one day that has no questions of its own from the day's share. There must be a hand.
func withShare(own []model.Task, hands []model.Hand, share []model.BankQuestion) []model.Task {
	day := hands[0].Day
	byNumber := make(map[int64]int, len(share))
	for i, question := range share {
		byNumber[question.Number] = i
	}
	var names []string
	for _, task := range own {
		names = append(names, task.Division)
	}
	for _, hand := range hands {
		names = append(names, hand.Division)
	}
	slices.Sort(names)
	tasks, asked := slices.Clone(own), make([]bool, len(share))
	for i, name := range slices.Compact(names) {
		task := taskOf(own, day, name)
		hand, dealt := handOf(hands, name)
		if !dealt || len(task.Questions) > 0 {
			continue
		}
		for _, number := range hand.Numbers {
			if at, found := byNumber[number]; found && (share[at].Division == "" || share[at].Division == name) {
				task.Questions, asked[at] = append(task.Questions, share[at].Question), true
			}
		}
		if len(task.Questions) == 0 {
			continue
		}
		if task.Division != name {
			task.Division, task.Key = name, -1-i // no stored task has a negative key
		}
		task.Dealt, task.Draw, task.Credits, task.Attempts = true, min(hand.Draw, len(task.Questions)), hand.Credits, hand.Attempts
		tasks = append(slices.DeleteFunc(tasks, func(other model.Task) bool { return other.Division == name }), task)
	}
	rest := model.Task{Day: day, Division: nobody, Key: math.MinInt32, Dealt: true}
	for i, question := range share {
		if !asked[i] {
			rest.Questions = append(rest.Questions, question.Question)
		}
	}
	if len(rest.Questions) > 0 {
		tasks = append(tasks, rest)
	}
	return tasks
}

// refOf returns how a sheet refers to a question. A bank's question is the same in every task.
func refOf(taskKey int, id string) questionRef {
	if model.BankNumber(id) != 0 {
		taskKey = 0
	}
	return questionRef{taskKey: taskKey, id: id}
}

// indexOfAnswered finds the task that a sheet answers, or returns -1. A dealt task's key may have changed since, so its questions decide.
func indexOfAnswered(tasks []model.Task, sheet model.AnswerSheet) int {
	keyed := slices.IndexFunc(tasks, func(task model.Task) bool { return task.Key == sheet.TaskKey })
	if len(sheet.Answers) == 0 || model.BankNumber(sheet.Answers[0].Question) == 0 {
		return keyed
	}
	best, most := -1, 0
	for i, task := range tasks {
		found := 0
		for _, answer := range sheet.Answers {
			if _, has := questionOf(tasks[i:i+1], sheet, answer); has {
				found++
			}
		}
		if found > most || found == most && task.Key == sheet.TaskKey {
			best, most = i, found
		}
	}
	return best
}

// sampleOf narrows a huge share to as many questions as a day's own pool may have, so that a paper costs no more than one from that pool.
// Striking a question adds one to the samples that had it, and changes no other.
func sampleOf(questions []model.Question, seed [32]byte) []model.Question {
	if len(questions) <= 2*MaxPool {
		return questions
	}
	random, taken := rand.New(rand.NewChaCha8(seed)), make(map[int]bool, MaxPool)
	sample := make([]model.Question, 0, MaxPool)
	for unstruck := 0; unstruck < MaxPool && len(sample) < len(questions); {
		if at := random.IntN(len(questions)); !taken[at] {
			taken[at], sample = true, append(sample, questions[at])
			if !questions[at].Struck {
				unstruck++
			}
		}
	}
	return sample
}
