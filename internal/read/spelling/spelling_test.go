package spelling_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

func Example() {
	for _, text := range []string{"CHF 1'250.50", "1.250,50 €", "1.250"} {
		n := spelling.ParseNumber(text)
		withPoint, _ := n.In(spelling.Point)
		withComma, _ := n.In(spelling.Comma)
		fmt.Printf("%v %v %q\n", withPoint, withComma, n.Currency)
	}
	// Output:
	// 1250.5 NaN "CHF"
	// NaN 1250.5 "EUR"
	// 1.25 1250 ""
}

func TestNumbersHaveAValueForEachDecimalMark(t *testing.T) {
	for expected, texts := range map[string][]string{
		"1234 1234":        {"1234", "1'234", "1 234", "1\u202f234", "+1234", "1'234.–", "1234,-", "1234.", "１２３４"},
		"1234.5 NaN":       {"1234.5", "1,234.50", "1’234.5", "1234.500", "1.2345E+3"},
		"NaN 1234.5":       {"1234,5", "1.234,50", "1 234,500", "1,2345e3"},
		"1.234 1234":       {"1.234"},
		"1234 1.234":       {"1,234"},
		"0.129 NaN":        {"0.129", ".129"},
		"1.234567e+06 NaN": {"1,234,567", "12,34,567"},
		"-5 -5":            {"-5", "−5", "(5)", "5-", "- 5"},
		"-5 -5 $":          {"-$5", "$-5", "($5)"},
		"5 5 CHF":          {"CHF 5", "5chf", "SFr.5", "Fr. 5 CHF"},
		"+Inf +Inf":        {"inf", "Infinity", "1e999"},
		"NaN NaN":          {"1.2.3", "12,34.5", "1 23", "5k", "5 million", "10²", "5%", "0x10", "1_000", "--5", "5-6", "€5 USD", "~5", "2021-03-04", "€"},
	} {
		for _, text := range texts {
			n := spelling.ParseNumber(text)
			withPoint, _ := n.In(spelling.Point)
			withComma, _ := n.In(spelling.Comma)
			if got := strings.TrimSpace(fmt.Sprint(withPoint, withComma, " ", n.Currency)); got != expected {
				t.Errorf("%q: got %s, want %s", text, got, expected)
			}
		}
	}
}

func TestNumbersAreRoundedAsStrconvRoundsThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		text := strconv.FormatFloat(rng.Float64()*math.Pow10(rng.IntN(14)), 'f', rng.IntN(9), 64)
		expected, _ := strconv.ParseFloat(text, 64)
		withPoint, _ := spelling.ParseNumber(text).In(spelling.Point)
		withComma, _ := spelling.ParseNumber(strings.ReplaceAll(text, ".", ",")).In(spelling.Comma)
		if withPoint != expected || withComma != expected {
			t.Fatalf("%s: got %v and %v", text, withPoint, withComma)
		}
	}
}

func TestDatesOfOneMeaning(t *testing.T) {
	for expected, texts := range map[string][]string{
		"2021-03-25T00:00:00Z": {"2021-03-25", "2021/3/25", "20210325", "25.03.2021", "3/25/2021", "25-Mar-21", "Thursday, March 25th, 2021",
			"25. März 2021", "25 de marzo de 2021", "2021年3月25日", "44280", "1616630400", "1616630400000", "3/25/2021 12:00 AM"},
		"2021-03-25T23:30:00-05:30": {"2021-03-25T23:30:00-05:30", "2021-03-25 23:30 -0530", "25/03/2021 11:30:00 pm GMT-05:30"},
		"2021-01-01T00:00:00Z":      {"2021", "2021-01", "Jan 2021", "01/01/2021"},
		"none":                      {"03/04/2021", "30.02.2021", "2021-13-01", "12", "1234", "soon", "before 25.03.2021", "25.03.2021 25:00", "1.2.3.4"},
	} {
		for _, text := range texts {
			got := "none"
			if moment, ok := spelling.ParseDate(text).Certain(); ok {
				got = moment.Format(time.RFC3339)
			}
			if got != expected {
				t.Errorf("%q: got %s, want %s", text, got, expected)
			}
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1.234", "(€ 1'234,50)", "1e5", "-0.5", "12345678901234567.5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := spelling.ParseNumber(text).In(spelling.Point)
		if expected, err := strconv.ParseFloat(text, 64); err == nil && ok && got != expected && !math.IsNaN(expected) {
			t.Errorf("%q: got %v, but strconv has %v", text, got, expected)
		}
	})
}

func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2021-03-25T10:00:00+01:00", "3/4/21 1:05 pm", "25 Mar 2021", "44280.5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, reading := range spelling.ParseDate(text) {
			if !reading.IsZero() && (reading.Year() < 1000 || reading.Year() > 9999) {
				t.Errorf("%q: got the year %d", text, reading.Year())
			}
		}
	})
}
