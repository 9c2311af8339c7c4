package numfmt

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	secondsPerDay = 24 * 60 * 60
	// noDate is what Excel shows for a number that its date format can't hold.
	noDate = "########"
	// daysToYear10000 is where Excel's calendar ends.
	daysToYear10000 = 2_958_466
	// falseLeapDay is 29 February 1900, which Excel counts although it never was.
	falseLeapDay = 60
)

var (
	dayZero1900 = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Unix()
	dayZero1904 = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
)

func appendDate(dst []byte, days float64, from1904 bool) []byte {
	dayZero := dayZero1900
	if from1904 {
		dayZero = dayZero1904
	} else if days < falseLeapDay {
		dayZero += secondsPerDay
	}
	if days < 0 || days >= daysToYear10000 {
		return append(dst, noDate...)
	}
	return time.Unix(dayZero+int64(math.Round(days*secondsPerDay)), 0).UTC().AppendFormat(dst, time.DateTime)
}

// AppendInstant appends a date that a file holds as ISO 8601 text. It reports false if the text is no such date.
// Like a spreadsheet, it shows the clock as it is written, in whatever zone.
func (f Format) AppendInstant(dst, text []byte) ([]byte, bool) {
	const layout, toMilliseconds = "2006-01-02T15:04:05", len("2006-01-02T15:04:05.000")
	if len(text) < len(time.DateOnly) {
		return dst, false
	}
	if zone := bytes.IndexAny(text[len(time.DateOnly):], "Z+-"); zone >= 0 {
		text = text[:len(time.DateOnly)+zone]
	}
	instant, err := time.Parse(layout[:min(len(layout), len(text))], string(text[:min(len(text), toMilliseconds)]))
	if err != nil {
		return dst, false
	}
	if s := f.sectionFor(1); s != nil && s.isClock() && !s.has(date) {
		days := (float64(instant.UnixMilli())/1000 - float64(dayZero1900)) / secondsPerDay
		if days >= 1 && days <= falseLeapDay {
			days--
		}
		return s.appendClock(dst, days), true
	}
	return instant.Round(time.Second).AppendFormat(dst, time.DateTime), true
}

// appendClock appends a time of day or a duration.
func (s *section) appendClock(dst []byte, days float64) []byte {
	if days < 0 || days >= daysToYear10000 {
		return append(dst, noDate...)
	}
	const mostDecimals = 3
	perSecond := int64(math.Pow10(min(countDigits(s.tokens), mostDecimals)))
	ticks := int64(math.Round(days * secondsPerDay * float64(perSecond)))
	seconds, ticks := ticks/perSecond, ticks%perSecond
	hours := seconds / 3600 % 24
	for _, t := range s.tokens {
		switch t.kind {
		case hour:
			if s.has(halfDay) {
				dst = appendPadded(dst, (hours+11)%12+1, t)
			} else {
				dst = appendPadded(dst, hours, t)
			}
		case minute:
			dst = appendPadded(dst, seconds/60%60, t)
		case second:
			dst = appendPadded(dst, seconds%60, t)
		case elapsed:
			dst = appendPadded(dst, seconds/secondsPer[t.text[0]], t)
		case digit:
			dst, ticks = append(dst, '0'+byte(ticks*10/perSecond)), ticks*10%perSecond
		case halfDay:
			half, afternoon, _ := strings.Cut(t.text, "/")
			if hours >= 12 {
				half = afternoon
			}
			dst = append(dst, half...)
		default:
			dst = t.appendLiteral(dst)
		}
	}
	return dst
}

var secondsPer = map[byte]int64{'h': 3600, 'm': 60, 's': 1}

// appendPadded writes two digits for a doubled letter, such as hh.
func appendPadded(dst []byte, number int64, t token) []byte {
	if number < 10 && len(t.text) > 1 {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, number, 10)
}
