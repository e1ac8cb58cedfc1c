package e2e

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// disorder returns some drafts, in which three more firms win by turns, and then the events that replace them: each of
// a market's tenders twice and each draft again, in random order.
func disorder(market *simulate.Market) (drafts, events []tender.Opening) {
	for t := range market.Tenders() {
		o := t.Opening
		o.Revision = new(int64(2))
		events = append(events, o, o)
		if len(events)%20 == 0 {
			o.Revision = new(int64(1))
			o.Bids = nil
			for place := range 3 {
				o.Bids = append(o.Bids, tender.Bid{BidderID: fmt.Sprint("draft-", (len(drafts)+place)%3), Amount: float64(1000 + place*place)})
			}
			drafts = append(drafts, o)
		}
	}
	events = append(events, drafts...)
	rand.New(rand.NewPCG(4, 0)).Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
	return drafts, events
}

// standing keeps the highest version of each subject of a kind, unless that withdraws it.
func standing(rows []row, kind string) map[string]row {
	byID := map[string]row{}
	for _, r := range rows {
		if id := r.text(subjectIDs[kind]); r["kind"] == kind && r.text("version") > byID[id].text("version") {
			byID[id] = r
		}
	}
	for id, r := range byID {
		if r["status"] == "withdrawn" {
			delete(byID, id)
		}
	}
	return byID
}

var subjectIDs = map[string]string{"tender": "tender_id", "firm": "bidder_id", "group": "group_id"}

// column finds in a profile what a file command prints under a name.
func column(profile row, name string) any {
	details, _ := profile[profile.text("kind")].(map[string]any)
	switch name {
	case "tenders", "wins", "from", "to", "groups":
		return details[name]
	case "evidence":
		texts := []any{}
		for _, e := range profile[name].([]any) {
			texts = append(texts, e.(map[string]any)["text"])
		}
		return texts
	}
	return profile[name]
}

func TestFirmsAndGroupsAreThoseOfTheFileWhateverTheOrderAndDespiteAKill(t *testing.T) {
	s := newSite(t)
	market, err := simulate.New(simulate.Config{Seed: 4, Tenders: 1200, Cartels: 3})
	testenv.Must(t, err)
	file := s.simulated("bids.csv", "--seed", "4", "--tenders", "1200", "--cartels", "3")
	drafts, events := disorder(market)
	s.run("featurizer", "scorer", "trainer")
	worker, bus := s.run("markets"), s.bus()

	kafkatest.Send(t, bus, wire.Openings, drafts...)
	s.drain()
	if standing(s.tail("flags"), "firm")["draft-0"] == nil {
		t.Fatal("the drafts raised no flag")
	}
	kafkatest.Send(t, bus, wire.Openings, events[:len(events)/2]...)
	testenv.Must(t, bus.Await(t.Context(), "scorer", wire.Features.Spec, nil))
	worker.kill()
	s.run("markets")
	kafkatest.Send(t, bus, wire.Openings, events[len(events)/2:]...)
	s.do("retrain", "--rescore")
	s.drain()

	profiles, flags := s.tail("profiles"), s.tail("flags")
	for _, c := range []struct {
		command, kind string
		columns       []string
	}{
		{"screen", "tender", []string{"status", "score", "priority"}},
		{"firms", "firm", []string{"status", "score", "name", "reasons", "notes", "evidence", "tenders", "wins", "from", "to", "groups", "model"}},
		{"groups", "group", []string{"status", "score", "members", "reasons", "notes", "evidence", "tenders", "wins", "from", "to"}},
	} {
		want := s.rows(c.command, file, "--format", "jsonl")
		got := standing(profiles, c.kind)
		flagged := standing(flags, c.kind)
		if len(got) != len(want) || len(flagged) == 0 {
			t.Fatalf("%s lists %d, and the stream has %d with %d flags", c.command, len(want), len(got), len(flagged))
		}
		for _, w := range want {
			id := w.text(subjectIDs[c.kind])
			for _, name := range c.columns {
				if !reflect.DeepEqual(column(got[id], name), w[name]) {
					t.Fatalf("%s %s: %s is %v in the stream and %v from the file", c.kind, id, name, column(got[id], name), w[name])
				}
			}
			if w["status"] == "flagged" && (flagged[id] == nil || flagged[id]["priority"] != got[id]["priority"]) {
				t.Fatalf("%s %s is flagged with the priority %v, and its flag is %v", c.kind, id, got[id]["priority"], flagged[id])
			} else if w["status"] == "flagged" {
				delete(flagged, id)
			}
		}
		if len(flagged) > 0 {
			t.Errorf("flags stand that %s does not raise: %v", c.command, flagged)
		}
	}
}
