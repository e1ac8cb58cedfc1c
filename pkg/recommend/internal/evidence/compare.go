package evidence

import (
	"math"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
)

// likeness compares a past tender with the notice. Each part is from 0 to 1, but for the place, which sums
// its several fields, the age, and the overall likeness.
type likeness struct {
	title, buyer, buyerPeer, category, categoryPeer, place, price float32
	age                                                           float32 // days
	lately                                                        float32
	neighbour                                                     float32 // how near its buyer is
	what, overall                                                 float32 // of the work alone, and with its place and time
}

const (
	nearby     = 2.2e-5 // the separation at which two places are half alike: about 30 km
	halfAge    = 250    // days after which a tender counts for half
	undatedAge = 365
)

// The weights of the overall likeness. Stored rankers correct the order that these give, so changing any of them needs a
// new version of the model file.
const (
	titleFloor, categoryFloor, priceFloor     = 0.2, 0.05, 0.3
	categoryPeerWeight                        = 2
	buyerWeight, buyerPeerWeight, placeWeight = 12, 15, 10
	neighbourWeight                           = 10
)

func (s *Search) compare(t int32, l *likeness) {
	p, n := &s.tenders[t], &s.notice
	buyer, category := p.facets[ledger.Buyer], p.facets[ledger.Category]
	l.title, l.category, l.categoryPeer = s.title.Cosine[t], s.categoryLike[category], s.categoryPeer[category]
	l.buyer, l.buyerPeer = s.same(p, ledger.Buyer), s.buyerPeer[buyer]
	l.neighbour = s.neighbours.weights[buyer]
	l.place = s.regionLike[p.facets[ledger.Region]]
	l.place = l.place*l.place + s.same(p, ledger.Province) + s.same(p, ledger.Municipality)
	if separation := n.point.Separation(&p.point); !math.IsNaN(float64(separation)) {
		l.place += nearby / (nearby + separation)
	}
	l.price = closeness(n.price, p.price)
	l.age = abs(float32(s.now - p.date))
	if p.date == 0 {
		l.age = undatedAge
	}
	l.lately = halfAge / (halfAge + l.age)
	// A product, so that a tender must be alike in what, where and when. Each factor has a floor, so that a
	// field that is missing costs nothing but its evidence.
	words := titleFloor + l.title
	l.what = words * words * words * (categoryFloor + l.category*l.category + categoryPeerWeight*l.categoryPeer) * (priceFloor + l.price)
	l.overall = l.what * (1 + buyerWeight*l.buyer + buyerPeerWeight*l.buyerPeer + placeWeight*l.place + neighbourWeight*l.neighbour) * l.lately
}

func (s *Search) same(p *compactTender, facet int) (one float32) {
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
