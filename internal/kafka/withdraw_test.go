package kafka_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func publishText(t *testing.T, bus *kafka.Bus, kind read.Kind, text string) kafka.Receipt {
	t.Helper()
	batch, err := read.ReadBatch(kind, []read.Source{{Name: "file", Reader: strings.NewReader(text)}}, read.Options{Market: "roads", Labels: true})
	testenv.Must(t, err)
	receipt, err := bus.Publish(t.Context(), batch, nil)
	testenv.Must(t, err)
	return receipt
}

func withdraw(t *testing.T, bus *kafka.Bus, id string) string {
	t.Helper()
	undone, err := bus.WithdrawPublication(t.Context(), id, "")
	testenv.Must(t, err)
	return strings.Join(undone.Sentences(), " ")
}

func storedRecords(t *testing.T, bus *kafka.Bus) (count int64) {
	t.Helper()
	for _, topic := range []wire.AnyTopic{
		wire.Openings, wire.Notices, wire.Awards, wire.Companies, wire.Verdicts, wire.Links, wire.Publications, wire.MarketNames,
	} {
		ends, err := bus.Ends(t.Context(), topic.Layout())
		testenv.Must(t, err)
		for _, end := range ends {
			count += end
		}
	}
	return count
}

func TestAFileOfAnyKindIsStoredOnceAndCanBeWithdrawn(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	for kind, text := range map[read.Kind]string{
		read.KindBids:      "tender_id,amount,label\n1,100,collusive\n1,104,collusive\n",
		read.KindNotices:   "tender_id,title\n1,Road\n1,Roads\n",
		read.KindAwards:    "tender_id,winner_id\n1,A\n",
		read.KindCompanies: "company_id,name\nA,Acme\n",
		read.KindVerdicts:  "bidder_id,label\nA,collusive\n",
		read.KindLinks:     "bidder_id,other_id,relation\nA,B,owner\n",
	} {
		first := publishText(t, bus, kind, text)
		before := storedRecords(t, bus)
		again := publishText(t, bus, kind, text)
		if after := storedRecords(t, bus); after != before || again.Publication != first.Publication || again.Tallies[0].Unchanged != 1 {
			t.Errorf("%s: %d records became %d; first %+v, then %+v", kind, before, after, first, again)
		}
		testenv.Contains(t, withdraw(t, bus, first.Publication), "1 withdrawn")
		before = storedRecords(t, bus)
		if withdraw(t, bus, first.Publication); storedRecords(t, bus) != before {
			t.Errorf("%s: a second withdrawal stored something", kind)
		}
	}
	var findings tender.Findings
	testenv.Must(t, bus.Replay(t.Context(), wire.Verdicts, func(e *kafka.Event[tender.Verdict]) error {
		findings.Add(e.Value, e.Record.Time)
		return nil
	}))
	var links tender.Links
	for _, link := range kafkatest.All(t, bus, wire.Links) {
		links.Add(link)
	}
	if verdicts := slices.Collect(findings.All()); len(verdicts) > 0 || len(links.Latest("roads")) > 0 {
		t.Errorf("there remain %+v and %+v", verdicts, links.Latest("roads"))
	}
	testenv.Must(t, bus.MarketNames().Claim(t.Context(), "Roads")) // nothing is left of roads
	if _, err := bus.WithdrawMarket(t.Context(), "schools", ""); !errors.As(err, new(*kafka.NothingToWithdrawError)) {
		t.Errorf("withdrawing an unknown market: %v", err)
	}
}

func TestPublishingSaysWhatChanged(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	const header = "tender_id,revision,amount\n"
	publishText(t, bus, read.KindBids, header+"same,,1\nrevised,,1\nrestored,,1\nold,5,1\n")
	publishText(t, bus, read.KindBids, header+"restored,,2\n")
	receipt := publishText(t, bus, read.KindBids, header+"same,,1\nrevised,,2\nrestored,,1\nold,4,2\nnew,,1\n")
	want := "5 tenders: 1 new, 1 unchanged, 1 revised, 1 restored, 1 older than the revision that holds."
	if got := receipt.Sentences(); !slices.Equal(got, []string{want}) || receipt.Sent[wire.Openings.Name] != 4 {
		t.Errorf("it says %q, and sent %v", got, receipt.Sent)
	}
}

func TestAWithdrawalThatWasCutShortIsFinishedByARepeat(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	publishText(t, bus, read.KindBids, "tender_id,revision,amount\n1,1,100\n")
	id := publishText(t, bus, read.KindBids, "tender_id,revision,amount\n1,2,200\n2,1,200\n3,1,200\n").Publication
	// It had got as far as its record and one tender.
	kafkatest.Send(t, bus, wire.Publications, wire.Publication{ID: id, Step: wire.Withdrawn, At: tender.NewDate(2026, 1, 1).Time()})
	out := bus.NewOutbox("test")
	out.Stamp = kafka.Stamp{Generation: 1, Void: true}
	testenv.Must(t, out.Put(t.Context(), wire.Openings, &tender.Opening{Market: "roads", TenderID: "3", Withdrawn: true}))
	testenv.Must(t, out.Flush(t.Context()))

	testenv.Contains(t, withdraw(t, bus, id), "2 tenders: 1 withdrawn, 1 back at an earlier revision.")
	var surviving []string
	ends, err := bus.Ends(t.Context(), wire.Openings.Spec)
	testenv.Must(t, err)
	_, err = bus.Surviving(t.Context(), wire.Openings, ends, func(e *kafka.Event[tender.Opening]) error {
		surviving = append(surviving, fmt.Sprint(e.Value.TenderID, " ", e.Value.Bids[0].Amount))
		return nil
	})
	if err != nil || !slices.Equal(surviving, []string{"1 100"}) {
		t.Errorf("there survive %q: %v", surviving, err)
	}
}

func TestALaterFileReplacesATendersWinners(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	wantWinners := func(want string) {
		t.Helper()
		standing := map[string]bool{}
		for _, a := range kafkatest.All(t, bus, wire.Awards) {
			standing[a.TenderID+a.WinnerID] = !a.Cancelled()
		}
		maps.DeleteFunc(standing, func(_ string, stands bool) bool { return !stands })
		if got := strings.Join(slices.Sorted(maps.Keys(standing)), " "); got != want {
			t.Errorf("the awards are %s, want %s", got, want)
		}
	}
	const header = "tender_id,winner_id,award_status\n"
	files := []string{header + "1,A,\n2,A,\n2,B,\n3,A,\n3,B,\n", header + "1,B,\n3,A,cancelled\n", header + "1,C,\n"}
	var ids []string
	var sources []read.Source
	for _, file := range files {
		ids = append(ids, publishText(t, bus, read.KindAwards, file).Publication)
		sources = append(sources, read.Source{Name: "file", Reader: strings.NewReader(file)})
	}
	wantWinners("1C 2A 2B 3B")
	awards, err := read.ReadAwards(sources, read.Options{})
	var inFiles []string
	for _, a := range awards {
		inFiles = append(inFiles, a.TenderID+a.WinnerID)
	}
	if got := strings.Join(inFiles, " "); err != nil || got != "2A 2B 3B 1C" {
		t.Errorf("the files give %s: %v", got, err)
	}
	withdraw(t, bus, ids[1])
	wantWinners("1C 2A 2B 3A 3B")
	withdraw(t, bus, ids[2])
	wantWinners("1A 2A 2B 3A 3B")
}

func TestPublishingOCDSWithdrawsAnErasedAddress(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	const first = `{"ocid":"p","id":"1","date":"2024-01-01","tag":["tender"],"tender":{"title":"Road"},"parties":[{"id":"a","name":"Acme",` +
		`"roles":["tenderer"],"address":{"streetAddress":"1 Mill Lane"},"contactPoint":{"email":"bids@acme.co.uk"}}]}` + "\n"
	const second = `{"ocid":"p","id":"2","date":"2024-02-01","tag":["tenderUpdate"],"parties":[{"id":"a","name":"Acme","address":{"streetAddress":null}}]}`
	for _, step := range []struct {
		file  string
		facts int
	}{{first, 2}, {first + second, 1}, {first + second, 1}} {
		publishText(t, bus, read.KindBids, step.file)
		var links tender.Links
		for _, link := range kafkatest.All(t, bus, wire.Links) {
			links.Add(link)
		}
		if got := links.In("roads"); len(got) != step.facts || !slices.ContainsFunc(got, func(l tender.Link) bool { return l.Relation == tender.SharedContact }) {
			t.Fatalf("the facts are %+v, want %d", got, step.facts)
		}
	}
	if stored := kafkatest.All(t, bus, wire.Links); len(stored) != 3 {
		t.Errorf("%d links are stored", len(stored))
	}
}
