package wording_test

import (
	"fmt"
	"math"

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
