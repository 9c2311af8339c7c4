package normalize

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"daka/services/platform/input"
)

// NameShape says how much a text, taken alone, looks like a child's name.
type NameShape int

// The shapes, in order.
const (
	NoName       NameShape = iota // it has digits or a sentence's punctuation
	Paperwork                     // it is made of words that forms use, such as 合计
	AdultName                     // such as 周老师
	PossibleName                  // nothing speaks against it
	ClearName                     // a surname and a given name
)

// surnames holds the one-character surnames that most people have, less those that more often begin another word.
const surnames = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金" +
	"韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文施洪辛柯庄温牛樊葛邢安齐伍庞颜倪聂章鲁岳翟殷" +
	"詹申耿关兰焦俞左柳甘祝包宁尚符舒阮纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项" +
	"连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂佟应臧闵苟邬边卞姬仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥" +
	"南储原栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻位厉伊仝区郜海阚花权强帅屠豆朴练廉禹井祖漆巴丰支卿国狄平索宣晋相初门云容敬来扈晁芮都普阙浦戈伏鹿薄" +
	"邸雍辜羊乌母裘亓修邰赫杭况那宿鲜印逯隆茹诸战慕危玉银亢嵇公哈湛宾戎勾茅利於呼居揭干但尉冶斯元束檀衣信展阴昝智幸奉植衡富尧闭由傅萧阎" +
	"張劉陳楊黃趙吳孫馬羅鄭謝許韓鄧馮蔣葉蘇呂盧鍾譚陸賈鄒龍賀顧龔萬錢嚴歐湯賴莊溫蕭"

var (
	remark      = regexp.MustCompile(`\([^)]*\)|[*★☆△▲※]`)
	adultName   = regexp.MustCompile(`(?i)(老师|老師|校长|主任|教练|妈妈|爸爸|家长|先生|女士)$|^(mr|mrs|ms|miss|dr)\b\.? `)
	adultRemark = regexp.MustCompile(`(?i)[(（](副?班主任|.{0,2}[教老]师|teacher)[)）]$`)
	twoSurnames = regexp.MustCompile(`^(欧阳|司马|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|司徒|令狐|夏侯|长孙|宇文|端木|完颜|南宫|[` + surnames + `]{2})`)
	formWords   = regexp.MustCompile(`(?i)签[字名章]|[盖公]章|空白|人数|[合总小共]计|名单|单位|时间|日期|年级|班[级长]|教[务导师]|[男女]生|[应实]到|` +
		`第.[组页批]|委员|课代表|组长|([处室局]|[小中]学|学校|幼儿园)$|^[男女]$|` +
		`\b(end|list|of|the|total|signature|signed|teacher|principal|office|class|grade|boys|girls|students|` +
		`pupils|(?-i:blank)|none|nothing|below|continued|approved|date|school|notes?|group|staff)\b`)
)

const formCharacters = "以下上无本此共的请表签页完止略空注附报组校部"

// ShapeOfName classifies a text that stands where a name would.
func ShapeOfName(text string) NameShape {
	if adultRemark.MatchString(text) {
		return AdultName
	}
	text = withoutRemark(text)
	runes := []rune(text)
	const longest = 40
	switch {
	case len(runes) == 0 || len(runes) > longest || !unicode.IsLetter(runes[0]) || slices.ContainsFunc(runes, neverInName):
		return NoName
	case adultName.MatchString(text):
		return AdultName
	case unicode.Is(unicode.Han, runes[0]):
		return shapeOfChinese(text, runes)
	}
	words := strings.Fields(text)
	switch capitalised := !unicode.IsLower(runes[0]) && !unicode.IsLower([]rune(words[len(words)-1])[0]); {
	case len(words) > 7 || formWords.MatchString(text):
		return Paperwork
	case capitalised && len(words) > 1:
		return ClearName
	default:
		return PossibleName
	}
}

// withoutRemark removes remarks in brackets, and marks such as ★, from a name.
func withoutRemark(name string) string {
	if input.IsPlain(name) {
		return name
	}
	return strings.TrimSpace(remark.ReplaceAllString(input.Narrow(name), ""))
}

func neverInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.Is(unicode.Co, r) && !strings.ContainsRune(" ·.'’-,", r)
}

func shapeOfChinese(text string, runes []rune) NameShape {
	surnamed := len(runes) > 1 && strings.ContainsRune(surnames, runes[0])
	switch {
	case strings.Contains(text, "·"):
		return ClearName
	case strings.Contains(text, ",") || formWords.MatchString(text):
		return Paperwork
	case surnamed && len(runes) <= 3, len(runes) <= 4 && twoSurnames.MatchString(text):
		return ClearName
	case strings.ContainsAny(text, formCharacters) || len(runes) > 10:
		return Paperwork
	default:
		return PossibleName
	}
}
