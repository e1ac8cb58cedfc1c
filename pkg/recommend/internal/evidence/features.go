package evidence

import (
	"math"
	"math/bits"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
)

// Width is the number of features. Changing any of them needs a new version of the model file, and new ones go last.
const Width = FirstWidth + reachWidth

// FirstWidth is the number of features that version 1 had.
const FirstWidth = candidateWidth + noticeWidth

const candidateWidth, noticeWidth, reachWidth = 65, 11, 12

// recordTenders is how many of a company's latest wins are compared with a notice.
const recordTenders = 64

// maxPartners is how many of a tender's winners are read for that.
const maxPartners = 32

// recentTenders is how many of the buyer's latest tenders say how busy it is, and how open to first-time winners.
const recentTenders = 100

// monthDays is the age at which a tender counts for half in the features that stand for the last month or so.
const monthDays = 20

// stat is the sum and the greatest of numbers from 0 up.
type stat struct{ sum, most float32 }

func (s *stat) add(x float32) {
	s.sum += x
	raise(&s.most, x)
}

// record sums up how some of a company's tenders compare with the notice. A name of two words is the product
// of those likenesses, and month is a weight that halves in monthDays.
type record struct {
	overall, title, category, categoryPeer, buyerPeer, place, buyerName, price, month stat
	buyer, buyerMonth, buyerTitle, buyerCategory, buyerSame                           stat // of this buyer's only
	placeTitle, placeCategory, peerTitle, peerCategory                                stat
	titleCategory, titleMonth, titlePrice, closeTitle, repeat                         stat
	neighbour, near, nearTitle, nearCategory                                          stat

	tenders, buyers, lately, oldest                 float32
	region, town, regions                           float32 // its tenders in the notice's, and how many it works in
	sameCategory, implied, kind, subtype, procedure float32
	duration, priceGap, samePrice, samePriceBuyer   float32
	located, locality                               float32 // its tenders whose locality is known, and the sum of that
	shared, partners                                float32 // its part in its wins, and the support of those who shared them
}

func (s *Search) record(company int32, tenders []int32) (r record) {
	var l likeness
	var buyers [4]uint64 // a set of 256, so the count is close and not exact
	var regions uint64   // and of 64
	for _, t := range latest(tenders, recordTenders) {
		p := &s.tenders[t]
		if p.key == s.notice.key {
			continue
		}
		s.compare(t, &l)
		title, category, month := l.title*l.title, l.category*l.category, monthDays/(monthDays+l.age)
		r.tenders++
		r.overall.add(l.overall)
		r.title.add(title)
		r.category.add(category)
		r.categoryPeer.add(l.categoryPeer)
		r.buyerPeer.add(l.buyerPeer)
		r.place.add(l.place)
		r.buyerName.add(s.buyerName.Cosine[p.facets[ledger.Buyer]])
		r.price.add(l.price)
		r.month.add(month)
		r.placeTitle.add(l.place * title)
		r.placeCategory.add(l.place * category)
		r.peerTitle.add(l.buyerPeer * title)
		r.peerCategory.add(l.buyerPeer * category)
		r.titleCategory.add(title * category)
		r.titleMonth.add(title * month)
		r.titlePrice.add(title * l.price * l.price)
		r.closeTitle.add(title * title * l.lately)
		near := s.notice.nearness(p, l.neighbour)
		r.neighbour.add(l.neighbour)
		r.near.add(near)
		r.nearTitle.add(near * title)
		r.nearCategory.add(near * category)
		if locality, known := s.geography.localityAt(t); known {
			r.located++
			r.locality += locality
		}
		if l.buyer > 0 {
			r.buyer.add(l.price)
			r.buyerMonth.add(month)
			r.buyerTitle.add(title)
			r.buyerCategory.add(category)
			r.buyerSame.add(s.same(p, ledger.Category) * l.lately)
		}
		r.region += s.same(p, ledger.Region)
		r.town += s.same(p, ledger.Municipality)
		regions |= 1 << (p.facets[ledger.Region] % 64)
		r.sameCategory += s.same(p, ledger.Category)
		r.kind += s.same(p, ledger.Type)
		r.subtype += s.same(p, ledger.Subtype)
		r.procedure += s.same(p, ledger.Procedure)
		r.lately += l.lately
		r.duration += closeness(s.notice.duration, p.duration)
		if gap := s.notice.price - p.price; !math.IsNaN(float64(gap)) {
			r.priceGap += gap
		}
		raise(&r.oldest, l.age)
		if p.price == s.notice.price {
			r.samePrice++
			r.samePriceBuyer += l.buyer
		}
		buyers[p.facets[ledger.Buyer]/64%4] |= 1 << (p.facets[ledger.Buyer] % 64)
		r.implied += s.implied[p.facets[ledger.Category]] / s.impliedSum
		r.repeat.add(l.overall * l.price * l.price * month)
		winners := s.ledger.Winners.At(int(t))
		r.shared += 1 / float32(max(1, len(winners)))
		for _, partner := range winners[:min(len(winners), maxPartners)] {
			if partner != company {
				r.partners += s.support.weights[partner] / float32(min(len(winners), maxPartners))
			}
		}
	}
	r.regions = float32(bits.OnesCount64(regions))
	for _, word := range buyers {
		r.buyers += float32(bits.OnesCount64(word))
	}
	return r
}

// leastSupport is added to a support, so that one of 0 still has a logarithm.
const leastSupport = 1e-5

// Prior is a candidate's fixed score, as a logit against the outsider's 0. The outsider's support is that of the
// similar tenders that went to a first-time winner, and of one more like the closest.
func (s *Search) Prior(company int32) float32 {
	return log(s.support.weights[company]+leastSupport) - log(s.toFirstWinners+s.best+leastSupport)
}

// Describe writes a candidate's features, which are all finite. The number added under each logarithm keeps it finite
// at 0. The ranker standardizes the features, so their scales do not matter.
func (s *Search) Describe(company int32, row []float32) {
	w := s.record(company, s.wins.At(int(company)))
	var vote float32
	for _, v := range s.votes {
		if v.Class == company {
			vote = float32(v.Share)
		}
	}
	each, support := 1/max(1, w.tenders), s.support.weights[company]
	*(*[candidateWidth]float32)(row) = [candidateWidth]float32{
		log(support + leastSupport), sqrt(support / (s.total + leastSupport)), log(w.overall.most + leastSupport), sqrt(w.overall.most / (s.best + leastSupport)), log(w.overall.sum*each + leastSupport),
		log(w.tenders + 0.5), log(w.lately + 0.05), log(w.month.sum + 0.02), log(w.month.most + 0.01), log(w.oldest + 10),
		sqrt(w.title.most), sqrt(w.title.most) / (s.bestTitle + 0.05), log(w.title.sum + 0.005), sqrt(w.title.sum * each),
		log(w.closeTitle.sum + 0.001), log(w.titleMonth.sum + 0.001), sqrt(w.titlePrice.most), log(w.titleCategory.sum + 0.003),
		log(w.buyer.sum + 0.2), w.buyer.most, w.buyer.sum * each, log(w.buyerMonth.sum + 0.02), sqrt(w.buyerMonth.most),
		sqrt(w.buyerTitle.most), log(w.buyerTitle.sum + 0.005), w.buyerCategory.most, log(w.buyerSame.sum + 0.1),
		w.category.most, w.category.sum * each, log(w.category.sum + 0.05), log(w.sameCategory + 0.3), w.categoryPeer.most, w.categoryPeer.sum * each,
		w.buyerPeer.most, w.buyerPeer.sum * each, log(w.peerTitle.sum + 0.001), log(w.peerCategory.sum + 0.01), w.buyerName.most,
		w.place.most, w.place.sum * each, log(w.placeTitle.sum + 0.005), w.placeCategory.most,
		w.price.sum * each, min(max(w.priceGap*each, -5), 5), w.duration * each, w.kind * each, (w.subtype + w.procedure) * each, w.shared * each,
		sqrt(s.tradeInName.Cosine[company]), sqrt(s.placeInName.Cosine[company]), sqrt(vote),
		log(w.samePrice + 0.5), log(w.samePriceBuyer + 0.5), log(w.buyers + 0.5), w.buyers * each,
		log(w.partners/(s.total+leastSupport) + 0.001), log(w.implied + 0.003), sqrt(w.implied * each), log(w.repeat.most + leastSupport),
		log(leastSupport), log(0.02), // stored rankers weigh losing bids here, and these are the values of none
		log(w.region + 0.3), w.region * each, w.town * each, log(w.regions+0.5) * (1 - min(1, w.region)),
	}
	s.describeNotice(row, 0)
	s.describeReach(row, &w)
}

// describeReach says whether a company works near the notice, and how much that matters for the work and the company.
func (s *Search) describeReach(row []float32, w *record) {
	each, work := 1/max(1, w.tenders), s.Locality()
	rooted, far := (w.locality+work)/(w.located+1), 1-w.near.most
	*(*[reachWidth]float32)(row[FirstWidth:]) = [reachWidth]float32{
		work, rooted, w.near.most, w.near.sum * each, log(w.neighbour.most + 0.03), w.neighbour.sum * each, sqrt(w.nearTitle.most), w.nearCategory.most,
		far * work, far * rooted, far * work / sqrt(max(1, w.buyers)), w.near.sum * each * work,
	}
}

// DescribeOutsider writes the features that stand for every company that is not a candidate.
func (s *Search) DescribeOutsider(row []float32) {
	clear(row)
	s.describeNotice(row, 1)
	row[FirstWidth] = s.Locality()
}

func (s *Search) describeNotice(row []float32, outsider float32) {
	count := func(facet int) float32 { return log(float32(len(s.having(facet)) + 1)) }
	var firstWins, month float32
	recent := latest(s.having(ledger.Buyer), recentTenders)
	for _, t := range recent {
		firstWins += s.firstWins[t]
		month += monthDays / (monthDays + abs(float32(s.now-s.tenders[t].date)))
	}
	var priced float32
	if !math.IsNaN(float64(s.notice.price)) {
		priced = 1
	}
	*(*[noticeWidth]float32)(row[candidateWidth:]) = [noticeWidth]float32{
		outsider, count(ledger.Buyer), count(ledger.Category), log(month + 0.1), (firstWins + 0.5) / float32(len(recent)+1), s.toFirstWinners / (s.total + leastSupport),
		log(s.total + leastSupport), log(s.best + leastSupport), s.bestTitle, priced, log(float32(min(s.lead, 365) + 10)),
	}
}
