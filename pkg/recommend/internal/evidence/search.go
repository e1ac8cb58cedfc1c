package evidence

import (
	"slices"

	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
)

// These bound the work of a search, whatever the size of the history.
const (
	titleBudget   = 25_000 // entries read of the index of titles
	nameBudget    = 4000   // and of those of names
	leastCosine   = 0.08   // of a title that brings in its tender
	facetTenders  = 600    // the latest of the buyer, of the category and of each kind of place
	peersSearched = 12     // buyers like this one, and categories
	peerTenders   = 40     // the latest of each
)

// How many candidates each source gives.
const fromTenders, fromForest, fromNames = 350, 10, 5

// Search is one notice's candidates. It is not for concurrent use.
type Search struct {
	// Candidates are companies as the ledger numbers them, the best supported first.
	Candidates []int32

	*Index
	notice compactTender // a facet that the index lacks is -1
	now    int32         // the notice's day, or the history's last if that is earlier
	lead   int32         // days from then to the notice

	terms                    terms.Terms
	title, buyerName         terms.Matches // among tenders, and among buyers
	tradeInName, placeInName terms.Matches // the title and the buyer, among companies' names

	// For each value of a facet, how much it is like the notice's.
	buyerPeer, categoryLike, categoryPeer, regionLike []float32
	// For each category, its weight among the tenders with a similar title.
	implied    []float32
	impliedSum float32

	neighbours tally // how near each buyer is

	votes   []forest.Vote
	alike   tally // for each company, the likeness of the closest title among the similar tenders that it won
	support tally // for each company
	visited []uint64
	// Over the visited tenders: the sum of their likeness, the part that went to first-time winners, and the
	// greatest likeness of a tender and of a title.
	total, toFirstWinners, best, bestTitle float32
	// The likeness of the work of those whose locality is known, and the same weighted by that.
	locatedWork, localWork float32
}

// Search draws candidates from similar tenders, from the forest and from the companies' names. The notice's
// own tender is passed over, should the history hold it. Close the search when done.
func (x *Index) Search(q *ledger.Query) *Search {
	s, _ := x.searches.Get().(*Search)
	if s == nil {
		table := func(facet int) []float32 { return make([]float32, x.byValue[facet].Len()) }
		s = &Search{
			Index: x, buyerPeer: table(ledger.Buyer), categoryLike: table(ledger.Category), categoryPeer: table(ledger.Category),
			implied: table(ledger.Category), regionLike: table(ledger.Region), neighbours: tally{weights: table(ledger.Buyer)},
			alike:   tally{weights: make([]float32, x.wins.Len())},
			support: tally{weights: make([]float32, x.wins.Len())}, visited: make([]uint64, len(x.tenders)/64+1),
		}
	}
	s.read(q)
	s.gather(q)
	s.votes = x.forest.Top(q, 4*fromForest)
	s.choose()
	return s
}

// Close gives up the search's room.
func (s *Search) Close() { s.searches.Put(s) }

func (s *Search) having(facet int) []int32 {
	if v := s.notice.facets[facet]; v > 0 {
		return s.byValue[facet].At(int(v))
	}
	return nil
}

func (s *Search) read(q *ledger.Query) {
	s.notice = compactTender{key: q.Key}
	s.notice.measure(q.Measures)
	for f, text := range q.Facets {
		s.notice.facets[f] = -1
		if place, found := s.ledger.Facets[f].Values.Find(text); found && text != "" {
			s.notice.facets[f] = int32(place)
		}
	}
	s.now, s.lead = s.tenders[len(s.tenders)-1].date, 0
	if q.Date.Known() && s.now != 0 {
		s.now, s.lead = min(s.now, int32(q.Date)), max(0, int32(q.Date)-s.now)
	}
	s.terms = terms.Split(s.terms, q.Title)
	s.titles.Search(s.terms, titleBudget, &s.title)
	s.names.Search(s.terms, nameBudget, &s.tradeInName)
	s.terms = terms.Split(s.terms, q.Facets[ledger.Buyer]+" "+q.Facets[ledger.Municipality])
	s.buyers.Search(s.terms, nameBudget, &s.buyerName)
	s.names.Search(s.terms, nameBudget, &s.placeInName)
}

// gather sums, for each company, the likeness of the tenders that it won.
func (s *Search) gather(q *ledger.Query) {
	s.support.reset()
	s.alike.reset()
	clear(s.visited)
	s.locatedWork, s.localWork = 0, 0
	s.total, s.best, s.bestTitle, s.toFirstWinners = 0, 0, 0, 0
	buyers := s.peersOfBuyers.At(int(max(0, s.notice.facets[ledger.Buyer])))
	categories := s.peersOfCategories.At(int(max(0, s.notice.facets[ledger.Category])))
	spread(s.buyerPeer, buyers)
	for _, buyer := range s.buyerName.Found { // a like name makes a peer too, so that a new buyer has some
		if c := s.buyerName.Cosine[buyer]; buyer != s.notice.facets[ledger.Buyer] {
			raise(&s.buyerPeer[buyer], c*c/2)
		}
	}
	byName := tally{weights: s.buyerName.Cosine, found: s.buyerName.Found}
	likeNames := byName.heaviest(peersSearched)
	neighbours := s.spreadNeighbours(likeNames)
	spread(s.categoryPeer, categories)
	s.spreadPrefixes(s.regionLike, ledger.Region, q.Facets[ledger.Region], 0)
	first, end := s.spreadPrefixes(s.categoryLike, ledger.Category, q.Facets[ledger.Category], facetTenders/2)

	clear(s.implied)
	s.impliedSum = 0.001
	for _, t := range s.title.Found {
		if c := s.title.Cosine[t]; c >= leastCosine {
			s.visit(t)
			s.implied[s.tenders[t].facets[ledger.Category]] += c * c * c
			s.impliedSum += c * c * c
		}
	}
	for f := range s.byValue {
		s.visit(latest(s.having(f), facetTenders)...)
	}
	for v := first; v < end; v++ {
		s.visit(latest(s.byValue[ledger.Category].At(v), 1+facetTenders/(end-first))...)
	}
	for _, k := range buyers[:min(len(buyers), peersSearched)] {
		s.visit(latest(s.byValue[ledger.Buyer].At(int(k.value)), peerTenders)...)
	}
	for _, k := range categories[:min(len(categories), peersSearched)] {
		s.visit(latest(s.byValue[ledger.Category].At(int(k.value)), peerTenders)...)
	}
	for _, buyer := range slices.Concat(likeNames, neighbours) {
		s.visit(latest(s.byValue[ledger.Buyer].At(int(buyer)), peerTenders)...)
	}
	// With little or nothing to go on, those who have won lately are the best guess.
	for t := len(s.tenders) - 1; t >= max(0, len(s.tenders)-facetTenders) && len(s.support.found) < fromTenders; t-- {
		s.visit(int32(t))
	}
}

func (s *Search) visit(tenders ...int32) {
	var l likeness
	for _, t := range tenders {
		word, bit := &s.visited[t/64], uint64(1)<<(t%64)
		if *word&bit != 0 || s.tenders[t].key == s.notice.key {
			continue
		}
		*word |= bit
		s.compare(t, &l)
		winners := s.ledger.Winners.At(int(t))
		share := 2 * l.overall / (1 + sqrt(float32(len(winners))))
		for _, c := range winners {
			s.support.add(c, share)
			if l.similar() {
				s.alike.raise(c, l.title)
			}
		}
		if locality, known := s.geography.localityAt(t); known {
			s.locatedWork += l.what * l.what
			s.localWork += l.what * l.what * locality
		}
		s.total += l.overall
		s.toFirstWinners += l.overall * s.firstWins[t]
		raise(&s.best, l.overall)
		raise(&s.bestTitle, l.title)
	}
}

// SimilarWinners yields the winners of the similar tenders that were found, each with the likeness of its closest title.
func (s *Search) SimilarWinners(yield func(company int32, likeness float32) bool) {
	for _, c := range s.alike.found {
		if !yield(c, s.alike.weights[c]) {
			return
		}
	}
}

// WonSimilar reports whether a company is among the SimilarWinners.
func (s *Search) WonSimilar(company int32) bool { return s.alike.weights[company] > 0 }

func (s *Search) choose() {
	s.Candidates = s.support.heaviest(fromTenders)
	also := func(c int32) {
		if !slices.Contains(s.Candidates, c) {
			s.Candidates = append(s.Candidates, c)
		}
	}
	for _, v := range s.votes[:min(len(s.votes), fromForest)] {
		also(v.Class)
	}
	named := tally{weights: s.tradeInName.Cosine, found: s.tradeInName.Found}
	for _, c := range named.heaviest(fromNames) {
		also(c)
	}
}
