package evidence

import (
	"math"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
)

// likeness compares a past tender with the notice. Each part is from 0 to 1, but for the place, which sums
// its several fields, the age, and the overall likeness.
type likeness struct {
	title, buyer, buyerKin, category, categoryKin, place, price float32
	age                                                         float32 // days
	lately                                                      float32
	overall                                                     float32
}

const (
	nearby     = 2.2e-5 // the separation at which two places are half alike: about 30 km
	halfAge    = 250    // days after which a tender counts for half
	undatedAge = 365
)

func (s *Search) compare(t int32, l *likeness) {
	p, n := &s.tenders[t], &s.notice
	buyer, category := p.facets[ledger.Buyer], p.facets[ledger.Category]
	l.title, l.category, l.categoryKin = s.title.Cosine[t], s.categoryLike[category], s.categoryKin[category]
	l.buyer, l.buyerKin = s.same(p, ledger.Buyer), s.buyerKin[buyer]
	l.place = s.regionLike[p.facets[ledger.Region]]
	l.place = l.place*l.place + s.same(p, ledger.Province) + s.same(p, ledger.Municipality)
	if separation := n.point.Separation(&p.point); !math.IsNaN(float64(separation)) {
		l.place += nearby / (nearby + separation)
	}
	l.price = closeness(n.price, p.price)
	if l.age = abs(float32(s.now - p.date)); p.date == 0 {
		l.age = undatedAge
	}
	l.lately = halfAge / (halfAge + l.age)
	// A product, so that a tender must be alike in what, where and when. Each factor has a floor, so that a
	// field that is missing costs nothing but its evidence.
	words := 0.2 + l.title
	what := words * words * words * (0.05 + l.category*l.category + 2*l.categoryKin) * (0.3 + l.price)
	l.overall = what * (1 + 12*l.buyer + 15*l.buyerKin + 10*l.place) * l.lately
}

func (s *Search) same(p *past, facet int) (one float32) {
	if p.facets[facet] == s.notice.facets[facet] {
		return 1
	}
	return 0
}

// closeness is 1 for equal logarithms, a half for those of amounts in a ratio of e, and a half where either is unknown.
func closeness(x, y float32) float32 {
	d := x - y
	if math.IsNaN(float64(d)) {
		return 0.5
	}
	return 1 / (1 + d*d)
}

// raise is a maximum that need not care about NaN, and so is cheaper than the built-in.
func raise(most *float32, x float32) {
	*most = math.Float32frombits(max(math.Float32bits(*most), math.Float32bits(x))) // for numbers from 0 up, bits order as values do
}
