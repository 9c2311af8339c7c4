package rosters_test

import (
	"bytes"
	"fmt"
	"testing"

	"daka/services/core/access"
	"daka/services/platform/confirm"
	"daka/services/school/rosters"
	"daka/services/testkit/apptest"
)

func BenchmarkImport100000Students(b *testing.B) {
	file := bytes.NewBufferString("学校,班级,学号,姓名\n")
	for i := range 100_000 {
		fmt.Fprintf(file, "第%d实验小学,三年级%d班,%03d,陈晓彤\n", i/200, i%200/40, i%40)
	}
	for b.Loop() {
		app := apptest.Open(b, apptest.Stores{})
		plan, err := app.Rosters.Plan(app.Ctx, access.Operator(), app.Campaign(nil).ID, file.Bytes(), rosters.ReadOptions{})
		app.Must(err)
		app.Must(app.Rosters.Apply(app.Ctx, access.Operator(), plan, confirm.Anything(), nil))
	}
}
