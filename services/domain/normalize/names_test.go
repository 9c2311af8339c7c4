package normalize

import "testing"

func TestNamesAreComparedBySoundAndBySlip(t *testing.T) {
	t.Parallel()
	for want, pairs := range map[Likeness][][2]string{
		Alike:      {{"Ann Lee", "ann lee"}},
		SoundAlike: {{"张三", "张叁"}, {"张三", "张山"}, {"陈晓彤", "陳曉彤"}, {"林小满", "林晓蔓"}, {"Lee, Ann", "Ann Lee"}, {"张伟", "张伟（班长）"}},
		Homophone:  {{"张伟", "章薇"}},
		OneTypo:    {{"王己明", "王已明"}, {"苏念", "苏念念"}, {"林小满", "林满小"}, {"Jon Smith", "John Smith"}},
		Unlike:     {{"苏念", "韩子墨"}, {"苏念", "苏晴"}, {"李明", "王明"}, {"王小明", "王大力"}, {"Ann", "Ben"}},
	} {
		for _, pair := range pairs {
			t.Run(pair[0]+" and "+pair[1], func(t *testing.T) {
				if got := CompareNames(pair[0], pair[1]); got != want {
					t.Errorf("got %d, want %d", got, want)
				}
			})
		}
	}
}

func TestANumberReadsAsItIsMeant(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{"００８": "008", "12.00": "12", "3.10": "3.10", "1,2": "1,2"} {
		t.Run(typed, func(t *testing.T) {
			if got, _ := Number(nil, typed); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestANumbersKeyIgnoresLeadingZeros(t *testing.T) {
	t.Parallel()
	if NumberKey("007", "") != NumberKey("7", "") || NumberKey("0", "") == NumberKey("", "") {
		t.Error("007 must be 7, and 0 a number")
	}
}
