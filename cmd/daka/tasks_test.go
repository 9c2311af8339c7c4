package main

import (
	"strings"
	"testing"
)

func TestTasksAreImportedForEveryoneAndForADivision(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.create("read", "--kind", "quiz", "--divisions", "低年级=1-3")
	i.refuses("daily, reading, quiz", "campaign", "create", "--kind=other", "--slug=a", "--title=a", "--start=2026-01-01", "--end=2026-01-02")
	const file = "日期,组别,抽题数,题目,正确答案,解析,选项A,选项B\n2026-01-01,低年级,1,一周有七天,对,数一数\n2026-01-01,,,哪个大,B,,一,二\n"
	i.prints("tasks: 2", "import", "tasks", i.file(file))
	stdout, stderr, _ := i.try("import", "tasks", i.file("序号,日期,任务说明\n1,2026-01-02,读诗\n"))
	if !strings.Contains(stdout, "tasks: 1") || !strings.Contains(stderr, "Passed over “序号”") {
		t.Errorf("printed %q and %q", stdout, stderr)
	}
	i.refuses("“材料” (cell C1)", "import", "tasks", i.file("日期,任务说明,材料\n2026-01-02,读诗,静夜思\n"))
	i.refuses("B2", "import", "tasks", i.file(strings.Replace(file, "低年级", "高年级", 1)))
}
