package recompute

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// checker reads one case file.
type checker struct {
	*testing.T
	subject, id string
	own         tenders
	market      *wholeMarket

	// The section in hand: its kind, its firms, and their tenders. A group's are those of its period.
	kind    string
	firms   []string
	shared  tenders // of a group, in any period
	tenders tenders
	// flagged has the counts of firms and groups that a report gives.
	flagged map[string]int
}

func (c *checker) page(page []byte) {
	_, body, _ := bytes.Cut(page, []byte("</style>"))
	root, err := html.Parse(bytes.NewReader(body))
	testenv.Must(c.T, err)
	c.checkCSV()
	for part := range elements(root, "main")[0].ChildNodes() {
		c.enter(part)
		c.walk(part)
	}
}

// elements finds those that have a name.
func elements(n *html.Node, name string) (found []*html.Node) {
	for d := range n.Descendants() {
		if d.Type == html.ElementNode && d.Data == name {
			found = append(found, d)
		}
	}
	return found
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

// text is what a reader sees, with a slash where a new line starts.
func text(n *html.Node) string {
	var seen strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			seen.WriteString(d.Data)
		} else if d.Data == "small" || d.Data == "br" {
			seen.WriteString(" / ")
		}
	}
	return strings.Join(strings.Fields(seen.String()), " ")
}

func cells(tr *html.Node) (texts []string) {
	for cell := range tr.ChildNodes() {
		if cell.Type == html.ElementNode {
			texts = append(texts, text(cell))
		}
	}
	return texts
}

func rowsOf(table *html.Node) (rows [][]string) {
	for _, tr := range elements(table, "tr") {
		rows = append(rows, cells(tr))
	}
	return rows
}

// walk checks every table, and every other text that has a digit.
func (c *checker) walk(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		c.sentence(strings.TrimSpace(n.Data))
	case n.Data == "svg", n.Data == "h1", attribute(n, "class") == "kicker", attribute(n, "id") == "overcharge", attribute(n, "id") == "fits":
	case n.Data == "table":
		c.table(rowsOf(n))
	case n.Data == "div" && n.Parent.Data == "dl":
		c.sentence(text(elements(n, "dt")[0]) + ": " + text(elements(n, "dd")[0]))
	case slices.Contains([]string{"p", "li", "dd", "h2", "figcaption"}, n.Data):
		c.sentence(text(n))
	default:
		for child := range n.ChildNodes() {
			c.walk(child)
		}
	}
}

// scan matches a text with a pattern, in which # is a number and * is any text, and returns what those stand for.
func scan(text, pattern string) (found []string, ok bool) {
	for {
		at := strings.IndexAny(pattern, "#*")
		if at < 0 {
			return found, text == pattern
		}
		if text, ok = strings.CutPrefix(text, pattern[:at]); !ok {
			return nil, false
		}
		hole := pattern[at]
		pattern = pattern[at+1:]
		end := len(text)
		if next, _, _ := strings.Cut(strings.ReplaceAll(pattern, "#", "*"), "*"); hole == '#' {
			end = numberLength(text)
		} else if next != "" {
			end = strings.Index(text, next)
		}
		if end < 0 || end == 0 && hole == '#' {
			return nil, false
		}
		found = append(found, text[:end])
		text = text[end:]
	}
}

func numberLength(text string) int {
	const tiny = "under 0.1"
	if strings.HasPrefix(text, tiny) {
		return len(tiny)
	}
	number := text[:len(text)-len(strings.TrimLeft(text, "0123456789,.−–%"))]
	return len(strings.TrimRight(number, ",."))
}

// A number on a page must equal an int or an exact, and a float64 in every digit that it shows. Anything passes for nil.
type (
	exact float64
	// rough has two digits, which come of a value that may be off by a share.
	rough struct{ value, off float64 }
)

var plain = strings.NewReplacer(",", "", "−", "-", "%", "")

func agrees(shown string, want any) bool {
	if text, ok := want.(string); ok || want == nil {
		return !ok || shown == text
	}
	digits := plain.Replace(shown)
	got, err := strconv.ParseFloat(digits, 64)
	_, decimals, _ := strings.Cut(digits, ".")
	step := math.Pow10(-len(decimals))
	if strings.HasSuffix(shown, "%") {
		got, step = got/100, step/100
	}
	near := func(x, allowed float64) bool {
		return err == nil && math.Abs(got-x) <= allowed+1e-6*min(math.Abs(x), 1) || shown == "–" && (math.IsNaN(x) || math.IsInf(x, 0))
	}
	switch want := want.(type) {
	case int:
		return near(float64(want), 0)
	case exact:
		return near(float64(want), 0)
	case float64:
		return near(want, step/2) || shown == "under 0.1" && want < 0.1
	case rough:
		second := math.Pow10(int(math.Floor(math.Log10(math.Abs(want.value)+1e-9))) - 1)
		third := strings.Trim(strings.ReplaceAll(digits, ".", ""), "-0")
		return near(want.value, second/2+want.off*math.Abs(want.value)) && (len(third) <= 2 || shown == "–")
	}
	return false
}

// expect checks a text against a pattern and the values of its holes.
func (c *checker) expect(text, pattern string, values ...any) {
	found, ok := scan(text, pattern)
	if !ok || !slices.EqualFunc(found, values, agrees) {
		c.fail("%q should be %q of %v", text, pattern, values)
	}
}

// mostFailures keeps one fault, repeated in a thousand files, from drowning the others.
const mostFailures = 40

func (c *checker) fail(format string, args ...any) {
	c.Errorf("the case of the %s %s, at %s %v: %s", c.subject, c.id, c.kind, c.firms[:min(len(c.firms), 2)], fmt.Sprintf(format, args...))
	c.market.failures++
	if c.market.failures == mostFailures {
		c.FailNow()
	}
}

// enter finds out what a part of the page is about.
func (c *checker) enter(part *html.Node) {
	if part.Data != "article" {
		return
	}
	c.kind, c.firms, c.tenders = "list", nil, c.own
	headings := elements(part, "h1")
	if len(headings) == 0 {
		return
	}
	kicker := strings.Split(text(elements(part, "p")[0]), " · ")
	c.kind = strings.ToLower(kicker[0])
	name := text(headings[0])
	if len(kicker) > 2 {
		name = kicker[2]
	}
	switch c.kind {
	case "tender":
		c.tenders = tenders{c.own.find(name)}
	case "firm":
		c.firms = []string{idOf(name)}
		c.tenders = c.own.with(1, c.firms...)
		if c.subject != "firm" {
			c.tenders = c.market.byFirm[idOf(name)]
		}
	case "group":
		c.enterGroup(part)
	}
}

// enterGroup takes a subject's members and period from the CSV, and those of any other group from the page.
func (c *checker) enterGroup(part *html.Node) {
	if c.subject == "group" {
		c.firms, c.shared = c.own.members(), c.own
		c.tenders = where(c.own, func(t *auction) bool { return t.text("in_period_of") == c.id })
		return
	}
	for _, section := range elements(part, "section") {
		if attribute(section, "id") == "members" {
			for _, member := range rowsOf(section)[1:] {
				c.firms = append(c.firms, idOf(member[0]))
			}
		}
	}
	c.shared = c.market.sharedBy(c.firms...)
	for _, dd := range elements(part, "dd") {
		if found, ok := scan(text(dd), "# / * to *"); ok {
			c.tenders = c.shared.with(2, c.firms...).between(found[1], found[2])
			break
		}
	}
}

// members lists the firms that a CSV marks as a group's.
func (all tenders) members() (firms []string) {
	for _, t := range all {
		for _, r := range t.rows {
			if r.is("group_member") && !slices.Contains(firms, r.firm) {
				firms = append(firms, r.firm)
			}
		}
	}
	return firms
}

// checkCSV checks that the CSV has all of its subject's tenders, and that the columns which it derives are right.
func (c *checker) checkCSV() {
	want := 1
	switch c.subject {
	case "firm":
		want = count(c.market.tenders, func(t *auction) bool { return slices.ContainsFunc(t.rows, func(r *row) bool { return r.firm == c.id }) })
	case "group":
		want = len(c.market.sharedBy(c.own.members()...))
	case "market":
		want = c.market.flagged()
	}
	if len(c.own) != want {
		c.fail("the CSV has %d tenders of %d", len(c.own), want)
	}
	for _, t := range c.own {
		for _, r := range t.bids {
			place, _ := t.place(r)
			won := r == t.winner
			if r.number("place") != float64(place) || r.is("won") != won || r.is("win_assumed") != (won && t.assumed) || r.is("named_firm") != (c.subject == "firm" && r.firm == c.id) {
				c.fail("in place %d, the CSV has %q", place, r.cells)
			}
		}
	}
}
