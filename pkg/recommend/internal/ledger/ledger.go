package ledger

import (
	"math"
	"regexp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// The facets are the fields of a notice that name one of many things.
const (
	Buyer = iota
	Category
	Region
	Province
	Municipality
	Type
	Subtype
	Procedure
	Facets
)

// The measures are the fields of a notice that are numbers.
const (
	Estimate = iota
	Duration
	Latitude
	Longitude
	Measures
)

// Query is a notice in the form that a ledger keeps.
type Query struct {
	Key      uint64 // a hash of the tender's and the lot's id
	Date     tender.Date
	Title    string
	Facets   [Facets]string    // folded
	Measures [Measures]float32 // NaN where unknown or absurd
}

// NewQuery folds a notice.
func NewQuery(n *tender.Notice) Query {
	q := Query{Key: KeyOf(n.Key), Date: n.Date, Title: n.Title}
	for f, text := range [Facets]string{n.Buyer, n.Category, n.Region, n.Province, n.Municipality, n.Type, n.Subtype, n.Procedure} {
		q.Facets[f] = plainCode(terms.Fold(text))
	}
	q.Measures[Estimate], q.Measures[Duration] = positive(n.Estimate), positive(n.DurationDays)
	q.Measures[Latitude], q.Measures[Longitude] = register.Coordinates(n.Latitude, n.Longitude)
	return q
}

// dressedCode is a numeric code as a spreadsheet saves a number, or a CPV code with its check digit. One group
// of thousands is not enough, since 42.110 is how some schemes write their levels.
var dressedCode = regexp.MustCompile(`^(?:(\d{1,3}(?:[., ]\d{3}){2,})|(\d+)[.,]0+|(\d{8})-\d)$`)

var separators = strings.NewReplacer(".", "", ",", "", " ", "")

func plainCode(text string) string {
	if parts := dressedCode.FindStringSubmatch(text); parts != nil {
		return separators.Replace(parts[1]) + parts[2] + parts[3]
	}
	return text
}

func positive(x float64) float32 {
	if !tender.Positive(float64(float32(x))) {
		return float32(math.NaN())
	}
	return float32(x)
}

// KeyOf is the hash that stands for a tender within its market.
func KeyOf(k tender.Key) uint64 { return xxhash.Sum64String(tender.Join(k.TenderID, k.LotID)) }

// Facet is one facet's column.
type Facet struct {
	Values columns.Texts // sorted; value 0 is the empty one, which stands for unknown
	Of     []int32       // for each tender
}

// Ledger has a row for each tender, the undated first and then by date. Companies are numbered in order of
// first appearance, so the first tenders alone make a ledger too.
type Ledger struct {
	Keys     []uint64
	Dates    []int32
	Titles   columns.Texts
	Facets   [Facets]Facet
	Measures [Measures][]float32
	Winners  columns.Lists[int32]

	// For each company: its id, its latest name, its first name, and the tender that gave the first.
	IDs, Names, firstNames columns.Texts
	named                  []int32
}

// Len counts the tenders.
func (l *Ledger) Len() int { return len(l.Keys) }

// NameWithin is the first name that a company had in the first n tenders, or else its id: many registers use
// the name as the id. To have a name from a later tender would give away that it is still to win one.
func (l *Ledger) NameWithin(company, n int) string {
	if name := l.firstNames.At(company); name != "" && int(l.named[company]) < n {
		return name
	}
	return l.IDs.At(company)
}

// Query returns the notice of a tender.
func (l *Ledger) Query(t int) Query {
	q := Query{Key: l.Keys[t], Date: tender.Date(l.Dates[t]), Title: l.Titles.At(t), Measures: l.MeasuresOf(t)}
	for f := range l.Facets {
		q.Facets[f] = l.Facets[f].Values.At(int(l.Facets[f].Of[t]))
	}
	return q
}

// MeasuresOf returns the measures of a tender.
func (l *Ledger) MeasuresOf(t int) (measures [Measures]float32) {
	for m := range l.Measures {
		measures[m] = l.Measures[m][t]
	}
	return measures
}

// Code writes or reads the ledger.
func (l *Ledger) Code(c *columns.Coder) {
	columns.Numbers(c, &l.Keys)
	columns.Rows(c, l.Len(), &l.Dates)
	for _, texts := range []*columns.Texts{&l.Titles, &l.IDs, &l.Names, &l.firstNames} {
		c.Texts(texts)
	}
	c.Require(l.Len() > 0 && l.Titles.Len() == l.Len() && l.IDs.Len() == l.Names.Len() && l.IDs.Len() == l.firstNames.Len(), "the ledger")
	columns.Rows(c, l.IDs.Len(), &l.named)
	for f := range l.Facets {
		c.Texts(&l.Facets[f].Values)
		columns.Rows(c, l.Len(), &l.Facets[f].Of)
		c.References(l.Facets[f].Of, l.Facets[f].Values.Len())
	}
	for m := range l.Measures {
		columns.Rows(c, l.Len(), &l.Measures[m])
	}
	columns.Nested(c, &l.Winners)
	c.References(l.Winners.Items, l.IDs.Len())
	c.Require(l.Winners.Len() == l.Len(), "the ledger's winners")
	// The format has a place for each tender's losers. It is written empty, and what an earlier file has there is dropped.
	losers := columns.Group(l.Len(), func(func(int32, int32) bool) {})
	columns.Nested(c, &losers)
}
