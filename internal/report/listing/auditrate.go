package listing

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Reviews finds a market's audit sample in its scores, which may come in any order, and its verdicts.
type Reviews struct {
	market   string
	latest   map[tender.Key]*scored
	findings tender.Findings
}

type scored struct {
	score.Review
	version    tender.Version
	rank       uint64
	assessable bool
}

// NewReviews returns some that have seen nothing.
func NewReviews(market string) *Reviews {
	return &Reviews{market: market, latest: map[tender.Key]*scored{}}
}

// AddScore takes a score of any market.
func (r *Reviews) AddScore(s *tender.Score) {
	if before := r.latest[s.Key]; s.Market == r.market && (before == nil || s.Version.Compare(before.version) > 0) {
		r.latest[s.Key] = &scored{score.ReviewOf(s, ""), s.Version, score.AuditRank(s.Key), s.Status != tender.NotAssessable}
	}
}

// AddVerdict takes a verdict of any market.
func (r *Reviews) AddVerdict(v tender.Verdict, published time.Time) {
	if v.Market == r.market {
		r.findings.Add(v, published)
	}
}

// Sample fails with a *NothingToDrawError.
func (r *Reviews) Sample() (*score.Sample, error) {
	drawn := slices.DeleteFunc(slices.Collect(maps.Values(r.latest)), func(s *scored) bool { return !s.assessable })
	if len(drawn) == 0 {
		return nil, &NothingToDrawError{r.market}
	}
	slices.SortFunc(drawn, func(a, b *scored) int { return cmp.Compare(a.rank, b.rank) })
	sample := new(score.Sample)
	for _, s := range drawn {
		verdict, _ := r.findings.OnTender(s.Key)
		s.Label = verdict.Label
		if !sample.Add(s.Review) {
			break
		}
	}
	return sample, nil
}

// WriteRate lists an audit as one row. The last four columns are empty where it gives no rate.
func WriteRate(w io.Writer, format tables.Format, a *score.Audit) error {
	exact := func(x float64) string { return string(wording.AppendExact(nil, x)) }
	rate := make([]string, 4)
	if a.Rate != nil {
		rate = []string{exact(a.Rate.Share), exact(a.Rate.Low), exact(a.Rate.High), "measured"}
	}
	if a.Expected {
		rate[3] = "expected"
	}
	row := []string{a.Market, a.Model, exact(a.Budget), strconv.Itoa(a.Size), strconv.Itoa(a.Competitive.Tenders), strconv.Itoa(a.Competitive.Flagged)}
	header := []string{"market", "model", "budget", "sample", "competitive", "false_alarms", "rate", "rate_low", "rate_high", "basis"}
	return tables.WriteTexts(w, format, header, [][]string{append(row, rate...)})
}
