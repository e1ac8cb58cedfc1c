package e2e

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// sameAsScreen checks that a market's last scores and standing flags are what screen gives on a file.
func (s *site) sameAsScreen(market string, screen ...string) (tenders, flagged int) {
	s.t.Helper()
	want := latest(s.rows(append([]string{"screen", "--format", "jsonl", "--market", market}, screen...)...), market)
	scores := latest(s.tail("scores"), market)
	flags := latest(s.tail("flags"), market)
	if len(scores) != len(want) {
		s.t.Fatalf("%d tenders have scores, want %d", len(scores), len(want))
	}
	for id, w := range want {
		for _, field := range []string{"status", "score", "threshold", "reasons", "notes", "model"} {
			if !reflect.DeepEqual(scores[id][field], w[field]) {
				s.t.Fatalf("tender %s: %s is %v in the stream and %v from the file", id, field, scores[id][field], w[field])
			}
		}
		explained := len(w["reasons"].([]any)) > 0
		if w["score"] == nil && !explained {
			s.t.Fatalf("tender %s has neither a score nor a reason", id)
		}
		if (flags[id]["status"] == "flagged") != (w["status"] == "flagged") {
			s.t.Fatalf("tender %s is %v, but its flag is %v", id, w["status"], flags[id])
		}
		if w["status"] == "flagged" {
			flagged++
			if !explained || !reflect.DeepEqual(flags[id]["reasons"], w["reasons"]) {
				s.t.Fatalf("tender %s is flagged for %v, want %v", id, flags[id]["reasons"], w["reasons"])
			}
		}
	}
	return len(want), flagged
}

// simulated writes a simulated market's bids to a file.
func (s *site) simulated(name string, args ...string) string {
	return s.write(name, s.do(append([]string{"simulate"}, args...)...))
}

func TestStreamAndFileAgreeOnASimulatedMarket(t *testing.T) {
	s := newSite(t)
	s.run()
	file := s.simulated("bids.csv", "--tenders", "1500")
	s.do("publish", file)
	s.do("retrain", "--rescore")
	if tenders, flagged := s.sameAsScreen("simulated", file); tenders != 1500 || flagged == 0 {
		t.Fatalf("%d tenders, %d flagged", tenders, flagged)
	}
}

func TestRealMarketsGoFromOpeningsToFlagsAndLabelsBringAModel(t *testing.T) {
	michigan := testenv.Shared(t, "data/bids/michigan.csv")
	okinawa := testenv.Shared(t, "data/bids/okinawa.csv")
	s := newSite(t)
	s.run()
	s.do("publish", michigan, "--market", "michigan")
	s.do("retrain", "--rescore")
	if tenders, flagged := s.sameAsScreen("michigan", michigan); tenders != 7153 || flagged == 0 {
		t.Fatalf("%d tenders, %d flagged", tenders, flagged)
	}

	s.do("publish", okinawa, "--market", "okinawa")
	var trained string
	kafkatest.Eventually(t, "the trainer has put a model to use by itself", func() bool {
		for _, e := range kafkatest.All(t, s.bus(), wire.Models) {
			if e.Activation != nil && e.Activation.Kind == "screen" && e.Market == "okinawa" {
				trained = e.Activation.Model
			}
		}
		return trained != ""
	})
	s.do("retrain", "--rescore")
	s.do("models", "export", trained, "--out", "okinawa.model")
	s.sameAsScreen("okinawa", okinawa, "--model", "okinawa.model")
	s.sameAsScreen("michigan", michigan) // another market's labels have not touched it

	s.do("publish", s.write("new.csv", "tender_id,amount\nnew,100\nnew,104\nnew,110\nnew,123\n"), "--market", "okinawa")
	s.drain()
	if named := latest(s.tail("scores"), "okinawa")["new"]["model"]; named != trained {
		t.Errorf("a later score names %v, want %s", named, trained)
	}
}

func opening(id, more string, amounts ...any) string {
	bids := make([]string, len(amounts))
	for i, amount := range amounts {
		bids[i] = fmt.Sprintf(`{"bidder_id": "firm-%d", "amount": %v}`, i, amount)
	}
	return fmt.Sprintf(`{"tender_id": %q, %s "bids": [%s]}`, id, more, strings.Join(bids, ","))
}

var (
	covered = []any{1000, 1009, 1010, 1010, 1010, 1010}
	spread  = []any{1000, 1040, 1170, 1260, 1400, 1610}
)

func TestRevisionsReplaceAndCancellationsWithdraw(t *testing.T) {
	s := newSite(t)
	s.run()
	send := func(id string, events ...string) { kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, id, events...) }
	send("revised", opening("revised", "", covered...), opening("revised", "", spread...))
	send("cancelled", opening("cancelled", "", covered...), `{"tender_id": "cancelled", "tender_status": "cancelled"}`)
	send("twice", opening("twice", "", covered...), opening("twice", "", covered...))
	send("late", opening("late", `"revision": 2,`, covered...), opening("late", `"revision": 1,`, spread...))
	send("numbered", opening("numbered", "", spread...), opening("numbered", `"revision": 1,`, covered...))
	s.drain()

	history := map[string]string{}
	for _, flag := range s.tail("flags") {
		if flag["kind"] == "tender" {
			history[flag.text("tender_id")] += flag.text("status") + " "
		}
	}
	want := map[string]string{
		"revised": "flagged withdrawn ", "cancelled": "flagged withdrawn ", "twice": "flagged ", "late": "flagged ", "numbered": "flagged ",
	}
	if !reflect.DeepEqual(history, want) {
		t.Errorf("flags: %q, want %q", history, want)
	}
	if why := fmt.Sprint(latest(s.tail("flags"), "default")["cancelled"]["reasons"]); !strings.Contains(why, "cancelled") {
		t.Errorf("the withdrawal says %s", why)
	}
}

func TestBadInputIsNeverScoredInSilence(t *testing.T) {
	s := newSite(t)
	s.run()
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "one partition",
		"not an event", opening("negative", "", 100, -5, 120), opening("zero", "", 100, 0, 120), opening("infinite", "", 100, "1e999"),
		opening("missing", "", 100, "null"), opening("alone", "", 100),
		`{"tender_id": "mixed", "bids": [{"amount": 1, "currency": "EUR"}, {"amount": 2, "currency": "CHF"}]}`,
		opening("good", "", spread...))
	kafkatest.SendBytes(t, s.bus(), wire.Verdicts.Spec, "good", `{"tender_id": "good", "label": "guilty"}`)
	s.do("publish", s.write("typo.csv", "tender_id,amount\ntypo,100\ntypo,1o5\ntypo,120\n"))
	s.drain()

	scores := latest(s.tail("scores"), "default")
	for id, reason := range map[string]string{
		"negative": "-5", "zero": "not a positive", "infinite": "finite", "missing": "no amount", "alone": "one bid",
		"mixed": "CHF and EUR", "typo": "typo.csv",
	} {
		if got := scores[id]; got["status"] != "not-assessable" || got["score"] != nil || !strings.Contains(fmt.Sprint(got["reasons"]), reason) {
			t.Errorf("%s: %v, score %v, because %v", id, got["status"], got["score"], got["reasons"])
		}
	}
	if scores["good"]["status"] != "clear" {
		t.Errorf("the tender after the bad ones is %v", scores["good"])
	}
	letters := map[string]string{}
	kafkatest.Eventually(t, "both malformed events are in dead-letters", func() bool {
		for _, letter := range kafkatest.All(t, s.bus(), wire.DeadLetters) {
			letters[letter.Topic] = string(letter.Value) + ": " + letter.Reason
		}
		return len(letters) == 2
	})
	if !strings.HasPrefix(letters["tenders.opened"], "not an event: neither") || !strings.Contains(letters["verdicts"], `label: "guilty" is not one of`) {
		t.Errorf("dead letters: %q", letters)
	}
}

func TestAKilledRunGoesOnWhereItWas(t *testing.T) {
	s := newSite(t)
	brokers := s.brokers
	first := s.run()
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "early", opening("early", "", covered...))
	s.drain()
	file := s.simulated("bids.csv", "--tenders", "600")
	s.do("publish", file)
	first.kill()

	s.brokers = brokers
	s.run()
	kafkatest.SendBytes(t, s.bus(), wire.Openings.Spec, "early", opening("early", "", spread...))
	s.do("retrain", "--rescore")
	s.sameAsScreen("simulated", file)
	if flag := latest(s.tail("flags"), "default")["early"]; flag["status"] != "withdrawn" {
		t.Errorf("a flag from before the kill is now %v", flag)
	}
}

func TestDemoShowsFlagsWithReasons(t *testing.T) {
	out := newSite(t).do("demo", "--once", "--tenders", "800")
	if !strings.Contains(out, "FLAGGED") || !strings.Contains(out, "% ") || !strings.Contains(out, "tenders flagged") {
		t.Errorf("the demo printed:\n%s", out)
	}
}
