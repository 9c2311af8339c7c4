package normalize

import "testing"

func TestARareCharacterIsTheSameUnderEitherCode(t *testing.T) {
	t.Parallel()
	for old, want := range map[string]string{
		"刘\uE863": "刘䶮", "刘 \uE863": "刘䶮", "王\uE844": "王\u4723", "王\uE855": "王\U000241FE", "王\uE864": "王\u9FBB",
		"\uF9E1明": "李明", "王\U0002F800": "王丽", "山\uFA11": "山\uFA11", "王\uE000": "王\uE000",
	} {
		t.Run(old, func(t *testing.T) {
			if got := Tidy(old); got != want || !Same(old, want) || CompareNames(old, want) != Alike {
				t.Errorf("%+q is tidied as %+q and folded as %+q, want %+q", old, got, Folded(old), want)
			}
		})
	}
}

func TestEveryRareCharacterOfGBKHasACodePointOfItsOwn(t *testing.T) {
	t.Parallel()
	for private := rune(0xE815); private <= 0xE864; private++ {
		if code, found := PrivateCode(standard(private)); !found || code != private {
			t.Errorf("%U is read as %U, whose private code is %U", private, standard(private), code)
		}
	}
}
