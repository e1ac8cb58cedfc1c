package labelled

import (
	"math/rand/v2"
	"slices"

	"github.com/bidscreen/bidscreen/pkg/interaction/raster"
)

// Sampler draws plots from some of one market's tenders, which must have both labels.
type Sampler struct {
	dice    *rand.Rand
	byClass [2][]*Tender
	byFirm  [2][]Plot // those with tenders enough
	plots   [2]Plot
	views   [2]raster.View
	kept    []float64
}

// NewSampler returns a sampler that draws with the given dice.
func NewSampler(tenders []*Tender, dice *rand.Rand) *Sampler {
	s := &Sampler{dice: dice}
	for class := range s.byClass {
		_, s.byClass[class] = Split(tenders, func(t *Tender) bool { return len(t.Seats[class]) > 0 })
		s.byFirm[class] = slices.DeleteFunc(Firms(tenders, class, dice), func(p Plot) bool { return len(p) < MinTenders })
	}
	return s
}

// Pair draws a plot of each class, valid until the next. Both have the same number of tenders, up to size,
// and the same number of rivals in each, up to most. Half the pairs are of real firms, where both classes have some.
// The others take each bid from another firm, which yields many more plots than there are firms.
func (s *Sampler) Pair(size, most int) *[2]raster.View {
	ofFirms := s.dice.IntN(2) == 0 && min(len(s.byFirm[Competitive]), len(s.byFirm[Collusive])) > 0
	for class := range s.plots {
		p := s.plots[class][:0]
		if ofFirms {
			p = append(p, Pick(s.byFirm[class][s.dice.IntN(len(s.byFirm[class]))], size, s.dice)...)
		} else {
			p = s.Mix(p, class, size)
		}
		s.plots[class] = p
		s.views[class].Reset()
	}
	for i := range min(len(s.plots[Competitive]), len(s.plots[Collusive])) {
		rivals := min(s.plots[Competitive][i].Rivals(), s.plots[Collusive][i].Rivals(), most)
		for class, p := range s.plots {
			s.addThinned(&s.views[class], p[i], rivals)
		}
	}
	return &s.views
}

// Mix appends a random firm's bid from each of some random tenders.
func (s *Sampler) Mix(p Plot, class, size int) Plot {
	for _, t := range Pick(s.byClass[class], size, s.dice) {
		p = append(p, Bid{t, &t.Seats[class][s.dice.IntN(len(t.Seats[class]))]})
	}
	return p
}

// addThinned adds a tender as it would look had only some of the rivals bid.
func (s *Sampler) addThinned(v *raster.View, b Bid, rivals int) {
	s.kept = append(s.kept[:0], b.Amounts[b.Own])
	for i, amount := range b.Amounts {
		if i != b.Own && !slices.Contains(b.Allies, i) {
			s.kept = append(s.kept, amount)
		}
	}
	v.Add(s.kept[:1+len(Pick(s.kept[1:], rivals, s.dice))], 0)
}
