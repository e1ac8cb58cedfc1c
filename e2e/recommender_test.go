package e2e

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
)

// lists are the companies of each notice's latest recommendation, with the model that gave them.
func (s *site) lists(market string) map[string][]string {
	lists := map[string][]string{}
	for id, r := range latest(s.tail("recommendations"), market) {
		companies, _ := r["companies"].([]any)
		for _, c := range companies {
			lists[id] = append(lists[id], candidateLine(c.(map[string]any), r))
		}
	}
	return lists
}

func candidateLine(c, r row) string {
	return fmt.Sprintln(c["rank"], c["company_id"], c["name"], c["score"], c["reasons"], c["new"], r["notes"], r["model"])
}

func (s *site) listsOfFiles(args ...string) map[string][]string {
	lists := map[string][]string{}
	for _, r := range s.rows(append([]string{"recommend", "--format", "jsonl"}, args...)...) {
		lists[r.text("tender_id")] = append(lists[r.text("tender_id")], candidateLine(r, r))
	}
	return lists
}

func (s *site) wantLists(when, market string, want map[string][]string) {
	s.t.Helper()
	got := s.lists(market)
	for id := range want {
		if !reflect.DeepEqual(got[id], want[id]) {
			s.t.Fatalf("%s, the stream's list for %s is\n%s\nand the files' is\n%s", when, id, got[id], want[id])
		}
	}
	if len(want) == 0 || len(got) != len(want) {
		s.t.Fatalf("%s, the stream has %d lists and the files %d", when, len(got), len(want))
	}
}

func (s *site) awaitNoHistory(market string, notices int) {
	s.t.Helper()
	var answers map[string]row
	kafkatest.Eventually(s.t, "every notice has an answer", func() bool {
		answers = latest(s.tail("recommendations"), market)
		return len(answers) == notices
	})
	for r := range maps.Values(answers) {
		if r["status"] != "no-history" || !strings.Contains(r.text("message"), "no award history") {
			s.t.Fatalf("with no awards, got %v", r)
		}
	}
}

func TestEarlyNoticesGetTheFilesListsAndVerdictsChangeNone(t *testing.T) {
	s := newSite(t)
	s.run("--trees", "10", "--retrain-every", "0")
	notices := s.simulated("notices.csv", "--kind", "notices", "--tenders", "40", "--seed", "2", "--cartels", "0")
	s.do("publish", notices, "--kind", "notices")
	s.awaitNoHistory("simulated", 40)

	for _, kind := range []string{"bids", "awards", "companies"} {
		s.do("publish", s.simulated(kind+".csv", "--kind", kind, "--tenders", "400"), "--kind", kind)
	}
	s.do("retrain")
	want := s.listsOfFiles(notices, "--awards", "awards.csv", "--companies", "companies.csv", "--bids", "bids.csv")
	s.wantLists("under the first model", "simulated", want)

	verdicts := "market,bidder_id,label\n"
	for _, list := range want {
		verdicts += "simulated," + strings.Fields(list[0])[1] + ",collusive\n"
	}
	s.do("publish", s.write("verdicts.csv", verdicts), "--kind", "verdicts")
	s.do("publish", s.simulated("labelled.csv", "--tenders", "400", "--labels"))
	s.do("retrain", "--rescore")
	if len(s.tail("flags")) == 0 {
		t.Error("nothing is under suspicion")
	}
	s.wantLists("after flags and verdicts", "simulated", want)
}

func paving(first, count int, winner string) string {
	file := "tender_id,date,buyer,title,winner_id\n"
	for i := range count {
		file += fmt.Sprintf("%d,2024-01-10,Roads,Resurfacing,%s\n", first+i, winner)
	}
	return file
}

func TestTheTrainerAnswersWaitingNoticesUnaskedAndAnUnlikelyWinnerIsNoFlag(t *testing.T) {
	s := newSite(t)
	s.run()
	s.do("publish", s.write("notices.csv", paving(1000, 1, "")), "--kind", "notices")
	s.awaitNoHistory("default", 1)
	s.do("publish", s.write("awards.csv", paving(0, 80, "paver")), "--kind", "awards")
	kafkatest.Eventually(t, "the notice has a list", func() bool { return len(s.lists("default")) == 1 })
	s.do("retrain")

	s.do("publish", s.write("usual.csv", paving(1000, 1, "paver")), s.write("odd.csv", paving(1001, 1, "stranger")), "--kind", "awards")
	s.do("retrain")
	notes := latest(s.tail("unlikely-winners"), "default")
	if len(notes) != 1 || notes["1001"]["winner_id"] != "stranger" || len(s.tail("flags")) != 0 {
		t.Errorf("got the notes %v, and the flags %v", notes, s.tail("flags"))
	}
}

func TestAPinnedRecommenderAnswersAMarketWithNoAwards(t *testing.T) {
	s := newSite(t)
	s.run()
	notices := s.write("notices.csv", paving(1000, 3, ""))
	s.do("publish", notices, "--kind", "notices")
	s.awaitNoHistory("default", 3)
	want := s.listsOfFiles(notices, "--awards", s.write("awards.csv", paving(0, 5, "paver")), "--out", "saved")
	s.do("models", "pin", "--file", "saved", "--market", "default")
	s.do("retrain", "--rescore")
	s.wantLists("under a pinned model", "default", want)
}
