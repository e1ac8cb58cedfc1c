package evidence

import (
	"math"
	"math/bits"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
)

// Width is the number of features. Changing any of them needs a new version of the model file.
const Width = candidateWidth + noticeWidth

const candidateWidth, noticeWidth = 65, 11

// recordTenders is how many of a company's latest wins, and of its latest other bids, are compared with a notice.
const recordTenders = 64

// maxPartners is how many of a tender's winners are read for that.
const maxPartners = 32

// stat is the sum and the greatest of numbers from 0 up.
type stat struct{ sum, most float32 }

func (s *stat) add(x float32) {
	s.sum += x
	raise(&s.most, x)
}

// record sums up how some of a company's tenders compare with the notice. A name of two words is the product
// of those likenesses, and month is a weight that halves in twenty days.
type record struct {
	overall, title, category, categoryKin, buyerKin, place, buyerName, price, month stat
	buyer, buyerMonth, buyerTitle, buyerCategory, buyerSame                         stat // of this buyer's only
	placeTitle, placeCategory, kinTitle, kinCategory                                stat
	titleCategory, titleMonth, titlePrice, closeTitle, repeat                       stat

	tenders, buyers, lately, oldest                 float32
	region, town, regions                           float32 // its tenders in the notice's, and how many it works in
	sameCategory, implied, kind, subtype, procedure float32
	duration, priceGap, samePrice, samePriceBuyer   float32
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
		title, category, month := l.title*l.title, l.category*l.category, 20/(20+l.age)
		r.tenders++
		r.overall.add(l.overall)
		r.title.add(title)
		r.category.add(category)
		r.categoryKin.add(l.categoryKin)
		r.buyerKin.add(l.buyerKin)
		r.place.add(l.place)
		r.buyerName.add(s.buyerName.Cosine[p.facets[ledger.Buyer]])
		r.price.add(l.price)
		r.month.add(month)
		r.placeTitle.add(l.place * title)
		r.placeCategory.add(l.place * category)
		r.kinTitle.add(l.buyerKin * title)
		r.kinCategory.add(l.buyerKin * category)
		r.titleCategory.add(title * category)
		r.titleMonth.add(title * month)
		r.titlePrice.add(title * l.price * l.price)
		r.closeTitle.add(title * title * l.lately)
		if l.buyer > 0 {
			r.buyer.add(l.price)
			r.buyerMonth.add(month)
			r.buyerTitle.add(title)
			r.buyerCategory.add(category)
			r.buyerSame.add(s.same(p, ledger.Category) * l.lately)
		}
		r.region, r.town = r.region+s.same(p, ledger.Region), r.town+s.same(p, ledger.Municipality)
		regions |= 1 << (p.facets[ledger.Region] % 64)
		r.sameCategory += s.same(p, ledger.Category)
		r.kind, r.subtype, r.procedure = r.kind+s.same(p, ledger.Type), r.subtype+s.same(p, ledger.Subtype), r.procedure+s.same(p, ledger.Procedure)
		r.lately, r.duration = r.lately+l.lately, r.duration+closeness(s.notice.duration, p.duration)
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

const faint = 1e-5 // of support

// Prior is a candidate's fixed score, as a logit against the outsider's 0. The outsider's support is that of the
// similar tenders that went to a first-time winner, and of one more like the closest.
func (s *Search) Prior(company int32) float32 {
	return log(s.support.weights[company]+faint) - log(s.debutants+s.best+faint)
}

// Describe writes a candidate's features, which are all finite.
func (s *Search) Describe(company int32, row []float32) {
	w, lost := s.record(company, s.wins.At(int(company))), s.record(company, s.losses.At(int(company)))
	var vote float32
	for _, v := range s.votes {
		if v.Class == company {
			vote = float32(v.Share)
		}
	}
	each, support := 1/max(1, w.tenders), s.support.weights[company]
	*(*[candidateWidth]float32)(row) = [candidateWidth]float32{
		log(support + faint), sqrt(support / (s.total + faint)), log(w.overall.most + faint), sqrt(w.overall.most / (s.best + faint)), log(w.overall.sum*each + faint),
		log(w.tenders + 0.5), log(w.lately + 0.05), log(w.month.sum + 0.02), log(w.month.most + 0.01), log(w.oldest + 10),
		sqrt(w.title.most), sqrt(w.title.most) / (s.bestTitle + 0.05), log(w.title.sum + 0.005), sqrt(w.title.sum * each),
		log(w.closeTitle.sum + 0.001), log(w.titleMonth.sum + 0.001), sqrt(w.titlePrice.most), log(w.titleCategory.sum + 0.003),
		log(w.buyer.sum + 0.2), w.buyer.most, w.buyer.sum * each, log(w.buyerMonth.sum + 0.02), sqrt(w.buyerMonth.most),
		sqrt(w.buyerTitle.most), log(w.buyerTitle.sum + 0.005), w.buyerCategory.most, log(w.buyerSame.sum + 0.1),
		w.category.most, w.category.sum * each, log(w.category.sum + 0.05), log(w.sameCategory + 0.3), w.categoryKin.most, w.categoryKin.sum * each,
		w.buyerKin.most, w.buyerKin.sum * each, log(w.kinTitle.sum + 0.001), log(w.kinCategory.sum + 0.01), w.buyerName.most,
		w.place.most, w.place.sum * each, log(w.placeTitle.sum + 0.005), w.placeCategory.most,
		w.price.sum * each, min(max(w.priceGap*each, -5), 5), w.duration * each, w.kind * each, (w.subtype + w.procedure) * each, w.shared * each,
		sqrt(s.tradeInName.Cosine[company]), sqrt(s.placeInName.Cosine[company]), sqrt(vote),
		log(w.samePrice + 0.5), log(w.samePriceBuyer + 0.5), log(w.buyers + 0.5), w.buyers * each,
		log(w.partners/(s.total+faint) + 0.001), log(w.implied + 0.003), sqrt(w.implied * each), log(w.repeat.most + faint),
		log(lost.overall.sum + faint), log(lost.buyerMonth.sum + 0.02),
		log(w.region + 0.3), w.region * each, w.town * each, log(w.regions+0.5) * (1 - min(1, w.region)),
	}
	s.describeNotice(row, 0)
}

// DescribeOutsider writes the features that stand for every company that is not a candidate.
func (s *Search) DescribeOutsider(row []float32) {
	clear(row)
	s.describeNotice(row, 1)
}

func (s *Search) describeNotice(row []float32, outsider float32) {
	count := func(facet int) float32 { return log(float32(len(s.having(facet)) + 1)) }
	var debuts, month float32
	recent := latest(s.having(ledger.Buyer), 100)
	for _, t := range recent {
		debuts, month = debuts+s.debuts[t], month+20/(20+abs(float32(s.now-s.tenders[t].date)))
	}
	var priced float32
	if !math.IsNaN(float64(s.notice.price)) {
		priced = 1
	}
	*(*[noticeWidth]float32)(row[candidateWidth:]) = [noticeWidth]float32{
		outsider, count(ledger.Buyer), count(ledger.Category), log(month + 0.1), (debuts + 0.5) / float32(len(recent)+1), s.debutants / (s.total + faint),
		log(s.total + faint), log(s.best + faint), s.bestTitle, priced, log(float32(min(s.lead, 365) + 10)),
	}
}
