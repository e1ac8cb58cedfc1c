package tender

import (
	"fmt"
	"time"
)

// Date is a calendar day with no zone, counted so that 1 January of the year 1 is day 1. The zero Date is
// unknown. Dates compare and subtract as numbers.
type Date int32

const (
	unixEpochDay  = 719163
	secondsPerDay = 24 * 60 * 60
)

// NewDate returns the Date of a calendar day.
func NewDate(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()/secondsPerDay + unixEpochDay)
}

// Known reports whether d names a day.
func (d Date) Known() bool { return d != 0 }

// The days on which a tender can have been opened.
var firstLikelyDay, lastLikelyDay = NewDate(1900, time.January, 1), NewDate(2100, time.December, 31)

// Unlikely says why d cannot be the day of a tender, as in the year 2566 of the Buddhist calendar. It is empty where it can.
func (d Date) Unlikely() (cause string) {
	if !d.Known() || d >= firstLikelyDay && d <= lastLikelyDay {
		return ""
	}
	return fmt.Sprintf("%v is not a date from 1900 to 2100; is its year of another calendar?", d)
}

// Time is the start of the day in UTC.
func (d Date) Time() time.Time { return time.Unix((int64(d)-unixEpochDay)*secondsPerDay, 0).UTC() }

// String is YYYY-MM-DD, or empty for an unknown date.
func (d Date) String() string {
	var room [len(time.DateOnly)]byte
	text, _ := d.AppendText(room[:0])
	return string(text)
}

// AppendText appends the date as String writes it. It never fails.
func (d Date) AppendText(text []byte) ([]byte, error) {
	if !d.Known() {
		return text, nil
	}
	year, month, day := d.Time().Date()
	if year < 0 || year > 9999 {
		return d.Time().AppendFormat(text, time.DateOnly), nil
	}
	text = append(text, "0000-00-00"...) // time's own formatting would read its layout anew for each date
	putDigits(text[:len(text)-len("-00-00")], int64(year))
	putDigits(text[:len(text)-len("-00")], int64(month))
	putDigits(text, int64(day))
	return text, nil
}

// MarshalText writes the date as String does.
func (d Date) MarshalText() ([]byte, error) { return d.AppendText(nil) }

// UnmarshalText reads YYYY-MM-DD. A time of day may follow, and is dropped: the day is the one written.
func (d *Date) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*d = 0
		return nil
	}
	day := text
	if n := len(time.DateOnly); len(day) > n && (day[n] == 'T' || day[n] == ' ') {
		day = day[:n]
	}
	t, err := time.Parse(time.DateOnly, string(day))
	if err != nil || t.Year() < 1 {
		return fmt.Errorf("%q is not a date written YYYY-MM-DD", text)
	}
	*d = NewDate(t.Date())
	return nil
}
