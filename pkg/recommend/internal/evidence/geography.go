package evidence

import (
	"math"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
)

// Geography is what the awards say of which buyers are neighbours, and of which work is local. The zero value, which a
// model of an earlier release has, says nothing.
type Geography struct {
	neighbours columns.Lists[int32] // of each buyer, the nearest first
	nearness   []uint8              // beside neighbours.Items, in levels
	// locality has, for each tender, how near its winners' other work is: in levels, or unknown.
	locality []uint8
}

// A number from 0 to 1 is stored as one of few levels, which compress well.
const levels, unknown = 32, math.MaxUint8

func toLevel(share float32) uint8   { return uint8(share*levels + 0.5) }
func fromLevel(level uint8) float32 { return float32(level) / levels }

// Code writes or reads the geography of a ledger.
func (g *Geography) Code(c *columns.Coder, l *ledger.Ledger) {
	buyers := l.Facets[ledger.Buyer].Values.Len()
	columns.Nested(c, &g.neighbours)
	columns.Rows(c, len(g.neighbours.Items), &g.nearness)
	columns.Rows(c, l.Len(), &g.locality)
	c.References(g.neighbours.Items, buyers)
	c.Require(g.neighbours.Len() == buyers, "the buyers' neighbours")
}

func (x *Index) survey(buyers, titles, companies *terms.Corpus) *Geography {
	g, count := &Geography{}, x.byValue[ledger.Buyer].Len()
	words := x.tiesOfWords(buyers, titles, companies)
	all := newNetwork(count, words, x.tiesOfWinners()).neighbours()
	var others []int32
	for buyer := range count {
		others = others[:0]
		for _, n := range all.At(buyer) {
			others = append(others, n.buyer)
			g.nearness = append(g.nearness, toLevel(n.weight))
		}
		g.neighbours.Append(others...)
	}
	// Shared winners must not say who is near here, or all work would look local.
	byWords := newNetwork(count, words).neighbours()
	g.locality = make([]uint8, len(x.tenders))
	near := make([]float32, count)
	for buyer := range count {
		for _, n := range byWords.At(buyer) {
			near[n.buyer] = n.weight
		}
		for _, t := range x.byValue[ledger.Buyer].At(buyer) {
			g.locality[t] = x.localityOf(t, near)
		}
		for _, n := range byWords.At(buyer) {
			near[n.buyer] = 0
		}
	}
	return g
}

// otherWins is how many of a winner's latest wins say where it works.
const otherWins = 32

// buysWidely reports whether most of the latest tenders of a tender's buyer are known to lie elsewhere.
func (x *Index) buysWidely(p *compactTender) bool {
	tenders := latest(x.byValue[ledger.Buyer].At(int(p.facets[ledger.Buyer])), otherWins)
	var near float32
	for _, t := range tenders {
		near += p.nearness(&x.tenders[t], 1)
	}
	return 2*near < float32(len(tenders))
}

// localityOf takes how near each buyer is to that of the tender. Wins from the same buyer count only if it buys in many
// places, since they would otherwise be near whatever the work.
func (x *Index) localityOf(t int32, near []float32) uint8 {
	p, winners := &x.tenders[t], x.ledger.Winners.At(int(t))
	anyBuyer := p.facets[ledger.Buyer] == 0 || x.buysWidely(p)
	var sum, count float32
	for _, winner := range winners[:min(len(winners), maxPartners)] {
		var own, wins float32
		for _, other := range latest(x.wins.At(int(winner)), otherWins) {
			q := &x.tenders[other]
			if buyer := q.facets[ledger.Buyer]; other != t && (anyBuyer || buyer != p.facets[ledger.Buyer]) {
				own += p.nearness(q, near[buyer])
				wins++
			}
		}
		if wins > 0 {
			sum += own / wins
			count++
		}
	}
	if count == 0 {
		return unknown
	}
	return toLevel(sum / count)
}

// nearness is from 0 to 1. It goes by the tenders' places where they can be compared, and otherwise by their buyers'.
func (p *compactTender) nearness(q *compactTender, ofBuyers float32) float32 {
	if p.sameArea(q) {
		return 1
	}
	if separation := p.point.Separation(&q.point); !math.IsNaN(float64(separation)) {
		return nearby / (nearby + separation)
	}
	for facet := ledger.Region; facet < placeFacets; facet++ {
		if p.facets[facet] > 0 && q.facets[facet] > 0 {
			return 0
		}
	}
	return ofBuyers
}

// sameArea is true of tenders that name the same region, province or municipality, or lie close together.
func (p *compactTender) sameArea(q *compactTender) bool {
	for facet := ledger.Region; facet < placeFacets; facet++ {
		if p.facets[facet] > 0 && p.facets[facet] == q.facets[facet] {
			return true
		}
	}
	return p.point.Separation(&q.point) <= nearby
}

func (g *Geography) localityAt(t int32) (locality float32, known bool) {
	if len(g.locality) == 0 || g.locality[t] == unknown {
		return 0, false
	}
	return fromLevel(g.locality[t]), true
}
