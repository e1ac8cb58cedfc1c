package read

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// How many unlike names show that an id names no one firm. A real firm has a few over the years, by mergers and renaming.
const (
	namesOfFiller = 2 // for an id such as 0 or 999999
	namesOfWord   = 3 // for an id without digits, or one that two names share in a tender
	namesOfNumber = 6
)

// idUse is what an id with several names has been seen with.
type idUse struct {
	stems []string // of the names, each unlike the others
	meets bool     // two of them are in one tender
}

// dropFalseIDs leaves firms to go by their names where an id only fills the field, or is a position in the tender.
func (t *bidTable) dropFalseIDs(chosen bool) {
	if t.bidderID == nil || t.Events() > 0 {
		return
	}
	if t.bidderName == nil {
		if !chosen && numberHeader.MatchString(t.bidderID.Header) && t.idsCountBidders() {
			t.positions = true
			t.describe("%s numbers the bids of each tender, and names no firm", quoteHeader(t.bidderID))
		}
		return
	}
	sightings := newIDSightings(t.bidderID, t.bidderName)
	for group := range t.len() {
		for row := range t.groups.rows(group) {
			sightings.add(row, group)
		}
	}
	if t.idsArePositions(sightings.uses, sightings.reused) {
		t.describe("%s is a position in the tender, so firms go by their names", quoteHeader(t.bidderID))
		t.Ignore("bidder_id")
		t.bidderID = nil
		return
	}
	if note := sightings.dropShared(); note != "" {
		t.describe("%s", note)
	}
}

// idSightings describes the ids that have more than one name, and counts all those that are on more than one row.
type idSightings struct {
	ids, names *table.Column
	last       []sighting // by the id's code
	uses       map[uint32]*idUse
	reused     int
}

type sighting struct {
	name, group uint32
	again       bool
}

func newIDSightings(ids, names *table.Column) *idSightings {
	return &idSightings{ids: ids, names: names, last: make([]sighting, ids.Codes()), uses: map[uint32]*idUse{}}
}

// add takes a row of a tender. A tender's rows must come together.
func (s *idSightings) add(row, group int) {
	id, name := s.ids.Code(row), s.names.Code(row)
	if id == 0 || name == 0 {
		return
	}
	before := s.last[id]
	s.last[id] = sighting{name, uint32(group), before.name != 0}
	if before.name != 0 && !before.again {
		s.reused++
	}
	if before.name == 0 || before.name == name {
		return
	}
	if s.uses[id] == nil {
		s.uses[id] = &idUse{}
	}
	s.uses[id].add(s.names.TextOf(before.name), s.names.TextOf(name), int(before.group) == group)
}

// dropShared empties the ids that have too many names, and says so. The note is empty where there are none.
func (s *idSightings) dropShared() (note string) {
	isFalse := make([]bool, s.ids.Codes())
	var examples []string
	for code, use := range s.uses {
		if id := s.ids.TextOf(code); len(use.stems) >= use.tooManyNames(id) {
			isFalse[code] = true
			examples = append(examples, input.Quote(id))
		}
	}
	if examples == nil {
		return ""
	}
	s.ids.Recode(func(row int) uint32 {
		if code := s.ids.Code(row); !isFalse[code] {
			return code
		}
		return 0
	})
	return fmt.Sprintf("ids that many unlike names share are no ids, so those firms go by their names: %d, such as %s", len(examples), slices.Min(examples))
}

func (use *idUse) tooManyNames(id string) int {
	switch {
	case !strings.ContainsAny(id, "0123456789"):
		return namesOfWord
	case strings.Trim(id, "0-. ") == "" || len(id) > 3 && strings.Trim(id, id[:1]+"-. ") == "":
		return namesOfFiller
	case use.meets:
		return namesOfWord
	}
	return namesOfNumber
}

// add notes that an id has changed its name.
func (use *idUse) add(from, to string, inOneTender bool) {
	if len(use.stems) >= namesOfNumber {
		return
	}
	before, _ := tender.NameKey(from)
	after, _ := tender.NameKey(to)
	use.meets = use.meets || inOneTender && !alike(before, after)
	for _, stem := range []string{before, after} {
		if !slices.ContainsFunc(use.stems, func(held string) bool { return alike(held, stem) }) {
			use.stems = append(use.stems, stem)
		}
	}
}

// alike reports whether two stems may be one name, misspelt or cut short: most of the shorter one's triples of bytes are in the other.
func alike(a, b string) bool {
	const triple, enough, mostCompared = 3, 0.6, 200
	a, b = a[:min(len(a), mostCompared)], b[:min(len(b), mostCompared)]
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < triple {
		return a == b
	}
	shared := 0
	for i := range len(a) - triple + 1 {
		if strings.Contains(b, a[i:i+triple]) {
			shared++
		}
	}
	return float64(shared) > enough*float64(len(a)-triple+1)
}

var ordinal = regexp.MustCompile(`^(?:\pL+ )?(?:\d{1,3}|\pL)$|^EE$`)

// idsArePositions holds where all ids are like 1 or B, and most of those that recur do so with unlike names.
func (t *bidTable) idsArePositions(uses map[uint32]*idUse, reused int) bool {
	shared := 0
	for _, use := range uses {
		if len(use.stems) > 1 {
			shared++
		}
	}
	if 2*shared <= reused {
		return false
	}
	for code := 1; code < t.bidderID.Codes(); code++ {
		if !ordinal.MatchString(t.bidderID.TextOf(uint32(code))) {
			return false
		}
	}
	return true
}

var numberHeader = regexp.MustCompile(`(?i)^bidder[ _]*(no\.?|#|number)?$`)

// idsCountBidders holds where there are several tenders, and the ids of each are 1, 2, 3 and so on.
func (t *bidTable) idsCountBidders() bool {
	var numbers []int
	for group := range t.len() {
		numbers = numbers[:0]
		for row := range t.groups.rows(group) {
			number, _ := strconv.Atoi(t.bidderID.Text(row))
			numbers = append(numbers, number)
		}
		slices.Sort(numbers)
		numbers = slices.Compact(numbers)
		if numbers[0] != 1 || numbers[len(numbers)-1] != len(numbers) {
			return false
		}
	}
	return t.len() > 1
}
