package ocds

import (
	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// The codes of awardCriteria that a list of criteria can come to.
const (
	priceOnly     = "priceOnly"
	ratedCriteria = "ratedCriteria"
)

// criteria reads awardCriteria as a code. The extension for their breakdown gives an object with a list of criteria
// in its place, and some publishers the list alone.
func (p *parser) criteria() (code string) {
	switch p.Next() {
	case jx.Array:
		return p.criteriaList()
	case jx.Object:
		p.Object(func(key []byte) {
			if string(key) == "criteria" {
				code = p.criteriaList()
			} else {
				p.Skip()
			}
		})
		return code
	}
	return p.text()
}

func (p *parser) criteriaList() string {
	code := null
	p.Each(func() {
		switch kind := p.criterion(); spelling.Fold(kind) {
		case "":
		case "price", "cost", "priceonly", "costonly", "lowestcost", "lowestprice":
			if code == null {
				code = priceOnly
			}
		default:
			code = ratedCriteria
		}
	})
	return code
}

// criterion gives the type of one, or else its name. It is empty where the criterion has no weight.
func (p *parser) criterion() string {
	if p.Next() != jx.Object {
		return p.Text()
	}
	var kind, name string
	var numbers, zeros int
	p.Object(func(key []byte) {
		switch string(key) {
		case "type":
			kind = p.Text()
		case "name":
			name = p.Text()
		case "numbers":
			p.Each(func() {
				numbers++
				if number(p.member("number")) == 0 {
					zeros++
				}
			})
		default:
			p.Skip()
		}
	})
	switch {
	case numbers > 0 && zeros == numbers:
		return ""
	case kind != "":
		return kind
	}
	return name
}
