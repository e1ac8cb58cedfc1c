package ocds

import (
	"cmp"
	"iter"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/spelling"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// Source says where releases come from.
type Source struct {
	Stream *input.Stream
	// Market must be within tender.MaxIDBytes.
	Market string
	// Decimal is the mark of amounts that are given as strings. If it is empty, they show it themselves.
	Decimal string
	// Advise words the fault of an amount that does not.
	Advise input.Adviser
	// Position is that of the first release; each later one has the next.
	Position int64
	// Progress, if not nil, is called now and then with the number of releases read.
	Progress func(releases int)
}

// Account says what became of the bids that were read. Bids is the sum of Kept, Revised and Rejected.
type Account struct {
	Releases  int `json:"releases"`
	Processes int `json:"processes"`
	Bids      int `json:"bids"`
	// Kept bids are in an opening, whether or not they count as behaviour or have an amount.
	Kept int `json:"bids_kept"`
	// Revised bids were stated again, or replaced, by a later release.
	Revised int `json:"bids_revised"`
	// Rejected bids were in a release that could not be placed.
	Rejected int `json:"bids_rejected"`
	// Unpriced counts the kept bids that have no amount.
	Unpriced int `json:"bids_without_amount"`
	// Tenderers counts the firms that are named as tenderers of a process that gives no bids.
	Tenderers int `json:"tenderers_without_bids"`
	// Interests counts the expressions of interest among the entries of bids. They are in no other count.
	Interests int `json:"expressions_of_interest"`
	// Statuses counts the kept bids by the publisher's status and its reading, such as "qualified = valid".
	Statuses map[string]int `json:"statuses"`
}

// Collection gathers releases, from any number of files.
type Collection struct {
	// Account is complete once the openings of all Processes have been taken.
	Account Account
	// Reject is told of each release or bid that cannot be read, and whether a bid's fault carries the news.
	// It must not be nil.
	Reject func(p *input.Problem, carried bool)

	places    map[[2]string]int // in histories, of a market and an ocid
	histories []history
	statuses  map[string]int // of the kept bids, as the publisher wrote them
}

// history is the releases of one contracting process.
type history struct {
	ocid     string
	releases []packedRelease
}

// file is what the releases of one source share.
type file struct {
	name, market, decimal string
	advise                input.Adviser
	tally                 spelling.Tally
}

// Read adds the releases of packages, records, bare releases or lines of these, and counts them.
func (c *Collection) Read(s Source) (releases int, err error) {
	if c.places == nil {
		c.places, c.statuses = map[[2]string]int{}, map[string]int{}
	}
	f := &file{name: s.Stream.Name, advise: s.Advise, market: cmp.Or(strings.TrimSpace(s.Market), tender.DefaultMarket)}
	read := 0
	p := parser{Walker: input.NewWalker(s.Stream), file: f, counted: func() {
		read++
		if s.Progress != nil && read%(1<<12) == 0 {
			s.Progress(read)
		}
	}}
	var all []found
	err = p.Values(func() {
		p.Each(func() {
			all = p.document(all[:0], false)
			for i := 0; i < len(all) && p.Err() == nil; i++ {
				releases++
				c.add(&all[i], packedRelease{f, releases, s.Position + int64(releases-1), all[i].packed})
			}
		})
	})
	f.decimal = cmp.Or(s.Decimal, f.tally.Mark())
	return releases, err
}

func (c *Collection) add(f *found, s packedRelease) {
	c.Account.Releases++
	c.Account.Bids += f.bids
	if f.ocid == "" {
		f.fault = cmp.Or(f.fault, "the ocid is empty")
	}
	if f.fault != "" {
		c.Account.Rejected += f.bids
		c.Reject(s.unpack(&release{}).problem("", f.fault), false)
		return
	}
	key := [2]string{s.file.market, f.ocid}
	place, seen := c.places[key]
	if !seen {
		place, c.histories = len(c.histories), append(c.histories, history{ocid: f.ocid})
		c.places[key] = place
		c.Account.Processes++
	}
	c.histories[place].releases = append(c.histories[place].releases, s)
}

// Processes merges each contracting process, in the order of first appearance. It frees the releases as it
// goes, so it serves once, after the last Read. A Process is valid until the next is given.
func (c *Collection) Processes() iter.Seq[*Process] {
	return func(yield func(*Process) bool) {
		histories := c.histories
		c.places, c.histories = nil, nil
		// Merging shares lists among releases, so only a release that stands alone can be filled again.
		alone, p := []*release{{}}, &Process{}
		for i, h := range histories {
			releases := alone
			if len(h.releases) == 1 {
				h.releases[0].unpack(alone[0])
			} else {
				releases = make([]*release, len(h.releases))
				for j := range releases {
					releases[j] = h.releases[j].unpack(&release{})
				}
			}
			p.merge(c, h.ocid, releases)
			histories[i] = (history{})
			if !yield(p) {
				return
			}
		}
		c.Account.Statuses = map[string]int{}
		for word, count := range c.statuses {
			status, known := bidStatus(word)
			reading := cmp.Or(word, "none") + " = " + string(status)
			if !known {
				reading += ", as it is not known"
			}
			c.Account.Statuses[reading] = count
		}
	}
}
