package main

import (
	"strings"
	"testing"
)

func TestABankImportsOnceAndItsExportImportsAgain(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2099-01-01", "--end", "2099-01-03")
	bank := i.file("序号,题干,A,B,正确选项,分值\n1,火警电话是多少？,A.110,B.119,B,5\n2,哪种动物是鸟？,A、企鹅,B、海豹,A,5\n")
	exported := func() string {
		return strings.ReplaceAll(strings.TrimPrefix(i.daka("export", "questions"), "\ufeff"), "\r", "")
	}
	const header = "division,question,answer,option A,option B,option C,option D,option E,option F,option G,option H,explanation\n"
	i.daka("import", "questions", bank, "--dry-run")
	if got := exported(); got != header {
		t.Errorf("a dry run left\n%s", got)
	}
	i.daka("import", "questions", bank, "--draw", "1")
	i.daka("import", "questions", i.file(exported()))
	if got := exported(); got != header+",火警电话是多少？,B,110,119,,,,,,,\n,哪种动物是鸟？,A,企鹅,海豹,,,,,,,\n" {
		t.Errorf("the bank is\n%s", got)
	}
	i.daka("verify")
}
