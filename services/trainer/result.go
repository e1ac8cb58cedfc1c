package trainer

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Every new tender moves its market's baseline, and with it most scores, a little. They are left alone within these limits.
const (
	// mostDrift keeps a score within 0.01 of the file's, with room for rounding.
	mostDrift = 0.009
	// mostMedianDrift is for a median that a flag cites, as a share of it or of the tender's distance from it.
	mostMedianDrift = 0.01
)

// result is enough of a score to tell how far another differs from it.
type result struct {
	version tender.Version
	score   float64
	// gist is a hash of all but the figures that move with the baseline, and wording one of those in the reasons.
	gist, wording uint64
	drivers       []tender.Driver
}

func resultOf(s *tender.Score) result {
	var gist, wording xxhash.Digest
	gist.Reset()
	wording.Reset()
	hashNumbers(&gist, s.Opening.Version(0).Content, bits(s.Threshold), bits(s.FalseAlarmRate()), uint64(len(s.Notes)))
	for _, place := range s.Subgroup {
		hashNumbers(&gist, uint64(place))
	}
	hashTexts(&gist, string(s.Status), s.Model)
	hashTexts(&gist, s.Notes...)
	if s.Calibrated {
		hashTexts(&gist, "calibrated")
	}
	hashTexts(&wording, s.Reasons...)
	for _, reason := range s.Reasons {
		if s.Status == tender.Flagged {
			reason = withoutFigures(reason)
		}
		hashTexts(&gist, reason)
	}
	for _, d := range s.Drivers {
		hashTexts(&gist, d.Predictor)
		hashNumbers(&gist, bits(d.Value))
		hashNumbers(&wording, bits(d.MarketMedian), bits(d.Contribution))
	}
	return result{s.Version, s.Score, gist.Sum64(), wording.Sum64(), slices.Clone(s.Drivers)}
}

// bits is the same for every NaN.
func bits(x float64) uint64 {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	return math.Float64bits(x)
}

func hashNumbers(d *xxhash.Digest, numbers ...uint64) {
	var space [8]byte
	for _, n := range numbers {
		_, _ = d.Write(binary.LittleEndian.AppendUint64(space[:0], n))
	}
}

func hashTexts(d *xxhash.Digest, texts ...string) {
	for _, text := range texts {
		hashNumbers(d, uint64(len(text)))
		_, _ = d.WriteString(text)
	}
}

func withoutFigures(text string) string {
	return string(slices.DeleteFunc([]byte(text), func(c byte) bool { return '0' <= c && c <= '9' || c == '.' || c == ',' }))
}

// difference is how the score that stands differs from the right one.
type difference int

const (
	same    difference = iota
	drifted            // within the limits
	changed
	awaited // the tender's latest features or their score are yet to be stored
)

func (t *heldTender) compare(right *tender.Score) difference {
	scored := t.standing.version
	scored.Activation = min(scored.Activation, t.version.Activation)
	if !t.scored || scored != t.version {
		return awaited
	}
	stands, wanted := &t.standing, resultOf(right)
	switch {
	case stands.gist != wanted.gist:
		return changed
	case stands.wording == wanted.wording && bits(stands.score) == bits(wanted.score):
		return same
	case math.Abs(stands.score-wanted.score) <= mostDrift && slices.EqualFunc(stands.drivers, wanted.drivers, citesLikeMedian):
		return drifted
	}
	return changed
}

func citesLikeMedian(stands, right tender.Driver) bool {
	scale := max(math.Abs(right.MarketMedian), math.Abs(right.Value-right.MarketMedian))
	return bits(stands.MarketMedian) == bits(right.MarketMedian) || math.Abs(stands.MarketMedian-right.MarketMedian) <= mostMedianDrift*scale
}
