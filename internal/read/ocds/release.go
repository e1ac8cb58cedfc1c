package ocds

import (
	"cmp"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// null stands for a JSON null or an empty string, which erase what an earlier release said. Empty text was not stated.
const null = "\x00"

func isStated(text string) bool { return text != "" && text != null }

// release is what bidscreen keeps of one.
type release struct {
	file     *file
	number   int
	position int64

	ocid, date string
	compiled   bool
	call       call
	buyer      org
	parties    []party
	lots       []lot
	items      []item
	bids       []bid
	auctioned  []bid // the bids of auctions
	awards     []award
	statistics []statistic
}

func (r *release) problem(column, cause string) *input.Problem {
	return &input.Problem{File: r.file.name, Unit: "release", Row: r.number, Column: column, Cause: cause}
}

// lot is what a lot and a whole tender both have.
type lot struct {
	id, status, title, criteria, class, days string
	value                                    money
	bounds
}

// bounds are what may give an opening its floor, its ceiling and its number of offers.
type bounds struct {
	least, most money
	offers      string
}

// statistic is an entry of bids.statistics.
type statistic struct {
	id, measure, value string
	lots               related
}

// call is the tender section.
type call struct {
	lot
	method, methodDetails, category string
	published, start, end, opened   string
	entity                          org
	tenderers                       orgs
}

type money struct {
	amount   string
	currency string
	taxed    string   // valueAddedTaxIncluded
	exact    bool     // the amount is a JSON number
	from     *release // that stated the amount
}

// read gives the amount, or NaN and why.
func (m money) read() (x float64, currency, flaw string) {
	var n spelling.Number
	var mark string
	if m.exact {
		n = spelling.ParseExact(m.amount)
	} else if m.amount != "" {
		n, mark = spelling.ParseNumber(m.amount), m.from.file.decimal
	}
	x, ok := n.In(mark)
	currency, same := spelling.SameCurrency(spelling.CurrencyCode(m.currency), n.Currency)
	switch {
	case !same:
		flaw = input.Quote(m.amount) + " is not in the stated currency, " + input.Quote(m.currency)
	case ok, tender.Blank(m.amount):
	case n.Form >= spelling.EitherPoint:
		flaw = m.from.file.advise.On(&input.SettingError{Trouble: input.AmountUnclear, Cause: input.Quote(m.amount) + " is ambiguous"})
	default:
		flaw = input.Quote(m.amount) + " is not a number as the file writes them"
	}
	return x, currency, flaw
}

// basis says whether the amount includes VAT, if that is stated.
func (m money) basis() tender.Basis {
	if m.taxed == "" {
		return ""
	}
	switch included, ok := spelling.Truth(m.taxed); {
	case !ok:
		return ""
	case included:
		return tender.WithVAT
	}
	return tender.WithoutVAT
}

// related is the ids of a pair of fields such as relatedLots and relatedLot, which are revised apart.
type related struct{ plural, singular []string }

// ids are sorted, and must not be changed.
func (r *related) ids() []string {
	if len(r.singular) == 0 {
		return r.plural
	}
	if len(r.plural) == 0 {
		return r.singular
	}
	return sortedSet(slices.Concat(r.plural, r.singular))
}

func sortedSet(ids []string) []string {
	slices.Sort(ids)
	return slices.Compact(ids)
}

type (
	orgs  = list[org, *org]
	items = list[item, *item]
)

type bid struct {
	id, status, date    string
	submission, variant string
	value               money
	tenderers           orgs
	items               items
	relatedLots         related

	// The rest is worked out once the releases are merged.
	lots []string
	part itemPart
}

type award struct {
	id, status, date         string
	value                    money
	suppliers                orgs
	items                    items
	relatedLots, relatedBids related

	lots []string // worked out once the releases are merged
}

// item is one of a tender, a bid or an award.
type item struct {
	id, relatedItem       string
	class, quantity, unit string
	price                 money // of one unit; read only in bids
	lots                  related
}

// name is the id of the tender's item.
func (i *item) name() string { return cmp.Or(i.relatedItem, i.id) }

// org is an organisation, or a reference to one.
type org struct {
	local                         string // its id, which may mean nothing outside the release
	name                          string
	scheme, registered, legalName string // its identifier
	contact                       *contact

	// The rest is worked out in merging.
	global    string // an id that means the same everywhere, where one is known
	numbering int    // how many other firms had the local id before
}

func (o *org) stated() bool {
	return isStated(o.local) || isStated(o.name) || isStated(o.registered) || isStated(o.legalName)
}

// contact is an organisation's address and contactPoint, by the places below.
type contact [contactFields]string

const (
	street = iota
	postalCode
	locality
	region
	country
	email
	telephone
	fax
	contactFields
)

// at is empty where there is no contact.
func (c *contact) at(field int) string {
	if c == nil {
		return ""
	}
	return c[field]
}

// supplierRole stands for the roles tenderer and supplier.
const supplierRole = "supplier"

type party struct {
	org
	scale, role string
	displaced   bool // a later release gave its local id to another firm
}
