package transfer

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// eraser takes firms out of the record. It must meet all of the record's firms before it resolves which they are.
type eraser struct {
	scrubber
	markets map[string]*marketFirms
	links   tender.Links
	// releaseNames holds the firm of each name that only an OCDS release gives it.
	releaseNames map[string]string
}

// marketFirms is who is who in one market.
type marketFirms struct {
	bidders map[identity.Bidder]bool
	// cited holds the ids and spellings in verdicts, links and cases, which have no part in deciding who a firm is.
	cited map[string]bool
	firms *identity.Firms
	// spellings holds, by each firm's id, all its ids and names.
	spellings map[string][]string
	erased    map[string]bool // by the firm's id
}

func (e *eraser) market(name string) *marketFirms {
	if e.markets[name] == nil {
		e.markets[name] = &marketFirms{bidders: map[identity.Bidder]bool{}, cited: map[string]bool{}, erased: map[string]bool{}}
	}
	return e.markets[name]
}

func (e *eraser) meet(market, id, name string) {
	e.market(market).bidders[identity.Bidder{ID: id, Name: name}] = true
}

func (m *marketFirms) resolve(links []tender.Link) {
	m.firms = identity.Resolve(maps.Keys(m.bidders), links)
	m.spellings = map[string][]string{}
	for b := range m.bidders {
		firm := m.firms.ID(b.ID)
		m.spellings[firm] = append(m.spellings[firm], b.ID, b.Name)
	}
	for id := range m.cited {
		firm := m.firms.ID(id)
		m.spellings[firm] = append(m.spellings[firm], id)
	}
	delete(m.spellings, "")
}

// resolve finds the firms that some ids or spellings name, in every market. A firm that is found is looked for in the
// other markets under those of its ids and names that are distinctive.
func (e *eraser) resolve(wanted []string) error {
	for name, m := range e.markets {
		m.resolve(e.links.In(name))
	}
	var pending []string
	for _, id := range wanted {
		spellings, found := e.eraseEverywhere(spelling.Tidy(id), true)
		if !found {
			return fmt.Errorf("no bid, award, company, link, verdict or case is of the firm %q", id)
		}
		pending = append(pending, spellings...)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		e.add(pending[0])
		if distinctive(pending[0]) {
			spellings, _ := e.eraseEverywhere(pending[0], false)
			pending = append(pending, spellings...)
		}
	}
	for name := range e.markets {
		if e.scrub(name, identifier) != name {
			return fmt.Errorf("the market %q is named after a firm that is to be left out, so leave it out too", name)
		}
	}
	return nil
}

// eraseEverywhere marks the firms that a text names, and returns the ids and names of those that were not marked yet.
// Unless it was asked for, a name does not lead to a firm with an id of its own, which may be a namesake.
func (e *eraser) eraseEverywhere(text string, asked bool) (spellings []string, found bool) {
	for _, m := range e.markets {
		firm := m.firms.ID(text)
		if m.spellings[firm] == nil || !asked && !m.knownAs(firm, text) {
			continue
		}
		found = true
		if !m.erased[firm] {
			m.erased[firm] = true
			spellings = append(spellings, m.namesOf(firm)...)
		}
	}
	return spellings, found
}

// knownAs reports whether a text is one of a firm's ids, or fits a name that stands as one.
func (m *marketFirms) knownAs(firm, text string) bool {
	return slices.ContainsFunc(m.firms.Spellings(firm), func(id string) bool { return tender.SameFirm(id, text) })
}

func (m *marketFirms) namesOf(firm string) []string {
	names := slices.Concat(m.spellings[firm], m.firms.Spellings(firm))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// erases reports whether an id or a spelling is that of an erased firm. The empty market stands for any.
func (e *eraser) erases(market, id string) bool {
	m := e.markets[market]
	if m != nil && m.erased[m.firms.ID(id)] {
		return true
	}
	if market == "" {
		for _, m := range e.markets {
			if len(m.erased) > 0 && m.erased[m.firms.ID(id)] {
				return true
			}
		}
	}
	return false
}

// ErasedFirm is a firm that was left out, with the ids and names that it had in one market.
type ErasedFirm struct {
	Market string
	Names  []string
}

func (e *eraser) erasedFirms() (firms []ErasedFirm) {
	for _, name := range slices.Sorted(maps.Keys(e.markets)) {
		m := e.markets[name]
		for _, firm := range slices.Sorted(maps.Keys(m.erased)) {
			if name != "" {
				firms = append(firms, ErasedFirm{name, m.namesOf(firm)})
			}
		}
	}
	return firms
}

// eraseBids keeps an erased firm's amounts, with no bidder, so that the tender's screens stay as they were. Its
// alternative offers go, since with no bidder they would count as rivals.
func (e *eraser) eraseBids(o *tender.Opening) {
	erases := func(id string) bool { return e.erases(o.Market, id) }
	listed := len(o.Bids)
	o.Bids = slices.DeleteFunc(o.Bids, func(b tender.Bid) bool { return b.SetAside == tender.Alternative && erases(b.BidderID) })
	o.Offers -= float64(listed - len(o.Bids))
	for i := range o.Bids {
		b := &o.Bids[i]
		if erases(b.BidderID) {
			b.BidderID, b.BidderName = "", ""
		}
		if slices.ContainsFunc(b.Members, erases) {
			b.Members = slices.DeleteFunc(b.Members, erases)
			b.BidderID = e.scrub(b.BidderID, remark)
			b.BidderName = e.scrub(b.BidderName, remark)
		}
	}
}

// keepsLink drops also a fact whose detail is the firm, since what was left of it would tie unrelated firms.
func (e *eraser) keepsLink(l *tender.Link) bool {
	if l.OfOneFirm() && e.scrub(l.Detail, prose) != l.Detail {
		return false
	}
	return !e.erases(l.Market, l.BidderID) && !e.erases(l.Market, l.OtherID)
}

func (e *eraser) meetLink(l *tender.Link) {
	e.links.Add(*l)
	cited := e.market(l.Market).cited
	cited[l.BidderID] = true
	cited[l.OtherID] = true
}
