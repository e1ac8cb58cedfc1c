package chart

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// MostFirms bounds the members that a group's pictures show. They are those with the most tenders.
const MostFirms = 24

// BeyondChance is the chance below which a pair's shared tenders are drawn as more than luck.
const BeyondChance = 0.05

// nameRunes is how much of a name fits on a line beside the network.
const nameRunes = 21

// shown gives the places of the members to draw, the busiest first.
func shown(g *tender.GroupProfile) []int {
	places := make([]int, len(g.Firms))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return g.Firms[b].Tenders - g.Firms[a].Tenders })
	return places[:min(len(places), MostFirms)]
}

// Network draws a group's members on a ring, joined by the tenders that they share. A member's size shows its wins,
// and a curve joins two that have ties. Link gives the address of a firm, or nothing.
func Network(g *tender.GroupProfile, ties []tender.Tie, link func(bidderID string) string) template.HTML {
	const width, height, ring = 580, 370, 124
	members := shown(g)
	onRing := func(n int, radius float64) (x, y float64) {
		sin, cos := math.Sincos(2 * math.Pi * (float64(n) + 0.5*float64(1-len(members)%2)) / float64(len(members)))
		return width/2 + radius*sin, height/2 - radius*cos
	}
	mostShared, mostWins := 1, 1
	for _, p := range g.Pairs {
		mostShared = max(mostShared, p.Shared)
	}
	for _, m := range g.Firms {
		mostWins = max(mostWins, m.Wins)
	}
	c := newCanvas("chart", width, height, fmt.Sprintf("A network of %d firms that bid against each other", len(members)))
	for _, p := range slices.Backward(g.Pairs) {
		a, b := slices.Index(members, p.A), slices.Index(members, p.B)
		if a < 0 || b < 0 {
			continue
		}
		class := "tie weak"
		if p.Chance <= BeyondChance {
			class = "tie"
		}
		x1, y1 := onRing(a, ring)
		x2, y2 := onRing(b, ring)
		title := fmt.Sprintf("%s and %s: %d tenders together; chance would give %s", g.Firms[p.A].Name, g.Firms[p.B].Name, p.Shared, wording.Figure(p.Expected))
		c.titled(title, "", func() {
			c.add(`<path class="%s" stroke-width="%v" d="M%v %vL%v %v"/>`, class,
				0.7+min(5, 24/float64(len(members)))*float64(p.Shared)/float64(mostShared), x1, y1, x2, y2)
		})
	}
	for _, pair := range tiedPairs(g, members, ties) {
		x1, y1 := onRing(pair.a, ring)
		x2, y2 := onRing(pair.b, ring)
		const bow = 0.14 // of its length, which keeps the curve off the pair's line
		c.titled(strings.Join(pair.texts, "; "), "", func() {
			c.add(`<path class="bond" d="M%v %vQ%v %v %v %v"/>`, x1, y1, (x1+x2)/2+bow*(y2-y1), (y1+y2)/2-bow*(x2-x1), x2, y2)
		})
	}
	for n, i := range members {
		m := g.Firms[i]
		radius := 4 + min(12, 140/float64(len(members)))*math.Sqrt(float64(m.Wins)/float64(mostWins))
		c.titled(fmt.Sprintf("%s: won %d of %d", m.Name, m.Wins, m.Tenders), link(m.BidderID), func() {
			x, y := onRing(n, ring)
			c.dot("solid outlined", x, y, radius)
			x, y = onRing(n, ring+radius+9)
			class := "name middle"
			if x > width/2+1 {
				class = "name"
			} else if x < width/2-1 {
				class = "name end"
			}
			lines := []string{wording.Shorten(m.Name, nameRunes)}
			if len(members) <= 12 {
				lines = wrap(m.Name)
			}
			// A label grows away from the ring: upwards at its top, and downwards at its foot.
			y += 4 - 14*float64(len(lines)-1)*min(max(0.5+(height/2-y)/(2*ring), 0), 1)
			for i, line := range lines {
				c.text(class, x, y+14*float64(i), line)
			}
		})
	}
	return c.done()
}

// tiedPair is two members, by their places on the ring, and what their ties say.
type tiedPair struct {
	a, b  int
	texts []string
}

func tiedPairs(g *tender.GroupProfile, members []int, ties []tender.Tie) (pairs []tiedPair) {
	place := func(id string) int {
		return slices.IndexFunc(members, func(i int) bool { return g.Firms[i].BidderID == id })
	}
	for _, tie := range ties {
		a, b := place(tie.BidderID), place(tie.OtherID)
		if a < 0 || b < 0 || a == b {
			continue
		}
		i := slices.IndexFunc(pairs, func(p tiedPair) bool { return p.a == a && p.b == b })
		if i < 0 {
			i = len(pairs)
			pairs = append(pairs, tiedPair{a: a, b: b})
		}
		pairs[i].texts = append(pairs[i].texts, tie.Text)
	}
	return pairs
}

// wrap breaks a long name into two lines, at a space.
func wrap(name string) []string {
	head := wording.Shorten(name, nameRunes)
	if at := strings.LastIndexByte(head, ' '); head != name && at > 0 && strings.HasPrefix(name, head[:at+1]) {
		return []string{name[:at], wording.Shorten(name[at+1:], nameRunes)}
	}
	return []string{head}
}

// Rotation draws who won when: a row for each member and a column for each of the group's tenders, the earliest
// first. Link gives the address of a tender, or nothing.
func Rotation(g *tender.GroupProfile, link func(tender.Round) string) template.HTML {
	const left, row, top, width = 210, 24, 26, 1200
	if len(g.Rounds) == 0 {
		return ""
	}
	members := shown(g)
	step := min(max((width-left-30)/float64(len(g.Rounds)), 7), 56)
	right, bottom := left+step*float64(len(g.Rounds)), top+row*float64(len(members)+1)
	middle := func(n int) float64 { return top + row*(float64(n)+0.5) }
	c := newCanvas("chart whole", right+30, bottom+26, fmt.Sprintf("Which of %d firms bid in and won each of %d tenders", len(members), len(g.Rounds)))
	c.text("note end", left-10, top-9, "flagged")
	for n, i := range members {
		if n%2 == 0 {
			c.box("stripe", 0, top+row*float64(n), right, row)
		}
		c.text("name end", left-10, middle(n)+4, wording.Shorten(g.Firms[i].Name, 30))
	}
	c.line("grid", 0, bottom-row, right, bottom-row)
	c.text("note end", left-10, middle(len(members))+4, "any other firm")
	size := min(step-1.5, 14)
	year := 0
	free := 0.0 // where there is room for the next year's label
	for column, r := range g.Rounds {
		edge := left + step*float64(column)
		if y := r.Date.Time().Year(); r.Date.Known() && y != year {
			year = y
			if edge >= free {
				c.line("axis", edge, top, edge, bottom+18)
				c.text("tick", edge+4, bottom+17, strconv.Itoa(year))
				free = edge + 40
			}
		}
		c.titled(r.TenderID+" "+r.LotID+" "+r.Date.String(), link(r), func() {
			x := edge + step/2
			c.box("target", edge, 4, step, bottom-4)
			if r.Flagged {
				c.diamond("marked", x, top-13, min(size/2+0.5, 5))
			}
			for _, bidder := range r.Bidders {
				if n := slices.Index(members, bidder); n >= 0 && bidder != r.Winner {
					c.dot("faint", x, middle(n), 2)
				}
			}
			if n := slices.Index(members, r.Winner); n >= 0 {
				c.box("solid", x-size/2, middle(n)-7, size, 14)
			} else {
				c.box("hollow", x-size/2+0.5, middle(len(members))-6, size-1, 12)
			}
		})
	}
	return c.done()
}
