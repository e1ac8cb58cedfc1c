package ocds

import (
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// leastForBlanket is the number of firms from which a detail that all of them have is taken for the publisher's.
const leastForBlanket = 3

// Links gives the addresses and contacts of the tenderers and suppliers, as facts of one firm each. It leaves out what
// publishers put in place of a firm's own: a detail of the buyer or of any other party that does not bid, one that all
// the firms have, and one that a consortium's members have in common.
func (p *Process) Links() (links []tender.Link) {
	if !p.hasContacts() {
		return nil
	}
	firms, details := p.firmsDetails()
	borrowed := p.borrowedDetails(details)
	p.addBlankets(borrowed, details)
	for _, firm := range firms {
		for _, d := range details[firm] {
			if borrowed[d.key] {
				continue
			}
			link := tender.Link{Market: p.last.file.market, BidderID: firm, Relation: tender.SharedContact, Detail: d.text, Source: shorten(p.ocid + " " + d.kind)}
			if d.kind == addressKind {
				link.Relation = tender.SharedAddress
			}
			if link.Normalize() == nil {
				links = append(links, link)
			}
		}
	}
	return links
}

func (p *Process) hasContacts() bool {
	for o := range p.references() {
		if o.contact != nil {
			return true
		}
	}
	return slices.ContainsFunc(p.directory.parties, func(y party) bool { return y.contact != nil })
}

// firmsDetails gives every firm an entry, which may be empty. A party's details hold over those in a reference.
func (p *Process) firmsDetails() (firms []string, details map[string][]detail) {
	details = map[string][]detail{}
	add := func(o *org, c *contact) {
		firm, _ := p.firmID(*o)
		own, seen := details[firm]
		if !seen {
			firms = append(firms, firm)
		}
		for _, d := range c.details() {
			if !slices.ContainsFunc(own, func(held detail) bool { return held.kind == d.kind }) {
				own = append(own, d)
			}
		}
		details[firm] = own
	}
	for i := range p.directory.parties {
		if y := &p.directory.parties[i]; y.role == supplierRole {
			add(&y.org, y.contact)
		}
	}
	for o := range p.references() {
		if y := p.directory.partyOf(o); y != nil && y.role != supplierRole {
			add(o, y.contact)
		}
		add(o, o.contact)
	}
	return firms, details
}

// borrowedDetails gives the keys of the details that are probably another's than the firm's that has them.
func (p *Process) borrowedDetails(details map[string][]detail) map[string]bool {
	borrowed := map[string]bool{}
	add := func(c *contact) {
		for _, d := range c.details() {
			borrowed[d.key] = true
		}
	}
	for _, c := range p.buyersContacts() {
		add(c)
	}
	for i := range p.directory.parties {
		y := &p.directory.parties[i]
		if firm, _ := p.firmID(y.org); details[firm] == nil {
			add(y.contact)
		}
	}
	for i := range p.bids.items {
		p.addCommon(borrowed, p.bids.items[i].tenderers.items, details)
	}
	return borrowed
}

// addCommon adds the keys that two members of a consortium have, as when each is given the leader's.
func (p *Process) addCommon(keys map[string]bool, members []org, details map[string][]detail) {
	if len(members) < 2 {
		return
	}
	holder := map[string]string{}
	for _, member := range members {
		firm, _ := p.firmID(member)
		for _, d := range details[firm] {
			if earlier, held := holder[d.key]; held && earlier != firm {
				keys[d.key] = true
			}
			holder[d.key] = firm
		}
	}
}

func (p *Process) buyersContacts() (contacts []*contact) {
	for i := range p.buyer {
		contacts = append(contacts, p.buyer[i].contact)
		if y := p.directory.find(&p.buyer[i]); y != nil {
			contacts = append(contacts, y.contact)
		}
	}
	return slices.DeleteFunc(contacts, func(c *contact) bool { return c == nil })
}

// addBlankets adds the keys that all the firms have. Where the buyer has an address, the publisher gives each party its
// own, so one that all the firms share is kept.
func (p *Process) addBlankets(keys map[string]bool, details map[string][]detail) {
	if len(details) < leastForBlanket {
		return
	}
	ownAddresses := slices.ContainsFunc(p.buyersContacts(), func(c *contact) bool { return c.house() != "" })
	holders := map[[2]string]int{}
	for _, own := range details {
		for _, d := range own {
			holders[[2]string{d.kind, d.key}]++
			if holders[[2]string{d.kind, d.key}] == len(details) && (d.kind != addressKind || !ownAddresses) {
				keys[d.key] = true
			}
		}
	}
}

// Party is one firm in one process.
type Party struct{ market, ocid, firm string }

// PartyOf returns the party whose detail a link of Process.Links gives.
func PartyOf(l *tender.Link) Party {
	ocid, _, _ := strings.CutLast(l.Source, " ")
	return Party{l.Market, ocid, l.BidderID}
}

// Hash stands for the party in a large set.
func (y Party) Hash() uint64 { return xxhash.Sum64String(tender.Join(y.market, y.ocid, y.firm)) }

// Described yields the parties of which Links says all that there is, so that a detail which it lacks has been erased.
func (p *Process) Described() iter.Seq[Party] {
	return func(yield func(Party) bool) {
		for i := 0; i < len(p.directory.parties) && p.Whole(); i++ {
			firm, _ := p.firmID(p.directory.parties[i].org)
			if !yield(Party{p.last.file.market, p.ocid, spelling.Tidy(firm)}) {
				return
			}
		}
	}
}
