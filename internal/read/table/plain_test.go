package table

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPlainLinesAreSplitAsEncodingCSVSplitsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{",", ",", ",", ",", "\t", "\t", "a", "tender 1", "12.50", "é", `"a,b"`, `""`, `"`, " ", "\u00a0", "'=1"}
	for _, separator := range ",\t" {
		plain, line, taken := plainLines{separator: byte(separator)}, []string{}, 0
		for range 20_000 {
			line = line[:random.IntN(len(line)+1)] // so it often begins as the last did
			for range random.IntN(5) {
				line = append(line, pieces[random.IntN(len(pieces))])
			}
			text := strings.Join(line, "")
			if !plain.split(text) {
				continue
			}
			want, err := newCSV(strings.NewReader(text+"\n"), separator, false).Read()
			taken++
			if err != nil || !slices.EqualFunc(plain.cells, want, func(c cell, w string) bool { return c.text == unguard(w) }) {
				t.Fatalf("%q is split into %+v, but by encoding/csv into %q (%v)", text, plain.cells, want, err)
			}
		}
		if taken < 4000 {
			t.Errorf("only %d lines parted by %q were plain", taken, separator)
		}
	}
}
