package tasks

import (
	"slices"
	"strings"
	"testing"

	"daka/services/domain/model"
	"daka/services/platform/problem"
)

func TestAQuestionThatSpeaksOfItsOptionsKeepsTheirOrder(t *testing.T) {
	t.Parallel()
	with := func(option string) model.Question {
		return model.Question{Prompt: "哪些是蔬菜？", Options: []string{"白菜", "萝卜", option}}
	}
	for option := range strings.SplitSeq(`上面的都对|前三项都是|前面三个都对|三者都是|均正确|ABC|A，B，C都对|前两项都对|以上|以上皆非|二者|都不是|第一项|`+
		`两个都对|全对|全错|全选|都可以|皆是|都有可能|其余均错|无正确答案|没有一个对|同上|后两个|头两个|最后一个|兩者皆是|①②|⑴⑶|ⅠⅡ|1和2|(1)(3)|甲和乙|`+
		`a和b|ａ、ｂ|ＡＢ|abd|A+C|只有B|除C外|选项1|Both a and b|none of these|All of the above|Neither|A or B|b only|Only a|The first two|`+
		`I and II|1 and 3|Any of them|A, B & C|(a) and (c)|Same as A|G和H`, "|") {
		if !KeepsOrder(with(option)) {
			t.Errorf("%q would move", option)
		}
	}
	for option := range strings.SplitSeq(`成都市|北京|1949年|3.14|12|30°C|5g|A cat|a bad egg|I'd go home|To be quiet|拨打119|全国|一个苹果|The Moon`, "|") {
		if KeepsOrder(with(option)) {
			t.Errorf("%q stops the shuffle", option)
		}
	}
	for text, want := range map[string]bool{
		"故选B。": true, "答案是ｃ": true, "Option a is wrong.": true, "第二项不对": true, "The last option is a fruit.": true,
		"下列哪一项是正确的？": false, "Which of the following is a planet?": false, "以下说法都对吗": false,
	} {
		asked, explained := with("菠菜"), with("菠菜")
		asked.Prompt, explained.Explanation = text, text
		if KeepsOrder(asked) != want || KeepsOrder(explained) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestAFormIsNeverMarkedAgainstAnotherOrder(t *testing.T) {
	t.Parallel()
	question := askedQuestion{Question: model.Question{Options: []string{"白菜", "萝卜", "菠菜", "上面的都对"}, Right: "D"}}
	earlier := question
	earlier.order = []int{3, 1, 0, 2}
	question.arrange(true)
	if !slices.IsSorted(question.order) {
		t.Errorf("the order is %v", question.order)
	}
	answers := Answers{"version": versionOf(paper{asked: []askedQuestion{earlier}}.shown()), AnswerField(0): "A"}
	if _, err := (paper{asked: []askedQuestion{question}}).mark(answers); !problem.Is(err, problem.Conflict) {
		t.Errorf("got %v", err)
	}
}
