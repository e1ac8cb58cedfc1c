package console_test

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/kafka/registry"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// drawnScores are in the order of the draw. Every tenth is flagged.
func drawnScores(count int) (scores []tender.Score) {
	var keys []tender.Key
	for i := range count {
		keys = append(keys, tender.Key{TenderID: fmt.Sprint("T", i)})
	}
	slices.SortFunc(keys, func(a, b tender.Key) int { return cmp.Compare(score.AuditRank(a), score.AuditRank(b)) })
	for i, key := range keys {
		amounts := []float64{100, 101, 130, 170 + float64(i)}
		if i%10 == 0 {
			amounts = []float64{100, 104, 104.2, 104.5 + float64(i)/1000}
		}
		scores = append(scores, plain.score(key.TenderID, amounts...))
	}
	return scores
}

func TestAnAuditGoesFromTenderToTenderAndEndsInARate(t *testing.T) {
	t.Parallel()
	bus := kafkatest.Bus(t)
	scores := drawnScores(160)
	kafkatest.Send(t, bus, wire.Scores, scores...)
	// Most of the sample's verdicts come by the topic and claim nothing. The flags beyond it claim to be of the audit.
	var verdicts []tender.Verdict
	for i, s := range scores {
		if i < 100 && i != 7 && i != 50 {
			verdicts = append(verdicts, tender.Verdict{Key: s.Key, Label: tender.Competitive})
		} else if i > 100 && s.Status == tender.Flagged {
			verdicts = append(verdicts, tender.Verdict{Key: s.Key, Label: tender.Competitive, Selection: tender.SelectedByAudit})
		}
	}
	kafkatest.Send(t, bus, wire.Verdicts, verdicts...)
	d := open(t, bus, "")
	has(t, d.get("/audit"), "98 of 100 reviewed", "2 unreviewed", "2 must still be reviewed")

	next := "/audit/tender?market=roads&id=" + scores[50].TenderID
	for _, at := range []int{50, 7} {
		page := d.get(next)
		has(t, page, fmt.Sprintf("no. %d of 100", at+1), "County")
		for _, link := range linkPattern.FindAllStringSubmatch(page, -1) {
			if to := html.UnescapeString(link[1]); !strings.HasPrefix(to, "/static/") && !strings.HasPrefix(to, "/audit?") {
				t.Errorf("the review leads to %s", to)
			}
		}
		_, next, _ = d.submit(page, "/audit/tender", url.Values{"label": {"competitive"}})
	}
	// At 4.9% ten or more of 100 have a chance of 2.5%, and at 17.6% ten or fewer have.
	const rate = "10.0% (95% interval 4.9% to 17.6%): the model flags 10 of the 100 competitive tenders"
	has(t, d.get(next), "100 of 100 reviewed", rate, "needs the role administrator")
	has(t, d.get("/models"), rate)

	admin := d.as("administrator", serve.Administrator)
	page := admin.get(next)
	if status, _, _ := d.submit(page, "/audit/threshold", nil); status != http.StatusForbidden {
		t.Errorf("an investigator who sets the threshold gets %d", status)
	}
	_, next, _ = admin.submit(page, "/audit/threshold", nil)
	has(t, admin.get(next), "The threshold is set", "has still to score 100 tenders")
	models := registry.New(bus)
	testenv.Must(t, models.Sync(t.Context()))
	scorer, err := models.Scorer(t.Context(), "roads")
	testenv.Must(t, err)
	for i := range scores {
		var record tender.Features
		new(score.Extractor).Extract(&scores[i].Opening, 0, &record)
		scores[i] = scorer.Append(nil, &record)[0]
	}
	kafkatest.Send(t, bus, wire.Scores, scores...)
	kafkatest.Eventually(t, "the sample is scored again", func() bool { return !strings.Contains(admin.get(next), "has still to score") })
	has(t, admin.get(next), "to expect among further competitive tenders is 5.0%", "that is no measurement", "it has set it already")
	if now := models.Current(registry.Screen, "roads"); now.Pinned() || now.By != "administrator" {
		t.Errorf("the change is %+v", now)
	}
}
