package wording_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/bidscreen/bidscreen/internal/wording"
)

func ExamplePercent() {
	fmt.Printf("%q %q %q\n", wording.Percent(0.125, 1), wording.Percent(1, 0), wording.Percent(math.NaN(), 1))
	// Output: "12.5%" "100%" ""
}

func ExampleShortPercent() {
	fmt.Println(wording.ShortPercent(0), wording.ShortPercent(0.00351), wording.ShortPercent(0.05), wording.ShortPercent(-0.123), wording.ShortPercent(2.5))
	// Output: 0% 0.35% 5% -12% 250%
}

func TestAnExactNumberHasAnExponentOnlyWhereItIsTinyOrHuge(t *testing.T) {
	for x, want := range map[float64]string{0: "0", 0.000001: "0.000001", -2.5e-7: "-2.5e-07", 1e20: "100000000000000000000", 1e21: "1e+21"} {
		if got := string(wording.AppendExact(nil, x)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnAmountHasAllItsDigitsAndNoOthers(t *testing.T) {
	tenth := 0.1
	for amount, want := range map[float64]string{
		1000.10: "1,000.10", 1000.45: "1,000.45", 1000: "1,000", 999.999: "999.999", 0.1164: "0.1164", 0.00001: "0.00001", -1234.5: "-1,234.50",
		tenth + 0.2: "0.30", 790975.4026: "790,975.4026", 1234567890123.45: "1,234,567,890,123.45", 0: "0", math.NaN(): "",
	} {
		if got := wording.Amount(amount, ""); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func ExampleRough() {
	fmt.Println(wording.Rough(213), wording.Rough(-0.4139), wording.Rough(math.NaN()), wording.RoughPercent(0.0879))
	// Output: 210 −0.41 – 8.8%
}
