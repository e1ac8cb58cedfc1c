package simulate

import (
	"slices"
	"strconv"
	"time"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Market is a simulated market. It never changes, so it may be read any number of times, also concurrently.
type Market struct {
	config   Config
	firstDay tender.Date
	days     int
	regions  []region
	segments []segment
	firms    []firm
	cartels  []*activeCartel
}

// A segment is one trade in one region: the firms that meet each other most.
type segment struct {
	region *region
	trade  int
	firms  []*firm
	sizes  []float64     // the running sum of the firms' sizes
	cartel *activeCartel // nil where no cartel ever works
}

type firm struct {
	id, name  string
	segment   *segment
	town      *town
	specialty int     // the job, among its trade's, that it does best
	size      float64 // how often it bids, the median firm being 1
	cost      float64 // its costs against the median firm's
	guess     guess   // only where the mean of the bids decides
	cartel    *activeCartel
}

// New makes the market that c describes. Its error joins a *tender.FieldError for each wrong setting.
func New(c Config) (*Market, error) {
	c, err := c.complete()
	if err != nil {
		return nil, err
	}
	d := newDice(c.Seed)
	m := &Market{
		config:   c,
		firstDay: tender.NewDate(c.FirstYear, time.January, 1),
		regions:  layOutRegions(d, c.Regions),
		segments: make([]segment, c.Regions*c.Trades),
		firms:    make([]firm, c.Firms),
	}
	m.days = int(tender.NewDate(c.FirstYear+c.Years, time.January, 1) - m.firstDay)
	for i := range m.segments {
		m.segments[i] = segment{region: &m.regions[i/c.Trades], trade: i % c.Trades}
	}
	for i := range m.firms {
		m.firms[i] = m.found(d, i)
		if c.AverageBid {
			m.firms[i].guess = newGuess(d, i)
		}
		m.firms[i].segment.add(&m.firms[i])
	}
	m.formRings(d)
	return m, nil
}

// Config returns the market's settings, with the defaults filled in.
func (m *Market) Config() Config {
	c := m.config
	c.Styles = slices.Clone(c.Styles)
	return c
}

// found makes the i-th company of the register, and leaves the dice in that company's sequence.
func (m *Market) found(d dice, i int) firm {
	d.start(companyStream, i)
	s := &m.segments[i%len(m.segments)]
	t := &trades[s.trade]
	return firm{
		id: serial('C', i+1), name: coin(i, 3) + " " + t.name + " (sim)",
		segment: s, town: &s.region.towns[d.IntN(townsPerRegion)],
		specialty: d.IntN(len(t.jobs)), size: d.factor(0.9), cost: d.factor(0.03),
	}
}

// serial is a letter and a number of at least seven digits.
func serial(letter byte, n int) string {
	text := append(make([]byte, 0, 16), letter)
	for limit := 1_000_000; n < limit; limit /= 10 {
		text = append(text, '0')
	}
	return string(strconv.AppendInt(text, int64(n), 10))
}

func (s *segment) add(f *firm) {
	total := f.size
	if len(s.sizes) > 0 {
		total += s.sizes[len(s.sizes)-1]
	}
	s.firms = append(s.firms, f)
	s.sizes = append(s.sizes, total)
}

// draw picks one of the segment's firms, in proportion to size.
func (s *segment) draw(d dice) *firm {
	i, _ := slices.BinarySearch(s.sizes, d.Float64()*s.sizes[len(s.sizes)-1])
	return s.firms[i]
}
