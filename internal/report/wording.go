package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bidscreen/bidscreen/internal/market/chance"
	"github.com/bidscreen/bidscreen/internal/report/chart"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// wordingFuncs gives the templates' functions that spell things for people.
var wordingFuncs = template.FuncMap{
	"count": wording.Count, "plural": wording.Plural, "percent": wording.FigurePercent, "figure": wording.Figure, "shorten": wording.Shorten,
	"meter": chart.Meter, "ratio": chart.Ratio, "bidLine": bidLine, "positive": tender.Positive,
	"sentence": sentence, "chance": odds, "firm": wording.Firm, "period": period, "years": years, "version": Version,
	"score":   func(x float64) string { return cmp.Or(wording.Fixed(x, 3), "–") },
	"money":   func(amount float64, currency string) string { return cmp.Or(wording.Amount(amount, currency), "–") },
	"share":   func(part, whole int) float64 { return float64(part) / float64(whole) },
	"instant": func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
	"defined": func(x float64) bool { return !math.IsNaN(x) },
	"words":   func(word any) string { return strings.ReplaceAll(fmt.Sprint(word), "-", " ") },
	"signal":  strings.NewReplacer("co-", "co-", "-", " ").Replace,
	"list":    func(items ...any) []any { return items },
	"cut":     func(p *tender.Profile, list string) bool { return slices.Contains(p.Cut, list) },
	"linked":  hasLinks, "exact": exactFigure, "sum": wording.Money, "roughPercent": wording.RoughPercent, "scoreBeside": scoreBeside,
	"sheet": func() template.CSS { return template.CSS(Stylesheet) },
}

// scoreBeside spells a score with as many decimals as tell it from another.
func scoreBeside(score, other float64) string {
	const least, most = 3, 8
	decimals := least
	for decimals < most && score != other && wording.Fixed(score, decimals) == wording.Fixed(other, decimals) {
		decimals++
	}
	return wording.Fixed(score, decimals)
}

// sentence gives a reason its full stop. The style sheet gives it its capital.
func sentence(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(text); text == "" || unicode.Is(unicode.Sentence_Terminal, last) {
		return text
	}
	return text + "."
}

// odds spells how often luck alone would give as much.
func odds(p float64) string {
	switch {
	case math.IsNaN(p):
		return "–"
	case p > 0.5:
		return "likely"
	case p < 1e-6:
		return "under 1 in a million"
	}
	return "1 in " + wording.Count(int(chance.Digits(1/p, 1)))
}

func period(from, to tender.Date) string {
	switch {
	case from.Known() && to.Known():
		return from.String() + " to " + to.String()
	case from.Known():
		return "from " + from.String()
	case to.Known():
		return "until " + to.String()
	}
	return ""
}

// years is a period in short.
func years(from, to tender.Date) string {
	if !from.Known() || !to.Known() {
		return period(from, to)
	}
	return strings.Join(slices.Compact([]string{from.Time().Format("2006"), to.Time().Format("2006")}), "–")
}
