package index

import (
	"slices"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// mostNamesakes bounds the firms and spellings of one name that are compared.
const mostNamesakes = 100

// knownAs lists the firm whose profile has an alias.
func knownAs(market, alias string) List { return listOf("alias", market, alias) }

// namesakes lists the firms that bear a name under any legal form, and the spellings of it that have only verdicts.
func namesakes(market, name string) List {
	return listOf("namesakes", market, tender.ParseName(name).Stem)
}

// namesakesOf gives those lists for each of a firm's ids that may be a name.
func namesakesOf(firm *report.Entry) (lists []List) {
	for _, b := range biddersOf(firm) {
		if tender.NameOnly(b.ID, b.Name) {
			lists = append(lists, namesakes(firm.Market, b.ID))
		}
	}
	return lists
}

// biddersOf gives a firm's ids as identities take them. Only its own is known to have a name.
func biddersOf(firm *report.Entry) (bidders []identity.Bidder) {
	for _, id := range firm.IDs() {
		bidders = append(bidders, identity.Bidder{ID: id, Name: id})
	}
	if firm.Profiled() && len(bidders) == 1 {
		bidders[0].Name = firm.Profile.Name
	}
	return bidders
}

// identityLists are those by which a firm is found under its other spellings.
func (e *Entry) identityLists() []List {
	if e.Kind != report.KindFirm || e.n == 0 {
		return nil
	}
	lists := namesakesOf(&e.Entry)
	for _, alias := range e.IDs()[1:] {
		lists = append(lists, knownAs(e.Market, alias))
	}
	return lists
}

// respelled reports whether a firm's ids have changed, or it is new and may have verdicts under another spelling.
func (c *change) respelled() bool {
	if c.Kind != report.KindFirm {
		return false
	}
	return !slices.Equal(c.IDs(), c.before.IDs()) || c.Profiled() != c.before.Profiled() && len(namesakesOf(&c.Entry.Entry)) > 0
}

// Resolve is Get, but it finds a firm by any of its ids and spellings.
func (x *Index) Resolve(r report.Ref) (*Entry, error) { return x.resolve(x.readers, r) }

func (x *Index) resolve(s *statements, r report.Ref) (*Entry, error) {
	e, err := x.get(s, r)
	if err != nil || r.Kind != report.KindFirm || e.Profiled() {
		return e, err
	}
	owners, err := x.list(s, []List{knownAs(r.Market, r.ID)}, "", 1)
	if err != nil {
		return e, err
	}
	if len(owners.Entries) > 0 {
		return owners.Entries[0], nil
	}
	alike, err := x.list(s, []List{namesakes(r.Market, r.ID)}, "", mostNamesakes)
	if firm := bearer(alike.Entries, r.ID); firm != nil {
		return firm, err
	}
	return e, err
}

// bearer finds, among namesakes, the one firm that a spelling fits, which no bid has used.
func bearer(namesakes []*Entry, spelling string) *Entry {
	var bidders []identity.Bidder
	var links []tender.Link
	var firms []*Entry
	for _, e := range namesakes {
		if !e.Profiled() {
			continue
		}
		bidders = append(bidders, biddersOf(&e.Entry)...)
		for _, alias := range e.Profile.Aliases {
			links = append(links, tender.Link{BidderID: e.ID, OtherID: alias, Relation: tender.Same})
		}
		for _, other := range firms {
			links = append(links, tender.Link{BidderID: e.ID, OtherID: other.ID, Relation: tender.Distinct})
		}
		firms = append(firms, e)
	}
	id := identity.Resolve(slices.Values(bidders), links).ID(spelling)
	if i := slices.IndexFunc(firms, func(e *Entry) bool { return slices.Contains(e.IDs(), id) }); i >= 0 {
		return firms[i]
	}
	return nil
}

// ListOf reads one of an entry's lists, such as TendersOf. A firm's takes in those under all its ids and spellings.
func (x *Index) ListOf(e *report.Entry, list func(report.Ref) List, after string, limit int) (Page, error) {
	lists, err := x.listsOf(x.readers, e, list)
	if err != nil {
		return Page{}, err
	}
	return x.list(x.readers, lists, after, limit)
}

// listsOf always gives the entry's own list, even with an error.
func (x *Index) listsOf(s *statements, e *report.Entry, list func(report.Ref) List) ([]List, error) {
	lists := []List{list(e.Ref)}
	if e.Kind != report.KindFirm || !e.Profiled() {
		return lists, nil
	}
	for _, alias := range e.Profile.Aliases {
		lists = append(lists, list(report.FirmRef(e.Market, alias)))
	}
	names := namesakesOf(e)
	if len(names) == 0 {
		return lists, nil
	}
	alike, err := x.list(s, names, "", mostNamesakes)
	for _, other := range alike.Entries {
		if other.Profiled() {
			continue
		}
		if firm := bearer(alike.Entries, other.ID); firm != nil && firm.ID == e.ID {
			lists = append(lists, list(other.Ref))
		}
	}
	return lists, err
}
