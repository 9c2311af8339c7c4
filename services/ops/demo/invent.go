package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"daka/services/activity/tasks"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const classSize = 40

var (
	surnames   = []rune("王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩冯邓曹彭曾")
	givenNames = []rune("子梓宇欣雨一浩诗思佳俊嘉晨语明可天若书文安乐涵轩怡然彤泽瑶航妍睿琪博萱辰悦宁")
	places     = strings.Fields("青禾 望江 云栖 白鹭 松涛 杏坛 晴川 梧桐 临溪 听泉 竹里 映山 朝阳 柳岸 星桥 荷塘 槐序 桂雨 枫林 海棠")
	kinds      = strings.Fields("小学 实验小学 中心小学 外国语学校 第二小学")
	grades     = []rune("一四二五三六") // so that a small school has both divisions
)

// seededRand returns a random source that repeats for the same arguments, so that a demo can be continued on a later day.
func seededRand(student int, salt uint64) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(student), salt))
}

func schoolName(index int) string {
	name := places[index%len(places)] + kinds[(index+index/len(places))%len(kinds)]
	if campus := index / (len(places) * len(kinds)); campus > 0 {
		name += fmt.Sprintf("第%d校区", campus+1)
	}
	return name
}

// inventStudent returns a school's nth student, counting from 0.
func inventStudent(index, school, nth int) model.Student {
	random := seededRand(index, 0)
	name := []rune{surnames[random.IntN(len(surnames))], givenNames[random.IntN(len(givenNames))]}
	if random.IntN(4) > 0 {
		name = append(name, givenNames[random.IntN(len(givenNames))])
	}
	class := nth / classSize
	return model.Student{
		School: schoolName(school), Name: string(name), PublicName: random.IntN(10) > 0,
		Class:  fmt.Sprintf("%c年级%d班", grades[class%len(grades)], class/len(grades)+1),
		Number: fmt.Sprintf("%04d", nth+1),
	}
}

// habit says how one invented student behaves.
type habit struct {
	misses float64                    // the chance of missing a day
	skill  float64                    // the chance of each of five right answers
	taskOn func(civil.Day) model.Task // nil in a campaign without tasks
	turn   int                        // the student's position, from 1, in the scripted class's evening check-ins; or 0
}

// inventAttempt returns what a student does on one day, if anything.
func inventAttempt(index int, h habit, campaign *model.Campaign, day civil.Day) (model.Entry, bool) {
	const questions, perAnswer = 5, 2
	random := seededRand(index, uint64(day))
	var knows [questions]bool
	for i := range knows {
		knows[i] = random.Float64() < h.skill
	}
	madeAt := day.Start(campaign.Zone).Add(6*time.Hour + time.Duration(random.Int64N(16*3600))*time.Second)
	if h.turn > 0 {
		madeAt = day.At(21*60, campaign.Zone).Add(time.Duration(int(day)%600+4*h.turn) * time.Second)
	}
	attempt := ledger.Attempt(0, day, campaign.BaseCredits, madeAt, model.FromImport)
	comes := random.Float64() >= h.misses
	if h.taskOn != nil && h.taskOn(day).Draw > 0 {
		attempt.Source = model.FromTask
		return attempt.Answered(inventSheet(h.taskOn(day), knows[:], random)), comes
	}
	for _, right := range knows {
		if right {
			attempt.Score += perAnswer
		}
	}
	return attempt, comes
}

func inventSheet(task model.Task, knows []bool, random *rand.Rand) model.AnswerSheet {
	sheet := model.AnswerSheet{Number: 1, TaskKey: task.Key, Credits: task.Credits}
	for i, at := range random.Perm(len(task.Questions))[:task.Draw] {
		question := task.Questions[at]
		chosen := question.Right
		for !knows[i%len(knows)] && chosen == question.Right {
			chosen = tasks.Letter(random.IntN(len(question.Options)))
		}
		sheet.Answers = append(sheet.Answers, model.Answer{Question: question.ID, Chosen: chosen, Right: chosen == question.Right})
	}
	return sheet
}
