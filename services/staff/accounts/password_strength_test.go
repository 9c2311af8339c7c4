package accounts

import (
	"strings"
	"testing"

	"daka/services/platform/problem"
)

func TestPasswordsThatAreEasyToGuessAreRefused(t *testing.T) {
	t.Parallel()
	check := func(password string) error {
		return checkPassword(t.Context(), password, "kq.ruan77@qinghe-school.cn", "阮楷岐")
	}
	for name, passwords := range map[string][]string{
		"runs of keys": {"1234567890", "１２３４５６７８９０", "qwertyuiop", "1qaz2wsx3edc", "abcd123456", "1233211234567"},
		"repeats":      {"aaaaaaaaaaaa", "密码密码密码密码密码", strings.Repeat("😀", 10), strings.Repeat("ab", 100)},
		"common words": {
			"Password123", "woaini1314", "woaini5201314", "wodemima123", "zhimakaimen", "Zhangwei123", "laoshi123456", "daka123456",
			"woaiwoziji", "beijing2008", "woainimama", "我爱你我爱你1314", "好好学习天天向上123",
		},
		"common numbers":    {"5845201314", "7708801314520", "7215217758991", "5201314520"},
		"the email address": {"kq.ruan77@qinghe-school.cn", "KQ.Ruan77@qinghe-school.cn", "kq.ruan77123", "qinghe-school.cn"},
		"the name":          {"ruankaiqi1", "RuanKaiqi123", "kaiqiruan520", "阮楷岐12345678", "ruankaiqi2026"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, password := range passwords {
				if err := check(password); !problem.Is(err, problem.Invalid) || !strings.Contains(err.Error(), "password_weak") {
					t.Errorf("%q gives %v", password, err)
				}
			}
		})
	}
	t.Run("hard ones pass", func(t *testing.T) {
		for _, password := range []string{
			"correct horse battery", "plum kettle on the roof", "x7Rk2mQp9v", "窗台上的橘猫爱吃南瓜", "jumao-chi-nangua", "чайник на крыше дома",
			"tV4q" + strings.Repeat("9zLm-Kd2", 24),
		} {
			if err := check(password); err != nil {
				t.Errorf("%q gives %v", password, err)
			}
		}
	})
}

// BenchmarkCheckPassword takes the costliest kind: the longest, with every character that may stand for a letter.
func BenchmarkCheckPassword(b *testing.B) {
	password := strings.Repeat("4@8({[<3691!|70$5+%2", 10)
	for b.Loop() {
		_ = checkPassword(b.Context(), password, "zhou@example.com", "周宁")
	}
}
