//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"daka/services/domain/model"
)

// importBank times the command that fills the bank, and then the same file again, which adds nothing.
func (r *run) importBank(ctx context.Context) error {
	mark, err := r.app.DB.BankMark(ctx, r.campaign.ID)
	if err != nil {
		return err
	}
	var rows strings.Builder
	rows.WriteString("题型,题目,选项1,选项2,选项3,选项4,正确答案,答案解析,分值\n")
	for i := range model.MaxBank - mark[0] {
		fmt.Fprintf(&rows, "单选题,住在%d号楼的同学发现楼道起火，首先应当（  ）。,A、乘电梯下楼,B、用湿毛巾捂住口鼻,C、躲进衣柜,D、跳窗,B,%s,2\n",
			i, "火场中的浓烟比火焰更危险，应当放低身体，沿疏散指示标志撤离。")
	}
	file, err := os.CreateTemp("", "questions-*.csv")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(rows.String())
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	for _, name := range []string{"Importing 20,000 questions", "Importing the same questions again"} {
		err := r.timeAmidCheckins(ctx, name, func() error {
			started := time.Now()
			output, err := r.copy.command(ctx, "import", "questions", file.Name()).Output()
			if err != nil {
				return fmt.Errorf("running the command: %w", err)
			}
			log.Printf("%s", output)
			r.results.add(name+": the command", "s", time.Since(started).Seconds())
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
