package score

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MinBaselineTenders is the size below which a baseline is of no use. Assess treats a smaller one as none.
const MinBaselineTenders = 30

const (
	baselineKind    = "baseline"
	baselineVersion = 1
)

// Baseline describes a market without its labels. It never changes once made.
type Baseline struct{ figures baselineFigures }

// baselineFigures is also the layout of the stored form.
type baselineFigures struct {
	Tenders int64
	Medians [screens.Count]float32

	// The rest describes the tenders of three bids or more.
	Compared      int64
	WideSpread    float32 // the spread that one in twenty exceeds
	TypicalSpread float32 // the median spread
	TypicalGap    float32 // the median gap above the lowest bid, in groups of four, over the mean gap
}

// BaselineBuilder gathers a market's tenders, in any order and in under 4 MB. The zero value is ready. It is not for
// concurrent use.
type BaselineBuilder struct {
	tenders     int64
	predictors  [screens.Count]histogram
	spread, gap histogram
}

// Add counts a tender, unless it is not assessable. Add each tender once, in its latest revision.
func (b *BaselineBuilder) Add(r *tender.Features) {
	if !r.Assessable() {
		return
	}
	p := &r.Predictors
	b.tenders++
	for i := range screens.MeanBids { // amounts of money are left out: they would depend on the currency
		b.predictors[i].add(p[i])
	}
	b.predictors[screens.NbrBids].add(p[screens.NbrBids])
	switch bids := p[screens.NbrBids]; {
	case bids < 3:
		return
	case bids == 3:
		b.gap.add(p[screens.RDNOR])
	default:
		b.gap.add(p[screens.Mean4RDNOR])
	}
	b.spread.add(spreadOf(p))
}

// Baseline describes the tenders added so far. More may be added afterwards.
func (b *BaselineBuilder) Baseline() *Baseline {
	f := baselineFigures{
		Tenders:       b.tenders,
		Compared:      int64(b.spread.total),
		WideSpread:    b.spread.quantile(0.95),
		TypicalSpread: b.spread.quantile(0.5),
		TypicalGap:    b.gap.quantile(0.5),
	}
	for i := range b.predictors {
		f.Medians[i] = b.predictors[i].quantile(0.5)
	}
	return &Baseline{f}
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

// usable returns nil in place of a baseline that is too small.
func (b *Baseline) usable() *Baseline {
	if b.Tenders() < MinBaselineTenders {
		return nil
	}
	return b
}

// compares reports whether the market has enough tenders of three bids or more to be a yardstick.
func (b *Baseline) compares() bool { return b != nil && b.figures.Compared >= MinBaselineTenders }

// MarshalBinary returns the baseline in a versioned and checksummed form of about 400 bytes.
func (b *Baseline) MarshalBinary() ([]byte, error) {
	payload, err := binary.Append(nil, binary.LittleEndian, &b.figures)
	return envelope.Seal(baselineKind, baselineVersion, payload), err
}

// LoadBaseline reads what MarshalBinary wrote.
func LoadBaseline(file []byte) (*Baseline, error) {
	payload, _, err := envelope.Open(file, baselineKind, baselineVersion)
	if err != nil {
		return nil, fmt.Errorf("reading a baseline: %w", err)
	}
	b := new(Baseline)
	f := &b.figures
	n, err := binary.Decode(payload, binary.LittleEndian, f)
	if err != nil || n != len(payload) || f.Compared < 0 || f.Tenders < f.Compared ||
		f.Compared > 0 && !(f.TypicalSpread > 0 && f.WideSpread >= f.TypicalSpread && f.WideSpread <= math.MaxFloat32) {
		return nil, errors.New("reading a baseline: its figures do not describe a market")
	}
	return b, nil
}
