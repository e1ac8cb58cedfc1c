package tender

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrConflict is why a revision cannot take the place of the one that holds. Its text begins each such error's.
var ErrConflict = errors.New("conflict")

// mostPostponement is how many days a correction may move a tender before the move suggests another tender.
const mostPostponement = 180

// Revision is enough of an opening to tell whether another replaces it. It holds no pointer.
type Revision struct {
	Version Version
	// bidders has a bit for each bidder, and buyer and title are hashes. Each is 0 where it is unknown.
	bidders      uint64
	buyer, title uint32
	date         Date
	cancelled    bool
}

// RevisionAt sums up a normalized opening that arrived at the given position.
func (o *Opening) RevisionAt(position int64) Revision {
	r := Revision{Version: o.Version(position), buyer: looseHash(o.Buyer), title: looseHash(o.Title), date: o.Date, cancelled: o.Standing == Cancelled}
	for i := range o.Bids {
		if id := looseHash(o.Bids[i].BidderID); id != 0 {
			r.bidders |= 1 << ((id ^ id>>16) % 64)
		}
	}
	return r
}

// looseHash is the FNV-1a of a text's letters and digits, in lower case. It is 0 where there are none.
func looseHash(text string) (hash uint32) {
	const basis, prime = 2166136261, 16777619
	for _, c := range text {
		switch {
		case c|0x20 >= 'a' && c|0x20 <= 'z', c >= '0' && c <= '9': // digits have that bit already
			c |= 0x20
		case c >= utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)):
			c = unicode.ToLower(c)
		default:
			continue
		}
		hash = (hash^basis^uint32(c))*prime ^ basis
	}
	return hash
}

// Cancelled reports whether the revision cancels its tender.
func (r *Revision) Cancelled() bool { return r.cancelled }

// Holder has the revision of one tender that holds. Files, publishing and the stream all decide by it. The zero value has none.
type Holder struct {
	Revision
	known bool
}

// Known reports whether any revision holds.
func (h *Holder) Known() bool { return h.known }

// Offer takes the tender's next revision, gives it the present generation, and reports whether it now holds: the highest
// version does. One that a higher number has overtaken is no error, since revisions may arrive in any order. One that can
// never hold, or that is another tender under the same id, is refused with ErrConflict.
func (h *Holder) Offer(next *Revision) (holds bool, err error) {
	next.Version.Generation = h.Version.Generation
	if h.known {
		if err := h.conflict(next); err != nil || next.Version.Compare(h.Version) < 0 {
			return false, err
		}
	}
	*h = Holder{*next, true}
	return true, nil
}

// Restore takes a revision that a withdrawal brought back, and gives it that generation. It holds unless that is not new.
func (h *Holder) Restore(next *Revision, generation int32) (holds bool) {
	next.Version = next.Version.Restored(generation)
	if generation <= h.Version.Generation {
		return false
	}
	*h = Holder{*next, true}
	return true
}

func (h *Holder) conflict(next *Revision) error {
	held, offered := h.Version, next.Version
	if held.Content == offered.Content || held.Numbered && offered.Numbered && offered.Revision > held.Revision {
		return nil
	}
	if signs := h.signsOfAnother(next); signs != nil {
		return fmt.Errorf("%w: this seems to be another tender than the one that has its id, with %s; "+
			"give it an id or a market of its own or, if it is a correction, cancel the tender first", ErrConflict, strings.Join(signs, " and "))
	}
	if held.Numbered && !offered.Numbered {
		return fmt.Errorf("%w: this has no revision, and so cannot replace or cancel revision %d of the tender; give it that number or a higher one",
			ErrConflict, held.Revision)
	}
	return nil
}

// signsOfAnother words how a revision differs, if that is more than a correction would: in its buyer or by a far date,
// and in one thing more.
func (r *Revision) signsOfAnother(next *Revision) (signs []string) {
	otherBuyer := differs(r.buyer, next.buyer)
	otherDate := differs(r.date, next.date)
	farDate := otherDate && max(r.date, next.date)-min(r.date, next.date) > mostPostponement
	if r.cancelled || !otherBuyer && !farDate {
		return nil
	}
	if otherBuyer {
		signs = append(signs, "another buyer")
	}
	if otherDate {
		signs = append(signs, fmt.Sprintf("the date %s in place of %s", next.date, r.date))
	}
	if differs(r.title, next.title) {
		signs = append(signs, "another title")
	}
	if differs(r.bidders, next.bidders) && r.bidders&next.bidders == 0 {
		signs = append(signs, "none of its bidders")
	}
	if len(signs) < 2 {
		return nil
	}
	return signs
}

// differs is false where either is unknown.
func differs[T comparable](a, b T) bool {
	var unknown T
	return a != b && a != unknown && b != unknown
}
