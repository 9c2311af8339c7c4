package demo

import (
	"context"
	"fmt"
	"strconv"

	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/storage/store"
)

// inventedBank returns sums about the demo's invented books.
func inventedBank() (bank []model.Question) {
	sum := func(prompt, why string, right int) {
		options := []string{strconv.Itoa(right + 10), strconv.Itoa(right - 1), strconv.Itoa(right + 2)}
		at := len(bank) % len(options)
		options[at] = strconv.Itoa(right)
		bank = append(bank, model.Question{Prompt: prompt, Options: options, Right: tasks.Letter(at), Explanation: why})
	}
	for i, book := range books {
		a, b := 12+3*i, 4+i
		sum(fmt.Sprintf("小满读《%s》，上午读了 %d 页，下午读了 %d 页，一共读了多少页？", book, a, b), fmt.Sprintf("%d＋%d＝%d", a, b, a+b), a+b)
		sum(fmt.Sprintf("图书角有 %d 本《%s》，借走了 %d 本，还剩多少本？", a, book, b), fmt.Sprintf("%d－%d＝%d", a, b, a-b), a-b)
		sum(fmt.Sprintf("《%s》每天读 %d 页，5 天能读多少页？", book, b), fmt.Sprintf("%d×5＝%d", b, 5*b), 5*b)
		sum(fmt.Sprintf("%d 本《%s》平均分给 3 个班，每班分到几本？", a, book), fmt.Sprintf("%d÷3＝%d", a, a/3), a/3)
	}
	return bank
}

// dealBank fills an empty bank, and deals it over the days to come.
func (s *Service) dealBank(ctx context.Context, campaign *model.Campaign) error {
	var encoded []store.EncodedQuestion
	for _, question := range inventedBank() {
		one, err := store.EncodeQuestion(model.BankQuestion{Question: question})
		if err != nil {
			return err
		}
		encoded = append(encoded, one)
	}
	err := s.DB.Write(ctx, func(tx *store.Tx) error {
		if count, err := tx.CountUnstruck(ctx, campaign.ID); err != nil || count > 0 {
			return err
		}
		return tx.AddToBank(ctx, campaign.ID, encoded)
	})
	if err != nil {
		return err
	}
	_, err = s.Tasks.Deal(ctx, access.Operator(), campaign, tasks.DealForm{Draw: "3"}, confirm.Anything())
	return err
}
