package score

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score/price"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MinBaselineTenders is the size below which a baseline is of no use. A Scorer treats a smaller one as none.
const MinBaselineTenders = 30

const (
	baselineKind    = "baseline"
	baselineVersion = 2 // format 1 had the figures alone
)

// Baseline describes a market without its labels. It never changes once made.
type Baseline struct {
	figures baselineFigures
	prices  price.Norms
}

// baselineFigures is also the layout of the stored form, where the prices follow as JSON.
type baselineFigures struct {
	Tenders int64
	Medians [screens.Count]float32

	// The rest describes the tenders whose bids show a pattern.
	Compared      int64
	WideSpread    float32 // the spread that one in twenty exceeds
	TypicalSpread float32 // the median spread
	TypicalGap    float32 // the least that the median gap above the lowest bid can be, in groups of four, over the mean gap
}

// BaselineBuilder gathers a market's tenders, in any order, in about 200 bytes each and under 5 MB in all. The zero
// value is ready. It is not for concurrent use.
type BaselineBuilder struct {
	tenders int64
	tally   tally
	prices  price.Survey
}

// Add counts a tender, unless it is not assessable. Add each tender once, in its latest revision.
func (b *BaselineBuilder) Add(r *tender.Features) {
	var e baselineEntry
	e.set(r)
	b.add(&e)
}

func (b *BaselineBuilder) add(e *baselineEntry) {
	if e.counts {
		b.tenders++
		b.prices.Add(e.ticket, e.observed)
		b.tally.add(&e.row)
	}
}

// baselineEntry is what one tender adds to a baseline. Any core can work it out.
type baselineEntry struct {
	counts   bool
	ticket   uint32
	observed price.Observation
	row      tallyRow
}

func (e *baselineEntry) set(r *tender.Features) {
	e.counts = r.Assessable()
	if !e.counts {
		return
	}
	p, row := &r.Predictors, &e.row
	for i := range screens.MeanBids {
		row[i] = binOf(p[i])
	}
	for i := screens.MeanBids; i < len(row); i++ { // amounts of money are left out: they would depend on the currency
		row[i] = noBin
	}
	row[screens.NbrBids] = binOf(p[screens.NbrBids])
	e.ticket, e.observed = price.Ticket(r.Key), price.Observe(&r.Opening)
	if showsPattern(r, price.Norms(nil).Judge(e.observed)) {
		row[spreadColumn] = binOf(spreadOf(p))
		row[gapColumn] = binOf(p[screens.Mean4RDNOR])
		if p[screens.NbrBids] == 3 {
			row[gapColumn] = binOf(p[screens.RDNOR])
		}
	}
}

// Baseline describes the tenders added so far. More may be added afterwards.
func (b *BaselineBuilder) Baseline() *Baseline {
	spreads := b.tally.ranking(spreadColumn)
	gaps := b.tally.ranking(gapColumn)
	// The rank of a median has a deviation of half the root of the count. Three of them rule out chance.
	belowMedian := max(0.5-1.5/math.Sqrt(float64(gaps.total)), 0)
	f := baselineFigures{
		Tenders:       b.tenders,
		Compared:      int64(spreads.total),
		WideSpread:    spreads.quantile(0.95),
		TypicalSpread: spreads.quantile(0.5),
		TypicalGap:    gaps.quantile(belowMedian),
	}
	for i := range f.Medians {
		f.Medians[i] = b.tally.ranking(i).quantile(0.5)
	}
	return &Baseline{f, b.prices.Norms()}
}

// Tenders is the number of assessable tenders described. A nil baseline has none.
func (b *Baseline) Tenders() int {
	if b == nil {
		return 0
	}
	return int(b.figures.Tenders)
}

// Median is the market's median of a predictor, such as screens.CV, to within 0.4%. It is NaN where no tender defines
// the predictor, for the three that are amounts of money, and for a nil baseline.
func (b *Baseline) Median(predictor int) float64 {
	if b == nil {
		return math.NaN()
	}
	return float64(b.figures.Medians[predictor])
}

func (b *Baseline) priceNorms() price.Norms {
	if b == nil {
		return nil
	}
	return b.prices
}

// usable returns nil in place of a baseline that is too small.
func (b *Baseline) usable() *Baseline {
	if b.Tenders() < MinBaselineTenders {
		return nil
	}
	return b
}

// compares reports whether the market has enough tenders of three bids or more to be a yardstick.
func (b *Baseline) compares() bool { return b != nil && b.figures.Compared >= MinBaselineTenders }

// Equal reports whether two baselines say the same. Nil equals only nil.
func (b *Baseline) Equal(other *Baseline) bool {
	if b == nil || other == nil {
		return b == other
	}
	// The stored forms are compared, since figures may be NaN.
	ours, ourErr := b.MarshalBinary()
	theirs, theirErr := other.MarshalBinary()
	return ourErr == nil && theirErr == nil && bytes.Equal(ours, theirs)
}

// Interchangeable reports whether two baselines give every tender the same result.
func (b *Baseline) Interchangeable(other *Baseline) bool { return b.usable().Equal(other.usable()) }

// MarshalBinary returns the baseline in a versioned and checksummed form.
func (b *Baseline) MarshalBinary() ([]byte, error) {
	payload, err := binary.Append(nil, binary.LittleEndian, &b.figures)
	if err != nil {
		return nil, err
	}
	prices, err := json.Marshal(b.prices)
	return envelope.Seal(baselineKind, baselineVersion, append(payload, prices...)), err
}

// LoadBaseline reads what MarshalBinary wrote.
func LoadBaseline(file []byte) (*Baseline, error) {
	payload, version, err := envelope.Open(file, baselineKind, baselineVersion)
	if err != nil {
		return nil, fmt.Errorf("reading a baseline: %w", err)
	}
	b := new(Baseline)
	f := &b.figures
	n, err := binary.Decode(payload, binary.LittleEndian, f)
	if err == nil && (version > 1 || n < len(payload)) {
		err = json.Unmarshal(payload[n:], &b.prices)
	}
	if err != nil || !b.prices.Valid() || f.Compared < 0 || f.Tenders < f.Compared ||
		f.Compared > 0 && !(f.TypicalSpread > 0 && f.WideSpread >= f.TypicalSpread && f.WideSpread <= math.MaxFloat32) {
		return nil, errors.New("reading a baseline: its figures do not describe a market")
	}
	return b, nil
}
