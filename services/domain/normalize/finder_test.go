package normalize_test

import (
	"strings"
	"testing"

	"daka/services/domain/normalize"
)

func TestNamesAreFoundByCharactersPinyinAndInitials(t *testing.T) {
	t.Parallel()
	for name, words := range map[string]struct{ found, missed string }{
		"青禾小学": {
			found:  "青禾 禾小 qinghe QingHe ｑｈｘｘ qhxx qinghexx 青he qingh qinghexiaox xiaoxue",
			missed: "清河 qx qinhe inghe qhzx qhxxx '",
		},
		"长安第一中学":           {found: "changan chang'an cadyzx chadyzhx 第1中学", missed: "第2中学"},
		"重庆路小学":            {found: "chongqing cql zhongqing"},
		"厦门实验学校":           {found: "xiamen xmsy"},
		"吕梁小学":             {found: "lvliang lüliang luliang"},
		"St Mary's School": {found: "mary's marys stmary", missed: "sms"},
	} {
		t.Run(name, func(t *testing.T) {
			var finder normalize.Finder
			for word := range strings.FieldsSeq(words.found) {
				if !finder.Contains(name, word) {
					t.Errorf("%s isn't found", word)
				}
			}
			for word := range strings.FieldsSeq(words.missed) {
				if finder.Contains(name, word) {
					t.Errorf("%s is found", word)
				}
			}
		})
	}
}
