package spelling

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

// DateOrders are the orders of day, month and year, as Readings has them.
var DateOrders = [...]string{"dmy", "mdy", "ymd"}

// Readings are what a text means in each of the DateOrders: the zero time where it is no date in that order.
// A time keeps the zone that was written, so its day is the one written. Without a zone it is in UTC.
type Readings [len(DateOrders)]time.Time

// Certain is the text's one meaning. It is not ok where there are several, or none.
func (r Readings) Certain() (t time.Time, ok bool) {
	for _, reading := range r {
		if !reading.IsZero() {
			if ok && !reading.Equal(t) {
				return time.Time{}, false
			}
			t, ok = reading, true
		}
	}
	return t, ok
}

func always(t time.Time) Readings { return Readings{t, t, t} }

var clock = regexp.MustCompile(`(?i)(?:T|,?\s+(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9})\d*)?)?\s*(?:([ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?\s*(?:([-+])(\d\d):?(\d\d)?)?$`)

// ParseDate reads a trimmed date, with or without a time of day.
func ParseDate(text string) Readings {
	for _, layout := range [...]string{time.DateOnly, time.RFC3339Nano} {
		if (len(text) == len(time.DateOnly)) == (layout == time.DateOnly) {
			if t, err := time.Parse(layout, text); err == nil && t.Year() >= 1000 {
				return always(t)
			}
		}
	}
	text = width.Fold.String(text)
	if t, ok := parseCount(text); ok {
		return always(t)
	}
	at := clock.FindStringSubmatch(text)
	if at == nil {
		return parseDay(text)
	}
	readings := parseDay(strings.TrimSuffix(text, at[0]))
	for i, day := range readings {
		if !day.IsZero() {
			readings[i] = withClock(day, at)
		}
	}
	return readings
}

func withClock(day time.Time, at []string) time.Time {
	hour, minute, second, zone := atoi(at[1]), atoi(at[2]), atoi(at[3]), time.UTC
	if hour > 23 || minute > 59 || second > 59 {
		return time.Time{}
	}
	if at[5] != "" {
		hour %= 12
		if strings.EqualFold(at[5], "p") {
			hour += 12
		}
	}
	if at[6] != "" {
		zone = time.FixedZone("", atoi(at[6]+"60")*(atoi(at[7])*60+atoi(at[8])))
	}
	return time.Date(day.Year(), day.Month(), day.Day(), hour, minute, second, atoi((at[4] + "000000000")[:9]), zone)
}

// atoi is 0 for a text that is no number.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// SerialDate is the time of a spreadsheet's day number, in the 1900 system.
func SerialDate(days float64) time.Time {
	const unixEpoch, secondsPerDay = 25569, 86400
	return time.Unix(int64((days-unixEpoch)*secondsPerDay+0.5), 0).UTC()
}

// parseCount reads a date that is one number. Its count of digits tells which kind it is.
func parseCount(text string) (t time.Time, ok bool) {
	whole, fraction, _ := strings.Cut(text, ".")
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !allDigits(whole+fraction) {
		return t, false
	}
	if stamp, ok := parseStamp(whole); ok {
		return stamp, true
	}
	switch n := len(whole); {
	case n == 4 && x == float64(int(x)):
		t = calendarDay(whole, 1, 1)
	case n == 5:
		t = SerialDate(x)
	case n == 8:
		t = calendarDay(whole[:4], atoi(whole[4:6]), atoi(whole[6:]))
	case n == 9 || n == 10:
		t = time.Unix(int64(x), 0).UTC()
	case n == 12 || n == 13:
		t = time.UnixMilli(int64(x)).UTC()
	}
	return t, t.Year() >= 1900 && t.Year() <= 2100
}

// parseStamp reads a day and a time in one run of digits, such as 202403151030. As Unix time the same digits would lie
// in 1976 or after 2030, which is far less likely.
func parseStamp(digits string) (t time.Time, ok bool) {
	const layout, toTheHour = "20060102150405", len("2006010215")
	if len(digits) < toTheHour || len(digits) > len(layout) || len(digits)%2 != 0 {
		return t, false
	}
	t, err := time.Parse(layout[:len(digits)], digits)
	return t, err == nil && t.Year() >= 1950 && t.Year() <= 2100
}

var datePiece = regexp.MustCompile(`\d+|\pL+`)

func parseDay(text string) (r Readings) {
	if strings.ContainsFunc(text, func(c rune) bool {
		return !isDigit(c) && !unicode.IsLetter(c) && !unicode.IsSpace(c) && !strings.ContainsRune("-/.,'", c)
	}) {
		return r
	}
	var numbers []string
	month := 0
	for _, piece := range datePiece.FindAllString(text, 12) {
		switch word := Fold(piece); {
		case isDigit(rune(piece[0])):
			numbers = append(numbers, piece)
		case months[word] > 0 && month == 0:
			month = months[word]
		case dateFillers[word] == 0:
			return r
		}
	}
	switch {
	case month > 0 && len(numbers) == 1 && len(numbers[0]) == 4:
		return always(calendarDay(numbers[0], month, 1))
	case month > 0 && len(numbers) == 2 && len(numbers[0]) == 4:
		return always(calendarDay(numbers[0], month, atoi(numbers[1])))
	case month > 0 && len(numbers) == 2:
		return always(calendarDay(numbers[1], month, atoi(numbers[0])))
	case month == 0 && len(numbers) == 2 && len(numbers[0]) == 4:
		return always(calendarDay(numbers[0], atoi(numbers[1]), 1))
	case month > 0 || len(numbers) != 3:
		return r
	}
	a, b, c := numbers[0], numbers[1], numbers[2]
	if len(a) == 4 {
		return always(calendarDay(a, atoi(b), atoi(c)))
	}
	return Readings{calendarDay(c, atoi(b), atoi(a)), calendarDay(c, atoi(a), atoi(b)), calendarDay(a, atoi(b), atoi(c))}
}

// calendarDay is the zero time where there is no such day. A year of two digits lies from 1969 to 2068.
func calendarDay(year string, month, day int) time.Time {
	y := atoi(year)
	if len(year) == 2 {
		y = 1969 + (y+31)%100
	}
	t := time.Date(y, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if y < 1000 || y > 9999 || int(t.Month()) != month || t.Day() != day {
		return time.Time{}
	}
	return t
}

// Months are named in English, German, French, Spanish, Italian and Portuguese.
var months = Vocabulary(map[int]string{
	1: "jan january januar janner janv janvier ene enero gen gennaio janeiro", 2: "feb february februar fev fevr fevrier febrero febbraio fevereiro",
	3: "mar march marz mrz mars marzo marco", 4: "apr april avr avril abr abril aprile", 5: "may mai mayo mag maggio maio",
	6: "jun june juni juin junio giu giugno junho", 7: "jul july juli juil juillet julio lug luglio julho", 8: "aug august aout ago agosto",
	9: "sep sept september septembre septiembre set settembre setembro", 10: "oct october okt oktober octobre octubre ott ottobre out outubro",
	11: "nov november novembre noviembre novembro", 12: "dec december dez dezember decembre dic diciembre dicembre dezembro", //nolint:misspell // French
})

var dateFillers = Vocabulary(map[int]string{
	1: "st nd rd th er of de del 年 月 日 mon monday tue tuesday wed wednesday thu thursday fri friday sat saturday sun sunday",
})
