package ocds

import (
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// null stands for a JSON null, which erases what an earlier release said. Empty text was not stated.
const null = "\x00"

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
	bids       []bid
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
	lots               []string
}

// call is the tender section.
type call struct {
	lot
	method, methodDetails, category string
	published, start, end, opened   string
	entity                          org
	tenderers                       []org
}

type money struct {
	amount   string
	currency string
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
	stated, _ := spelling.Currency(m.currency)
	currency, same := spelling.SameCurrency(stated, n.Currency)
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

type bid struct {
	id, status, date string
	value            money
	tenderers        []org
	lots             []string
}

type award struct {
	id, status, date string
	value            money
	suppliers        []org
	lots, bids       []string
}

// org is a reference to an organisation.
type org struct {
	local  string // its id, which may mean nothing outside the release
	global string // an id that means the same everywhere, where one is known
	name   string
}

type party struct {
	org
	registered              string // identifier.id
	region, locality, scale string
	supplies                bool
	release                 *release // that lists it
}
