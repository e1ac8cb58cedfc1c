package read_test

import (
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestAPlaceholderIsNoWinnersID(t *testing.T) {
	awards, err := read.ReadAwards(sources("tender_id,winner_id,winner_name\n"+
		"1,No Definido,Obras Norte\n2,No Definido,Vial Caribe\n3,No Definido,Puentes Andinos\n4,900123,Acme\n5,900123,Acme Holdings\n"), read.Options{})
	testenv.Must(t, err)
	var ids []string
	for _, a := range awards {
		ids = append(ids, a.WinnerID)
	}
	if got := strings.Join(ids, ","); got != "Obras Norte,Vial Caribe,Puentes Andinos,900123,900123" {
		t.Errorf("the winners are %s", got)
	}
}

func TestAMarketTypedInTwoWaysIsRefusedAcrossFiles(t *testing.T) {
	files := []read.Source{
		{Name: "a", Reader: strings.NewReader("tender_id,amount\n1,1\n")},
		{Name: "b", Reader: strings.NewReader("market,tender_id,amount\nRoads,2,1\n")},
	}
	if _, err := read.ReadBids(files, read.Options{Market: "roads"}); err == nil || !strings.Contains(err.Error(), "differ only in how they are typed") {
		t.Errorf("got %v", err)
	}
}
