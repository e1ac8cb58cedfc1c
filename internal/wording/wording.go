// Package wording spells numbers, counts and money for people, and makes users' text safe to print.
package wording

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable replaces the characters that would move a terminal's cursor or reorder its text.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, s)
}

// PrintableLines is Printable for text whose line breaks are meant.
func PrintableLines(s string) string {
	lines := strings.Split(s, "\n")
	for i := range lines {
		lines[i] = Printable(lines[i])
	}
	return strings.Join(lines, "\n")
}

// Fixed spells a number with so many decimals. One that is undefined is empty.
func Fixed(x float64, decimals int) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// Count spells a whole number with its thousands set apart.
func Count(n int) string { return grouped(strconv.Itoa(n)) }

// Plural spells a count and its noun, as in "1 tender" and "1,200 tenders".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// exactDigits are those that a sum of prices keeps free of rounding errors.
const exactDigits = 13

// Amount spells one price with every decimal that it has, two at least if it has any, and its currency if known. So two
// bids never look alike. One that is undefined is empty.
func Amount(amount float64, currency string) string {
	size := math.Abs(amount)
	if !(size >= 1e-9 && size < 1e18) {
		return Money(amount, currency)
	}
	decimals := max(exactDigits-1-int(math.Floor(math.Log10(size))), 2)
	whole, fraction, _ := strings.Cut(Fixed(amount, decimals), ".")
	figure := grouped(whole)
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		figure += "." + (fraction + "0")[:max(len(fraction), 2)]
	}
	return strings.TrimSpace(figure + " " + currency)
}

// Money spells a sum, whole from 1,000 up, and its currency if known. One that is undefined is empty.
func Money(amount float64, currency string) string {
	if math.IsNaN(amount) {
		return ""
	}
	figure := strconv.FormatFloat(amount, 'g', 5, 64)
	if amount >= 1000 && amount < 1e18 {
		figure = grouped(Fixed(amount, 0))
	}
	return strings.TrimSpace(figure + " " + currency)
}

func grouped(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Percent spells a share with so many decimals, as in "12.5%". One that is undefined is empty.
func Percent(share float64, decimals int) string {
	if math.IsNaN(share) {
		return ""
	}
	return Fixed(100*share, decimals) + "%"
}

// ShortPercent spells a share as Short does, as in "0.35%" and "12%".
func ShortPercent(share float64) string { return Short(100*share) + "%" }

// Short spells a number with two significant digits, and all that stand before the point.
func Short(x float64) string {
	if x == 0 {
		return "0"
	}
	decimals := max(1-int(math.Floor(math.Log10(math.Abs(x)))), 0)
	text := Fixed(x, decimals)
	if decimals > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// FigurePercent spells a share as Figure does, as in "0.351%" and "12.5%".
func FigurePercent(share float64) string {
	if math.IsNaN(share) {
		return "–"
	}
	return Figure(100*share) + "%"
}

// Figure spells a number with up to three digits. One that is undefined is a dash.
func Figure(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return "–"
	case size < 1e-9:
		return "0"
	case size >= 999.5 && size < 1e12:
		return Count(int(math.Round(x)))
	}
	return strings.Replace(strconv.FormatFloat(x, 'g', 3, 64), "-", "−", 1)
}

// Rough is Figure for a number of which only two digits are known.
func Rough(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64) // it reads all that it writes
	return Figure(rounded)
}

// RoughPercent spells a share as Rough does, as in "0.35%" and "120%".
func RoughPercent(share float64) string {
	if math.IsNaN(share) {
		return "–"
	}
	return Rough(100*share) + "%"
}

// List joins at most so many names, and counts the rest.
func List(names []string, most int) string {
	if more := len(names) - most; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], "; "), more)
	}
	return strings.Join(names, "; ")
}

// Shorten cuts a text to so many characters.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return strings.TrimSpace(string(runes[:most-1])) + "…"
	}
	return text
}

// AppendExact appends a finite x at full precision, for programs to read. Unlike jsontext.AppendFloat it gives an
// exponent at least two digits, as in 1e-07, which is how results have always been written.
func AppendExact(buf []byte, x float64) []byte {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(buf, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(buf, x, 'f', -1, 64)
}

// Firm keeps a firm that is known only by a number from being read as a figure.
func Firm(name string) string {
	if name == "" || strings.ContainsFunc(name, unicode.IsLetter) {
		return name
	}
	return "Firm " + name
}
