package transfer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/transfer"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func storeWithCases(t *testing.T) *kafka.Bus {
	bus := newStore(t)
	publish(t, bus, read.KindBids, "roads", "tender_id,bidder_id,bidder_name,amount\nt,215,Alder Paving Ltd,100\nt,B-1,Birch Ltd,120\n")
	publish(t, bus, read.KindBids, "school milk", "tender_id,bidder_id,amount\nm,M-1,100\nm,M-2,120\n")
	kafkatest.Send(t, bus, wire.Cases,
		tender.CaseChange{ID: "1", CaseID: "r", Market: "roads", Step: tender.CaseOpened, Title: "Firm 215 and Birch", Firms: []string{"215", "B-1"}},
		tender.CaseChange{ID: "2", CaseID: "r", Market: "roads", Step: tender.CaseChanged, Note: "ALDER PAVING called, as in School-Milk"},
		tender.CaseChange{ID: "3", CaseID: "r", Market: "roads", Step: tender.CaseSeen, By: "reader", Seen: []byte{1, 2, 3, 4}},
		tender.CaseChange{ID: "4", CaseID: "m", Market: "school milk", Step: tender.CaseOpened, Title: "Dairies", Firms: []string{"M-1"}},
		tender.CaseChange{ID: "5", CaseID: "m", Market: "school milk", Step: tender.CaseChanged, Note: "a tip"},
	)
	return bus
}

func stepsOfCases(t *testing.T, bus *kafka.Bus) string {
	var steps []string
	for _, c := range kafkatest.All(t, bus, wire.Cases) {
		steps = append(steps, fmt.Sprint(c.Step, " ", c.Title, c.Note, c.Firms)+fmt.Sprintf(" %d", c.Seen))
	}
	return strings.Join(steps, "; ")
}

func TestCasesAreCarriedOverWithoutWhatIsErased(t *testing.T) {
	from := storeWithCases(t)
	const dairies = "opened Dairies[M-1] []; changed a tip[] []"
	for wanted, options := range map[string]transfer.Options{
		stepsOfCases(t, from): {},
		"opened Firm [erased] and Birch[B-1] []; changed [erased] called, as in School-Milk[] []; " + dairies:        {WithoutFirms: []string{"215"}},
		"opened Firm 215 and Birch[215 B-1] []; changed ALDER PAVING called, as in [erased][] []; seen [] [1 2 3 4]": {WithoutMarkets: []string{"school milk"}},
	} {
		path, _ := export(t, from, options)
		want(t, fmt.Sprint("the cases with ", options), stepsOfCases(t, imported(t, from, path)), wanted)
	}
}

func TestACaseGoesWithItsMarketAndOutlastsAPublication(t *testing.T) {
	from := storeWithCases(t)
	all := stepsOfCases(t, from)
	publications, err := from.Publications(t.Context())
	testenv.Must(t, err)
	_, err = from.WithdrawPublication(t.Context(), publications[0].ID, "operator")
	testenv.Must(t, err)
	want(t, "the cases", stepsOfCases(t, from), all)

	for range 2 {
		_, err = from.WithdrawMarket(t.Context(), "roads", "operator")
		testenv.Must(t, err)
		want(t, "the cases", stepsOfCases(t, from), all+"; withdrawn [] []")
	}
	want(t, "the cases of a copy", stepsOfCases(t, copyOf(t, from)), "opened Dairies[M-1] []; changed a tip[] []")
}
