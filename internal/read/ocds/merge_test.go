package ocds_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

type object = map[string]any

// publisher draws releases that state, restate, correct and erase every field that is read.
type publisher struct{ *rand.Rand }

// some keeps about so many in ten of an object's members.
func (p publisher) some(tenths int, members ...any) object {
	o := object{}
	for i := 0; i < len(members); i += 2 {
		if p.IntN(10) < tenths {
			o[members[i].(string)] = members[i+1]
		}
	}
	return o
}

// value is one of the choices, or now and then null.
func (p publisher) value(choices ...any) any {
	if p.IntN(8) == 0 {
		return nil
	}
	return choices[p.IntN(len(choices))]
}

// entries gives some of the ids an entry each, in any order.
func (p publisher) entries(ids, most int, entry func(id int) object) []object {
	list := []object{}
	for _, id := range p.Perm(ids)[:p.IntN(most+1)] {
		o := entry(id)
		o["id"] = fmt.Sprint(id)
		list = append(list, o)
	}
	return list
}

func (p publisher) money() object {
	o := p.some(8, "amount", p.value(100+p.IntN(20), 50, 200), "currency", p.value("EUR", "EUR", "EUR", "USD"))
	if p.IntN(6) == 0 {
		o["valueAddedTaxIncluded"] = p.value(true, true, false)
	}
	return o
}

func (p publisher) date() any { return p.value("2021-03-01T00:00:00Z", "2021-04-02T00:00:00Z", "") }
func (p publisher) id() any   { return p.value("0", "1") }
func (p publisher) ids() any  { return p.value([]any{"0"}, []any{"1"}, []any{"1", "0"}, []any{}) }

func (p publisher) name(id int) any {
	return p.value(fmt.Sprint("Firm ", id), fmt.Sprint("Firm ", id, " Ltd"), "")
}

func (p publisher) references(most int) any {
	return p.value(p.entries(firms, most, func(id int) object { return p.some(6, "name", p.name(id)) }))
}

const firms = 5

// party corrects either the name or the identifier. To change both is to give the id to another firm.
func (p publisher) party(id int) object {
	name, registered := p.name(id), p.value(fmt.Sprint("1000", id))
	if id%2 == 0 {
		name, registered = p.value(fmt.Sprint("Firm ", id)), p.value(fmt.Sprint("1000", id), fmt.Sprint("2000", id))
	}
	return p.some(6, "name", name,
		"identifier", p.some(7, "scheme", p.value("GB-COH"), "id", registered, "legalName", p.name(id)),
		"roles", p.value([]any{"tenderer"}, []any{"supplier", "payee"}, []any{"buyer"}, []any{}),
		"details", p.some(7, "scale", p.value("sme", "large")),
		"address", p.some(6, "streetAddress", p.value("1 High St", "2 Low Rd", "3 Mill Ln"), "postalCode", p.value("N1", "E2"),
			"locality", p.value("Leeds", "York"), "region", p.value("North", "South"), "countryName", p.value("UK")),
		"contactPoint", p.some(6, "email", p.value("a@a.example", "b@b.example"), "telephone", p.value("0113 496 0001", "0113 496 0002"),
			"faxNumber", p.value("0113 496 0003")))
}

func (p publisher) items() []object {
	return p.entries(3, 2, func(int) object {
		return p.some(5, "classification", p.some(8, "id", p.value("45", "30")), "relatedLot", p.id(), "quantity", p.value(2, 3),
			"unit", p.some(8, "name", p.value("m", "t"), "value", p.money()))
	})
}

func (p publisher) terms(criteria any, more ...any) object {
	return p.some(4, append(more, "status", p.value("active", "active", "complete", "complete", "cancelled"), "title", p.value("Road", "Bridge", ""),
		"awardCriteria", criteria, "classification", p.some(8, "id", p.value("71", "72")), "value", p.money(), "minValue", p.money(),
		"maxValue", p.money(), "contractPeriod", p.some(8, "durationInDays", p.value(30, 60)), "numberOfTenderers", p.value(3, 9))...)
}

func (p publisher) tender(lots int) object {
	criteria := func() object {
		return p.some(8, "criteria", p.value([]object{{"type": "price"}}, []object{{"type": "price"}, {"type": "quality"}}))
	}
	return p.terms(p.value("priceOnly", "ratedCriteria"), "id", "t", "procurementMethod", p.value("open", "selective"),
		"procurementMethodDetails", p.value("A", "B"), "mainProcurementCategory", p.value("works", "goods"), "datePublished", p.date(),
		"bidOpening", p.some(8, "date", p.date()), "tenderPeriod", p.some(7, "startDate", p.date(), "endDate", p.date()),
		"procuringEntity", p.some(7, "id", "4", "name", p.name(4)), "tenderers", p.references(3), "items", p.items(),
		"lots", p.entries(2, lots, func(int) object { return p.terms(criteria()) }))
}

// rarely adds members that would leave few bids comparable if most bids had them.
func (p publisher) rarely(o object, members ...any) object {
	for name, value := range p.some(1, members...) {
		o[name] = value
	}
	return o
}

func (p publisher) bid(int) object {
	o := p.some(7, "status", p.value("valid", "valid", "disqualified", "withdrawn"), "date", p.date(), "value", p.money(), "tenderers", p.references(2))
	return p.rarely(o, "relatedLots", p.ids(), "relatedLot", p.id(), "items", p.items(), "variant", p.value(true, false),
		"submissionType", p.value("bid", "expressionOfInterest"))
}

func (p publisher) award(int) object {
	o := p.some(6, "status", p.value("active", "active", "pending", "cancelled"), "date", p.date(), "value", p.money(), "suppliers", p.references(2))
	return p.rarely(o, "relatedLots", p.ids(), "relatedLot", p.id(), "relatedBids", p.ids(), "relatedBid", p.id(), "items", p.items())
}

func (p publisher) statistic(int) object {
	return p.some(7, "measure", p.value("bids", "validBids"), "value", p.value(4, 8), "relatedLot", p.id())
}

// history gives releases out of order, of which some have one date.
func (p publisher) history(ocid string) (releases []object) {
	lots := p.IntN(3)
	for i := range 2 + p.IntN(4) {
		r := p.some(7, "parties", p.entries(firms, firms, p.party), "buyer", p.some(7, "id", p.value("3", "4"), "name", p.name(4)),
			"tender", p.tender(lots), "awards", p.entries(2, 2, p.award),
			"bids", p.some(8, "details", p.entries(4, 4, p.bid), "statistics", p.entries(2, 1, p.statistic)))
		r["ocid"], r["id"], r["date"] = ocid, i, fmt.Sprintf("2021-01-%02dT00:00:00Z", 1+p.IntN(6))
		releases = append(releases, r)
	}
	return releases
}

func TestMergingEqualsOcdsmerge(t *testing.T) {
	testenv.Slow(t, "starts Python")
	const processes = 1000
	p := publisher{rand.New(rand.NewPCG(13, 1))}
	var histories []string
	for i := range processes {
		text, err := json.Marshal(p.history(fmt.Sprint("ocds-", i)))
		testenv.Must(t, err)
		histories = append(histories, string(text))
	}
	oracle := exec.CommandContext(t.Context(), testenv.Python(t), "testdata/compile.py")
	oracle.Stdin, oracle.Stderr = strings.NewReader(strings.Join(histories, "\n")), t.Output()
	out, err := oracle.Output()
	testenv.Must(t, err)
	compiled := slices.Collect(strings.Lines(string(out)))
	if len(compiled) != processes {
		t.Fatalf("ocdsmerge compiled %d processes", len(compiled))
	}
	var all strings.Builder
	for i, history := range histories {
		got := yieldOf(t, history).describe()
		if diff := cmp.Diff(yieldOf(t, compiled[i]).describe(), got); diff != "" {
			t.Fatalf("-ocdsmerge +ours:\n%s\nof the releases\n%s", diff, history)
		}
		all.WriteString(got)
	}
	testenv.Contains(t, all.String(), "Winner:true", "GB-COH-20002", "Relation:address", "Standing:cancelled", "UnitPrice:1", "SizeClass:sme")
}
