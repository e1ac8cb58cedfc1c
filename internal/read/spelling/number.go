package spelling

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// The decimal marks. Where neither is known, the mark is empty.
const (
	Point = "point"
	Comma = "comma"
)

// Form says what a number's text shows of the decimal mark.
type Form uint8

// The forms of a number.
const (
	Empty       Form = iota
	Unreadable       // not a number
	Certain          // 1234 or 1'234: the same with either mark
	WithPoint        // 12.5 or 1,234,567
	WithComma        // 12,5 or 1.234.567
	EitherPoint      // 1.234
	EitherComma      // 1,234
	// Forms counts the forms.
	Forms
)

// Number is a cell read as a number.
type Number struct {
	// Value takes the mark of an EitherPoint or an EitherComma to part the thousands. Use In.
	Value float64
	Form  Form
	// Currency is that of a sign or a code beside the number, as Currency gives it.
	Currency string
}

// In is the value in a column with the given decimal mark. It is NaN, and not ok, where there is none.
func (n Number) In(mark string) (x float64, ok bool) {
	switch {
	case n.Form == Empty:
		return math.NaN(), true
	case n.Form == Certain, n.Form == WithPoint && mark != Comma, n.Form == WithComma && mark != Point,
		n.Form == EitherPoint && mark == Comma, n.Form == EitherComma && mark == Point:
		return n.Value, true
	case n.Form >= EitherPoint && mark != "":
		return n.Value / 1000, true // of a whole number, so rounded just as the decimal text would be
	}
	return math.NaN(), false
}

// ParseExact reads a number that its format has typed as one, so that a point is always the decimal mark.
func ParseExact(text string) Number {
	if len(text) >= len(powersOfTen) { // as the 17 digits of a computed value are
		if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) {
			return Number{Value: x, Form: Certain}
		}
	}
	n := ParseNumber(text)
	if x, ok := n.In(Point); ok && n.Form != Empty {
		n.Value, n.Form = x, Certain
	}
	return n
}

// ParseNumber reads a trimmed text, with any grouping of digits, sign of negation and currency.
func ParseNumber(text string) Number {
	if text == "" {
		return Number{}
	}
	if n, ok := parsePlain(text); ok {
		return n
	}
	if whole, decimals, _ := strings.Cut(text, "."); len(text) >= len(powersOfTen) && len(decimals) > 0 && allDigits(whole) && allDigits(decimals) {
		x, _ := strconv.ParseFloat(text, 64) // out of range, it is rightly infinite
		return Number{Value: x, Form: WithPoint}
	}
	switch strings.ToLower(strings.TrimLeft(text, "+-")) {
	case "nan":
		return Number{}
	case "inf", "infinity", "∞":
		if text[0] == '-' {
			return Number{Value: math.Inf(-1), Form: Certain}
		}
		return Number{Value: math.Inf(1), Form: Certain}
	}
	digits, currency, negative, ok := splitNumber(width.Fold.String(text))
	if !ok {
		return Number{Form: Unreadable}
	}
	n := parseDigits(digits)
	n.Currency = currency
	if negative {
		n.Value = -n.Value
	}
	return n
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parsePlain reads digits with at most one mark, which is nearly every cell. With 15 digits or fewer both
// sides of the division are exact, so the result is correctly rounded.
func parsePlain(text string) (n Number, ok bool) {
	if len(text) >= len(powersOfTen) {
		return n, false
	}
	whole, at := int64(0), -1
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' <= 9:
			whole = whole*10 + int64(c-'0')
		case (c == '.' || c == ',') && at < 0 && i > 0 && i < len(text)-1:
			at = i
		default:
			return n, false
		}
	}
	n = (Number{Value: float64(whole), Form: Certain})
	if at < 0 {
		return n, true
	}
	n.Form = WithPoint
	if text[at] == ',' {
		n.Form = WithComma
	}
	if decimals := len(text) - at - 1; decimals == 3 && at <= 3 && text[0] != '0' {
		n.Form += EitherPoint - WithPoint
	} else {
		n.Value /= powersOfTen[decimals]
	}
	return n, true
}

var (
	minuses = strings.NewReplacer("−", "-", "–", "-", "—", "-")
	noCents = strings.NewReplacer(".--", "", ",--", "", ".-", "", ",-", "")
)

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}

// splitNumber parts the digits from what stands before and after them.
func splitNumber(text string) (digits, currency string, negative, ok bool) {
	from, to := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)+1
	if from < 0 {
		return "", "", false, false
	}
	before, digits, after := minuses.Replace(text[:from]), text[from:to], noCents.Replace(minuses.Replace(text[to:]))
	if n := len(before) - 1; n >= 0 && (before[n] == '.' || before[n] == ',') && (n == 0 || !unicode.IsLetter(rune(before[n-1]))) {
		before, digits = before[:n], "0"+before[n:]+digits // .5, but not Fr.5
	}
	if after == "." {
		after = ""
	}
	around := before + " " + after
	for _, sign := range []string{"-", "+"} {
		if strings.Count(around, sign) == 1 {
			around, negative = strings.Replace(around, sign, "", 1), sign == "-"
			break
		}
	}
	if strings.Count(before, "(") == 1 && strings.Count(after, ")") == 1 {
		around, negative = strings.Replace(strings.Replace(around, "(", "", 1), ")", "", 1), true
	}
	for word := range strings.FieldsSeq(around) {
		code, known := Currency(word)
		currency, ok = SameCurrency(currency, code)
		if !known || !ok {
			return "", "", false, false
		}
	}
	return digits, currency, negative, true
}

// grouping matches digits, in groups of three (or of two, as in India) if parted, then decimals and an exponent.
func grouping(thousands, decimal string) *regexp.Regexp {
	return regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:` + thousands + `\d{3})+|[1-9]\d{0,2}(?:[\pZ'’‘ʼ´]\d{3})+|[1-9]\d?(?:` +
		thousands + `\d\d)+` + thousands + `\d{3})(?:` + decimal + `(\d+))?([eE][-+]?\d+)?$`)
}

var pointGrouping, commaGrouping = grouping(`,`, `\.`), grouping(`\.`, `,`)

func parseDigits(digits string) Number {
	if n, ok := parsePlain(digits); ok {
		return n
	}
	withPoint, withComma := pointGrouping.FindStringSubmatch(digits), commaGrouping.FindStringSubmatch(digits)
	parts, form := withPoint, WithPoint
	switch {
	case withPoint == nil && withComma == nil:
		return Number{Form: Unreadable}
	case withPoint == nil, withComma != nil && withComma[2] != "":
		parts, form = withComma, WithComma
	case withComma != nil && withPoint[2] == "":
		form = Certain
	}
	whole := strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, parts[1])
	x, err := strconv.ParseFloat(whole+"."+parts[2]+parts[3], 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return Number{Form: Unreadable}
	}
	return Number{Value: x, Form: form}
}

// Tally counts the forms of a column's numbers.
type Tally [Forms]int

// Mark is the decimal mark that the numbers show: one that more than two in three of those with a mark have.
func (t *Tally) Mark() string {
	switch {
	case Outweighs(t[WithPoint], t[WithComma]):
		return Point
	case Outweighs(t[WithComma], t[WithPoint]):
		return Comma
	}
	return ""
}

// Outweighs reports whether the cells spelled one way settle a column against those spelled the other way,
// which are then slips.
func Outweighs(cells, others int) bool { return cells > 2*others }
