package ocds_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// yield is all that some releases give.
type yield struct {
	openings  []tender.Opening
	notices   []tender.Notice
	awards    []tender.Award
	companies []tender.Company
	links     []tender.Link
	account   ocds.Account
}

func yieldOf(t *testing.T, text string) (y yield) {
	t.Helper()
	in, err := input.Open("releases", strings.NewReader(text), "", 0)
	testenv.Must(t, err)
	releases := ocds.Collection{Reject: func(*input.Problem, bool) {}}
	_, err = releases.Read(ocds.Source{Stream: in})
	testenv.Must(t, err)
	for p := range releases.Processes() {
		y.openings = append(y.openings, p.Openings()...)
		y.notices = append(y.notices, p.Notices()...)
		y.awards = append(y.awards, p.Awards()...)
		y.companies = append(y.companies, p.Companies()...)
		y.links = append(y.links, p.Links()...)
	}
	y.account = releases.Account
	if a := y.account; a.Bids != a.Kept+a.Revised+a.Rejected || a.Revised < 0 {
		t.Errorf("the account is %+v", a)
	}
	return y
}

var releaseNumber = regexp.MustCompile(`release \d+`)

// describe spells every field of every event, but for the places that faults name.
func (y yield) describe() string {
	var text strings.Builder
	for _, events := range []any{y.openings, y.notices, y.awards, y.companies, y.links} {
		fmt.Fprintf(&text, "%#v\n", events)
	}
	plain := strings.NewReplacer(`"`, "", "tender.", "\n").Replace(text.String())
	return releaseNumber.ReplaceAllString(plain, "a release")
}

// bids writes openings as "lot: bidder=amount ...", with a star for a winner, ! for a fault and () around a bid set aside.
func (y yield) bids() string {
	var lots []string
	for _, o := range y.openings {
		text := o.LotID + ":"
		for _, b := range o.Bids {
			bid := fmt.Sprintf("%s=%v", b.BidderID, b.Amount)
			if b.Winner {
				bid += "*"
			}
			if b.Fault != "" {
				bid += "!"
			}
			if b.SetAside != "" {
				bid = "(" + bid + ")"
			}
			text += " " + bid
		}
		lots = append(lots, text)
	}
	return strings.TrimPrefix(strings.Join(lots, "; "), ": ")
}

func want(t *testing.T, got any, expected string) {
	t.Helper()
	if fmt.Sprint(got) != expected {
		t.Errorf("got  %v\nwant %s", got, expected)
	}
}

// release writes one with some entries of bids.details. More holds further members.
func release(more string, bids ...string) string {
	return fmt.Sprintf(`{"ocid":"a","bids":{"details":[%s]}%s}`, strings.Join(bids, ","), more)
}

func offer(id, firm string, amount any, more string) string {
	return fmt.Sprintf(`{"id":%q,"tenderers":[{"id":%q,"name":%[2]q}],"value":{"amount":%v}%s}`, id, firm, amount, more)
}
