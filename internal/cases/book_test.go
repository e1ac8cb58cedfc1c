package cases_test

import (
	"fmt"
	"testing"

	"github.com/bidscreen/bidscreen/internal/cases"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func summary(c *cases.Case) string {
	return fmt.Sprint(c.Title, " ", c.Owner, " ", c.Status, " ", c.Firms, " ", len(c.Notes()), " of ", len(c.Steps))
}

func TestTwoBooksThatWriteUnawareOfEachOtherComeToOneCase(t *testing.T) {
	bus := kafkatest.Bus(t)
	one, other := cases.NewBook(bus), cases.NewBook(bus)
	record := func(book *cases.Book, step tender.CaseChange) {
		step.CaseID = "c"
		testenv.Must(t, book.Record(t.Context(), step))
	}
	record(one, tender.CaseChange{Step: tender.CaseOpened, By: "first", Title: "Paving", Firms: []string{"A", "B"}})
	opened := one.Case("c")
	record(other, tender.CaseChange{Step: tender.CaseChanged, Status: tender.CaseReferred, Firms: []string{"B", "C"}, Note: "a tip"})
	record(one, tender.CaseChange{Step: tender.CaseChanged, Title: "Asphalt", Note: "a call"})
	record(other, tender.CaseChange{Step: tender.CaseNarrowed, Firms: []string{"A"}})
	record(other, tender.CaseChange{Step: tender.CaseSeen, By: "second", Seen: cases.SetOf([]cases.Mark{9, 7, 9}).Bytes()})
	kafkatest.Send(t, bus, wire.Cases, opened.Steps[0], tender.CaseChange{ID: "stray", CaseID: "never opened", Step: tender.CaseChanged})

	for _, book := range []*cases.Book{one, other, cases.NewBook(bus)} {
		testenv.Must(t, book.Sync(t.Context()))
		c := book.Case("c")
		if got := fmt.Sprint(summary(c), c.SeenBy("second"), c.SeenBy("first"), len(book.All())); got != "Asphalt first referred [B C] 2 of 4[7 9] [] 1" {
			t.Errorf("got %s", got)
		}
	}
	if got := summary(opened); got != "Paving first open [A B] 0 of 1" {
		t.Errorf("the case that a reader held became %s", got)
	}

	_, err := bus.WithdrawMarket(t.Context(), tender.DefaultMarket, "operator")
	testenv.Must(t, err)
	testenv.Must(t, one.Sync(t.Context()))
	if left := one.All(); len(left) > 0 {
		t.Errorf("the withdrawn market still has the case %s", summary(left[0]))
	}
}
