package xlsx

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// style is what a number format says of a value's meaning.
type style struct {
	date     bool
	percent  bool
	digits   int // a whole number is padded with zeros to this length, as ids are
	currency string
}

func (b *Book) readStyles(part string) error {
	formats, inCells := map[int]style{}, false
	return b.walk(part, func(e event) error {
		id, _ := strconv.Atoi(e.attribute("numFmtId"))
		switch {
		case e.name == "cellXfs":
			inCells = e.start
		case e.opens("numFmt") && b.styles == nil:
			formats[id] = parseFormat(e.attribute("formatCode"))
		case e.opens("xf") && inCells:
			s, custom := formats[id]
			if !custom { // the built-in date formats of ECMA-376, the East Asian ones too
				s.date = id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 36 || id >= 50 && id <= 58
				s.percent = id == 9 || id == 10
			}
			b.styles = append(b.styles, s)
		}
		return nil
	})
}

var literal = regexp.MustCompile(`\[\$([^-\]]*)[^\]]*\]|"([^"]*)"|\\?(\p{Sc})|\[[^\]]*\]|[\\_*].`)

func parseFormat(code string) (s style) {
	code, _, _ = strings.Cut(code, ";")
	for _, parts := range literal.FindAllStringSubmatch(code, -1) {
		if currency, known := spelling.Currency(strings.TrimSpace(parts[1] + parts[2] + parts[3])); known {
			s.currency = currency
		}
	}
	s.date = strings.ContainsAny(literal.ReplaceAllString(code, ""), "dyDY")
	s.percent = strings.Contains(code, "%") && strings.Contains(literal.ReplaceAllString(code, ""), "%")
	if strings.Trim(code, "0") == "" {
		s.digits = min(len(code), 32)
	}
	return s
}

// number makes a cell of a numeric value.
func (b *Book) number(text string, s style) Cell {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return Cell{Text: text}
	}
	if s.date && x >= 1 && x < 3e6 {
		if b.date1904 {
			x += 1462
		}
		return Cell{Text: strings.TrimSuffix(spelling.SerialDate(x).Format(time.DateTime), " 00:00:00")}
	}
	if s.percent { // as the sheet shows it, so that it cannot pass for a price
		return Cell{Text: strconv.FormatFloat(x*100, 'g', 15, 64) + "%"}
	}
	if strings.Trim(text, "0123456789") != "" { // a long id keeps all its digits
		text = strconv.FormatFloat(x, 'f', -1, 64)
	}
	if len(text) < s.digits && x >= 0 && !strings.Contains(text, ".") {
		text = strings.Repeat("0", s.digits-len(text)) + text
	}
	if s.currency != "" {
		text += " " + s.currency
	}
	return Cell{Text: text, Number: true}
}
