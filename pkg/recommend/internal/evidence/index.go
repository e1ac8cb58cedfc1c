package evidence

import (
	"math"
	"sync"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
)

// Prepared is a ledger made ready for indexing.
type Prepared struct {
	ledger  *ledger.Ledger
	tenders []compactTender
	titles  *terms.Corpus
	buyers  *terms.Corpus
}

// compactTender is what comparing a tender needs, in one line of the cache.
type compactTender struct {
	key             uint64
	facets          [ledger.Facets]int32
	date            int32
	price, duration float32 // logarithms
	point           register.Point
}

func (p *compactTender) measure(m [ledger.Measures]float32) {
	p.price, p.duration = float32(math.Log(float64(m[ledger.Estimate]))), float32(math.Log(float64(m[ledger.Duration])))
	p.point = register.PointAt(m[ledger.Latitude], m[ledger.Longitude])
}

// Prepare takes a ledger with the corpus of its titles.
func Prepare(l *ledger.Ledger, titles *terms.Corpus) *Prepared {
	a := &Prepared{ledger: l, titles: titles, tenders: make([]compactTender, l.Len())}
	a.buyers = terms.NewCorpus(&l.Facets[ledger.Buyer].Values)
	for t := range a.tenders {
		p := &a.tenders[t]
		p.key, p.date = l.Keys[t], l.Dates[t]
		p.measure(l.MeasuresOf(t))
		for f := range p.facets {
			p.facets[f] = l.Facets[f].Of[t]
		}
	}
	return a
}

// Index answers from the first tenders of a ledger. It is safe for concurrent use.
type Index struct {
	ledger            *ledger.Ledger
	tenders           []compactTender
	forest            *ledger.Forest
	geography         *Geography
	titles, names     *terms.Index
	buyers            *terms.Index
	byValue           [placeFacets]columns.Lists[int32] // each value's tenders, rising
	wins              columns.Lists[int32]              // each company's tenders, rising
	peersOfBuyers     columns.Lists[peer]
	peersOfCategories columns.Lists[peer]
	firstWins         []float32 // for each tender, the share of its winners that had never won
	placed            bool      // most tenders have a place
	searches          sync.Pool
}

// placeFacets counts the facets up to the last that names a place. Tenders are looked up by these.
const placeFacets = ledger.Municipality + 1

// Index indexes the first n tenders, as if no later one had been held. The forest must know no later one either,
// nor the geography, which is worked out where it is nil.
func (a *Prepared) Index(n int, forest *ledger.Forest, geography *Geography) *Index {
	l, companies := a.ledger, a.ledger.IDs.Len()
	x := &Index{ledger: l, tenders: a.tenders[:n], forest: forest, geography: geography, firstWins: make([]float32, n)}
	var indexing sync.WaitGroup
	indexing.Go(func() { x.titles = a.titles.Index(n) })
	if n < l.Len() {
		_, end := l.Winners.Span(n - 1)
		companies = 0
		for _, c := range l.Winners.Items[:end] {
			companies = max(companies, int(c)+1)
		}
	}
	x.wins = columns.Invert(companies, n, l.Winners.At)
	names := columns.TextsOf(companies, func(c int) string {
		if !x.Won(int32(c)) { // an earlier file also lists those who only lost
			return ""
		}
		return l.NameWithin(c, n)
	})
	nameWords := terms.NewCorpus(&names)
	x.names = nameWords.Index(companies)
	x.buyers = a.buyers.Index(l.Facets[ledger.Buyer].Values.Len())
	for f := range x.byValue {
		x.byValue[f] = columns.Invert(l.Facets[f].Values.Len(), n, func(t int) []int32 { return l.Facets[f].Of[t : t+1] })
	}
	for c := range companies {
		if wins := x.wins.At(c); len(wins) > 0 {
			x.firstWins[wins[0]] += 1 / float32(len(l.Winners.At(int(wins[0]))))
		}
	}
	withPlace := 0
	for t := range x.tenders {
		if x.tenders[t].hasPlace() {
			withPlace++
		}
	}
	x.placed = 2*withPlace > n
	x.peersOfBuyers, x.peersOfCategories = x.peers(ledger.Buyer), x.peers(ledger.Category)
	if geography == nil {
		x.geography = x.survey(a.buyers, a.titles, nameWords)
	}
	indexing.Wait()
	return x
}

// Geography is for storing beside the ledger, since it takes long to work out.
func (x *Index) Geography() *Geography { return x.geography }

// Won reports whether a company has won anything.
func (x *Index) Won(company int32) bool { return len(x.wins.At(int(company))) > 0 }

// WonTender reports whether a company won the tender with the given key.
func (x *Index) WonTender(company int32, key uint64) bool {
	for _, t := range x.wins.At(int(company)) {
		if x.tenders[t].key == key {
			return true
		}
	}
	return false
}

func latest[T any](rising []T, n int) []T { return rising[max(0, len(rising)-n):] }
