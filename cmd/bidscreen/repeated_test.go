package main

import (
	"strings"
	"testing"
)

func TestASecondSubjectIsRefusedWhereACommandTakesOne(t *testing.T) {
	file := write(t, "bids.csv", "tender_id,amount\nt,1\nt,2\n")
	for _, args := range [][]string{
		{"screen", file, "--market", "a", "--market", "b"},
		{"withdraw", "--market", "a", "--market", "b"},
		{"firms", file, "--plot", "a", "--plot", "b", "--out", file + ".png"},
	} {
		if _, stderr, status := call(t, args...); status == 0 || !strings.Contains(stderr, "more than once") {
			t.Errorf("%q ended with %d and said %q", args, status, stderr)
		}
	}
}
