package rosters

import (
	"slices"
	"testing"

	"daka/services/platform/problem"
)

func TestDefaultsFillEmptyCellsUnlessTheRowAboveDisagrees(t *testing.T) {
	const header = "school,class,student_no,name\n"
	options := ReadOptions{School: "一小", Class: "1班"}
	rows, err := rowsIn([]byte(header+",,01,张三\n"), options)
	if want := []Person{{School: "一小", Class: "1班", Number: "01", Name: "张三"}}; err != nil || !slices.Equal(peopleOf(rows), want) {
		t.Errorf("got %v, %v", rows, err)
	}
	_, err = rowsIn([]byte(header+"二小,2班,01,张三\n,2班,02,李四\n二小,,03,王五\n"), options)
	if len(problem.All(err)) != 2 || !slices.Equal(keysOf(err), []string{"cell_empty"}) {
		t.Errorf("got %v", err)
	}
}
