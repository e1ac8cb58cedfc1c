package tender_test

import (
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestEachIDComesBackOutOfItsKey(t *testing.T) {
	ids := []string{"roads", "", `a|b`, `c\`, `\|`, "|", "Łódź"}
	for _, first := range ids {
		for _, second := range ids {
			key := []byte(tender.Join(first, second, "last"))
			for place, want := range []string{first, second, "last", ""} {
				if got := string(tender.IDInKey(key, place)); got != want {
					t.Errorf("id %d of %s is %q, not %q", place, key, got, want)
				}
			}
		}
	}
}
