package wechat

import (
	"regexp"
	"strings"
	"time"

	"github.com/silenceper/wechat/v2/officialaccount/message"

	"daka/services/platform/input"
)

const (
	maxWording = 1000
	// maxThing is how many characters WeChat allows in a keyword of the kind "thing".
	maxThing = 20
)

var (
	wordingLine = regexp.MustCompile(`^([a-z_]{1,20}\d{0,3})(?:\.DATA)?\s*[=＝]\s*(\S.*)$`)
	// templateLine matches a keyword in a template's content, such as "活动名称:{{thing1.DATA}}".
	templateLine = regexp.MustCompile(`([^\n{}]*?)[:：\s]*\{\{\s*(([a-z_]{1,20})\d{0,3})\.DATA\s*\}\}`)
	personLabel  = regexp.MustCompile(`姓名|(学生|学员|孩子|用户|人)(名称)?$`)
)

// readWording returns the text of each keyword, and the first line that isn't keyword=text, if any.
func readWording(wording string) (texts map[string]string, badLine string) {
	texts = map[string]string{}
	for line := range strings.Lines(wording) {
		line = strings.TrimSpace(line)
		if match := wordingLine.FindStringSubmatch(line); match != nil {
			texts[match[1]] = match[2]
		} else if line != "" {
			return texts, line
		}
	}
	return texts, ""
}

func checkWording(check *input.Checker, typed string) string {
	wording := check.Paragraphs("wechat_wording", typed, maxWording)
	if _, badLine := readWording(wording); badLine != "" {
		check.Fail("wechat_wording", "wechat_wording_line", "Text", input.Excerpt(badLine))
	}
	return wording
}

// Line is one line of a reminder.
type Line struct{ Label, Keyword, Text string }

// word fills a template's keywords. It is given nothing about any child. The service account's readers read Chinese, as its templates do.
func word(content, wording, title string, now time.Time) ([]Line, *failure) {
	texts, _ := readWording(wording)
	date := now.Format("2006年1月2日")
	fill := strings.NewReplacer("{活动}", title, "{campaign}", title, "{日期}", date, "{date}", date)
	var lines []Line
	titled := strings.Contains(wording, "{活动}") || strings.Contains(wording, "{campaign}")
	for _, match := range templateLine.FindAllStringSubmatch(content, -1) {
		line, kind := Line{Label: strings.TrimSpace(match[1]), Keyword: match[2]}, match[3]
		free := kind == "thing" || kind == "keyword"
		switch {
		case texts[line.Keyword] != "":
			line.Text = fill.Replace(texts[line.Keyword])
		case kind == "name", free && personLabel.MatchString(line.Label):
			line.Text = "您的孩子"
		case free && !titled:
			line.Text, titled = title, true
		case free, kind == "first", kind == "remark":
			line.Text = "今天还没有打卡"
		case kind == "phrase", kind == "short_thing":
			line.Text = "未打卡"
		case kind == "time", kind == "date":
			line.Text = date + now.Format(" 15:04")
		default:
			return nil, &failure{Key: "wechat_needs_wording", Detail: line.Keyword}
		}
		if letters := []rune(line.Text); kind == "thing" && len(letters) > maxThing {
			line.Text = string(letters[:maxThing-1]) + "…"
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func dataOf(lines []Line) map[string]*message.TemplateDataItem {
	data := map[string]*message.TemplateDataItem{}
	for _, line := range lines {
		data[line.Keyword] = &message.TemplateDataItem{Value: line.Text}
	}
	return data
}
