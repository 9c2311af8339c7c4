package typeset

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	startsWithMark = regexp.MustCompile(`^[，。、；：！？）》”…—·%～,.]`)
	twoCharacters  = regexp.MustCompile(`[\pL\pN].*[\pL\pN]`)
)

// randomText returns a text, and the parts of it that no line may break.
func randomText(random *rand.Rand) (text string, whole []string) {
	plain := []string{"全市", "同学", "打卡", "的", "东湖区实验小学", "《城南旧事》", "“书香少年”", "（含补卡）", " Daka ", "领先"}
	numbers := []string{"人均", " 1,234 人", " 98.5% ", "12月", " 3.5 万", "２０２６年", "二十三名", " 19:30 ", "第 7 天"}
	marks := []string{"，", "。", "、", "：", "！", "……", "——", " · "}
	for range 2 + random.IntN(30) {
		part := plain[random.IntN(len(plain))]
		if random.IntN(3) == 0 {
			part = numbers[random.IntN(len(numbers))]
			whole = append(whole, strings.TrimSpace(part))
			part += "的"
		}
		text += part
		if random.IntN(4) == 0 {
			text += marks[random.IntN(len(marks))] + "共"
		}
	}
	return text + []string{"", "。", "！”"}[random.IntN(3)], whole
}

func TestLinesFollowChineseTypesetting(t *testing.T) {
	t.Parallel()
	squeezed := func(text string) string { return strings.ReplaceAll(text, " ", "") }
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		text, whole := randomText(random)
		ems := 13 + 15*random.Float64() // from a poster's headline to its footnotes
		for _, lines := range [][]string{Paragraph(text, ems), Heading(text, ems)} {
			if squeezed(strings.Join(lines, "")) != squeezed(text) {
				t.Fatalf("seed %d: %q became %q", seed, text, lines)
			}
			for _, line := range lines {
				if Ems(line) > ems || startsWithMark.MatchString(line) || !twoCharacters.MatchString(line) {
					t.Fatalf("seed %d: the line %q of %q breaks a rule at %.1f ems", seed, line, lines, ems)
				}
			}
			for _, part := range whole {
				if strings.Count(strings.Join(lines, "\n"), part) != strings.Count(text, part) {
					t.Fatalf("seed %d: %q is broken in %q", seed, part, lines)
				}
			}
		}
	}
}

func TestLinesOfKnownTexts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ got, want []string }{
		"a heading breaks between clauses": {got: Heading("全市同学踊跃打卡，东湖区领先", 13), want: []string{"全市同学踊跃打卡，", "东湖区领先"}},
		"a paragraph fills its lines":      {got: Paragraph("全市同学踊跃打卡，东湖区领先", 13), want: []string{"全市同学踊跃打卡，东湖区", "领先"}},
		"English breaks at spaces":         {got: Paragraph("Every school read today", 8), want: []string{"Every school", "read today"}},
		"a word longer than a line":        {got: Paragraph("WWWWWW", 3.1), want: []string{"WWWW", "WW"}},
		"one character":                    {got: Heading("好", 13), want: []string{"好"}},
		"nothing":                          {got: Paragraph(" ", 13)},
	} {
		t.Run(name, func(t *testing.T) {
			if !slices.Equal(c.got, c.want) {
				t.Errorf("got %q, want %q", c.got, c.want)
			}
		})
	}
}
