package ties

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/bidscreen/bidscreen/internal/dictionary"
	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MostSharing is how many firms may share an address or a contact that still links them. More are taken for an office
// block, an agent or a placeholder: a family of firms that bid for each other is seldom over half as large.
const MostSharing = 10

// circle is a set of firms of which any two have a tie.
type circle struct {
	relation tender.Relation
	detail   string
	// chained is true where the links join the firms only by way of each other.
	chained bool
	firms   []string // ascending
}

var grounds = map[tender.Relation]string{
	tender.Same:           "are taken to be one firm",
	tender.SharedOwner:    "share an owner",
	tender.SharedDirector: "share a director",
	tender.SharedAddress:  "share an address",
	tender.SharedContact:  "share a contact",
}

// relations are in the order in which ties are listed, the closest first.
var relations = []tender.Relation{tender.Same, tender.SharedOwner, tender.SharedDirector, tender.SharedAddress, tender.SharedContact}

func (c *circle) ground() string {
	switch {
	case c.chained:
		return "are linked by ownership through other firms"
	case c.detail != "":
		return grounds[c.relation] + " (" + wording.Shorten(c.detail, shownRunes) + ")"
	}
	return grounds[c.relation]
}

// rank puts first the circle that says most of a pair.
func (c *circle) rank() int {
	switch {
	case c.chained:
		return 2
	case c.detail == "":
		return 1
	}
	return 0
}

func (c *circle) compare(o *circle) int {
	return cmp.Or(slices.Index(relations, c.relation)-slices.Index(relations, o.relation), c.rank()-o.rank(),
		cmp.Compare(c.detail, o.detail), slices.Compare(c.firms, o.firms))
}

func crowded(relation tender.Relation, firms int) bool {
	return firms > MostSharing && (relation == tender.SharedAddress || relation == tender.SharedContact)
}

// shared is something that firms can share, such as one address under all its spellings.
type shared struct {
	relation tender.Relation
	key      string
}

// holding says that one firm has something.
type holding struct {
	shared
	firm string
}

// statements are a market's links once each id is read as its firm's, so that a link under one spelling replaces that
// under another.
type statements struct {
	firms *identity.Firms
	pairs map[pairing]*tender.Link
	facts map[holding]*tender.Link
}

func newStatements(firms *identity.Firms, links []tender.Link) *statements {
	s := &statements{firms, map[pairing]*tender.Link{}, map[holding]*tender.Link{}}
	for i := range links {
		switch link := &links[i]; {
		case link.Relation.OfIdentity():
		case link.OfOneFirm():
			s.addFact(link)
		default:
			s.pairs[pairingOf(string(link.Relation), firms.ID(link.BidderID), firms.ID(link.OtherID))] = link
		}
	}
	return s
}

// addFact lets a source take back only its own word. A link without a source that takes a fact back holds over them all.
func (s *statements) addFact(link *tender.Link) {
	fact := holding{sharedIn(link), s.firms.ID(link.BidderID)}
	before := s.facts[fact]
	switch {
	case link.Withdrawn && link.Source != "":
	case before == nil, link.Withdrawn, before.Withdrawn && link.Source == "":
		s.facts[fact] = link
	case !before.Withdrawn && link.Detail < before.Detail: // so that the order of arrival does not choose the spelling
		s.facts[fact] = link
	}
}

func sharedIn(link *tender.Link) shared {
	return shared{link.Relation, detailKey(link.Relation, link.Detail)}
}

func (s *statements) denied() map[pairing]bool {
	denied := map[pairing]bool{}
	for pair, link := range s.pairs {
		if link.Withdrawn {
			denied[pair] = true
		}
	}
	return denied
}

// circles lists them all, in the order of their ranks.
func (s *statements) circles() []*circle {
	all := slices.Concat(s.ofOneFirm(), s.byDetail())
	for _, relation := range relations {
		all = append(all, s.ofBarePairs(relation)...)
	}
	slices.SortFunc(all, (*circle).compare)
	return all
}

// ofOneFirm gives a circle to each firm that has several ids, under which it can bid against itself.
func (s *statements) ofOneFirm() (circles []*circle) {
	merged := map[string]bool{}
	for _, firm := range s.firms.Renamed() {
		if !merged[firm] {
			merged[firm] = true
			circles = append(circles, &circle{relation: tender.Same, firms: []string{firm}})
		}
	}
	return circles
}

// byDetail gathers the firms that have each owner, director, address or contact that a link spells out.
func (s *statements) byDetail() []*circle {
	byShared := map[shared]*circle{}
	add := func(link *tender.Link, firms ...string) {
		thing := sharedIn(link)
		if link.Withdrawn || thing.key == "" {
			return
		}
		c := cmp.Or(byShared[thing], &circle{relation: link.Relation, detail: link.Detail})
		c.detail = min(c.detail, link.Detail)
		c.firms = append(c.firms, firms...)
		byShared[thing] = c
	}
	for fact, link := range s.facts {
		add(link, fact.firm)
	}
	for pair, link := range s.pairs {
		add(link, pair.a, pair.b)
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(byShared)), func(c *circle) bool {
		slices.Sort(c.firms)
		c.firms = slices.Compact(c.firms)
		return len(c.firms) < 2 || crowded(c.relation, len(c.firms))
	})
}

// ofBarePairs gives the circles of the links that do not say what is shared. Those that hang together are counted as
// one address or contact, and as one family of owners.
func (s *statements) ofBarePairs(relation tender.Relation) (circles []*circle) {
	var firms dictionary.Dictionary
	network := simple.NewUndirectedGraph()
	for pair, link := range s.pairs {
		if link.Relation == relation && !link.Withdrawn && pair.a != pair.b && sharedIn(link).key == "" {
			network.SetEdge(simple.Edge{F: simple.Node(firms.Code(pair.a)), T: simple.Node(firms.Code(pair.b))})
		}
	}
	for _, component := range topo.ConnectedComponents(network) {
		if crowded(relation, len(component)) {
			continue
		}
		family := &circle{relation: relation, chained: true}
		for _, node := range component {
			firm := firms.Text(uint32(node.ID()))
			family.firms = append(family.firms, firm)
			for others := network.From(node.ID()); others.Next(); {
				if other := firms.Text(uint32(others.Node().ID())); firm < other {
					circles = append(circles, &circle{relation: relation, firms: []string{firm, other}})
				}
			}
		}
		if relation == tender.SharedOwner && len(component) > 2 {
			slices.Sort(family.firms)
			circles = append(circles, family)
		}
	}
	return circles
}
