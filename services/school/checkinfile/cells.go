package checkinfile

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"daka/services/domain/scoring"
	"daka/services/platform/input"
)

var (
	yearFirst   = regexp.MustCompile(`^(20\d\d)[-/.年](\d\d?)[-/.月](\d\d?)日?[T ]?(.*)$`)
	monthNamed  = regexp.MustCompile(`^(\d\d?[ -][A-Z]{3,9}[ -]20\d\d|[A-Z]{3,9} \d\d?,? 20\d\d),? ?(.*)$`)
	halfOfDay   = regexp.MustCompile(`^(AM|PM)(.+)$`)
	plainNumber = regexp.MustCompile(`^\+?(\d+(\.0{1,2})?|\d(\.\d+)?[Ee]\+?\d+)$`)
	clockForms  = []string{"15:04:05", "15:04:05Z07:00", "15:04", "", "15:04Z07:00", "15:04:05Z0700", "15:04:05Z07", "3:04:05PM", "3:04PM"}
)

// splitTime splits a timestamp into its date and time of day. It accepts only dates that begin with the year or name the month,
// because 01/02/2026 could be either of two days.
func splitTime(text string) (date, clock string) {
	if parts := yearFirst.FindStringSubmatch(text); parts != nil {
		return strings.Join(parts[1:4], "-"), parts[4]
	}
	if parts := monthNamed.FindStringSubmatch(text); parts != nil {
		words := strings.NewReplacer("-", " ", ",", "").Replace(parts[1])
		for _, form := range []string{"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"} {
			if day, err := time.Parse(form, words); err == nil {
				return day.Format(time.DateOnly), parts[2]
			}
		}
	}
	return "", ""
}

var clockSpelling = strings.NewReplacer(" ", "", "UTC", "Z", "上午", "AM", "下午", "PM")

func parseTime(text string, zone *time.Location) (time.Time, bool) {
	date, clock := splitTime(strings.ToUpper(input.Narrow(text)))
	clock = halfOfDay.ReplaceAllString(clockSpelling.Replace(clock), "$2$1")
	for _, form := range clockForms {
		instant, err := time.Parse("2006-1-2T"+form, date+"T"+clock)
		switch {
		case err != nil:
		case strings.Contains(form, "Z"):
			return instant, true
		default:
			return input.InZone(instant, zone), true
		}
	}
	return time.Time{}, false
}

// parseScore reads a whole score. It refuses 1.000 and 1,000, which mean a thousand in some locales and one in others.
func parseScore(text string) (int64, bool) {
	text = input.Narrow(text)
	score, err := strconv.ParseFloat(text, 64)
	return int64(score), err == nil && plainNumber.MatchString(text) && score == math.Trunc(score) && score <= scoring.MaxScore
}
