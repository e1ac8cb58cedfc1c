package table

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestEachRowKeepsItsTextAmongManyDistinctOnes(t *testing.T) {
	random, c := rand.New(rand.NewPCG(3, 4)), newColumn("bidder_id", Field{Kind: Firm}, &Options{})
	runs := c.newRuns()
	texts := make([]string, 40_000)
	for row := range texts {
		if row > 0 && random.IntN(3) == 0 {
			texts[row] = texts[row-1]
		} else if random.IntN(10) > 0 {
			texts[row] = strconv.Itoa(random.IntN(16_000))
		}
		if value := (cell{text: texts[row]}); !runs.continues(value) {
			testenv.Must(t, runs.begin(value, row))
		}
	}
	c.take(&runs, len(texts))
	codes := map[string]uint32{"": 0}
	for row, text := range texts {
		if _, seen := codes[text]; !seen {
			codes[text] = uint32(len(codes))
		}
		if c.Text(row) != text || c.Code(row) != codes[text] {
			t.Fatalf("row %d has %q as code %d, and should have %q as %d", row, c.Text(row), c.Code(row), text, codes[text])
		}
	}
}
