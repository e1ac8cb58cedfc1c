package console_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

var verdictPattern = regexp.MustCompile(`(?s)<li( class="replaced")?>(?:[^<]|<[^l])*?"written">note-(\w+)`)

// recordOn lists the notes of a page's verdicts, with those that were replaced in brackets.
func (d *session) recordOn(on report.Ref) string {
	var notes []string
	for _, found := range verdictPattern.FindAllStringSubmatch(d.get(report.PageOf(on)), -1) {
		if found[1] != "" {
			found[2] = fmt.Sprint(found[2:])
		}
		notes = append(notes, found[2])
	}
	return strings.Join(notes, " ")
}

func TestPagesShowWhichVerdictsHold(t *testing.T) {
	d := full(t, plain)
	key, firm := tender.Key{Market: plain.market, TenderID: "T2"}, tender.Key{Market: plain.market}
	out, published := d.bus.NewOutbox("test"), time.Now().Add(-time.Hour)
	give := func(note string, v tender.Verdict) {
		published = published.Add(time.Second)
		out.At = published
		v.Label, v.Note = tender.Collusive, "note-"+note
		testenv.Must(t, out.Put(t.Context(), wire.Verdicts, &v))
		testenv.Must(t, out.Flush(t.Context()))
	}
	await := func(on report.Ref, want string) {
		kafkatest.Eventually(t, "the record is "+want, func() bool { return d.recordOn(on) == want })
	}
	give("typo", tender.Verdict{Key: key, DecidedAt: published.AddDate(180, 0, 0)})
	give("correction", tender.Verdict{Key: key})
	give("label", tender.Verdict{Key: key, Origin: tender.FileLabel})
	await(report.TenderRef(key), "correction [typo] [label]")
	give("correction", tender.Verdict{Key: key, Withdrawn: true})
	await(report.TenderRef(key), "typo [label]")

	year := func(n int) tender.Date { return tender.NewDate(n, time.January, 1) }
	give("narrow", tender.Verdict{Key: firm, BidderID: "A", From: year(2015), To: year(2016)})
	give("wide", tender.Verdict{Key: firm, BidderID: "A", From: year(2010)})
	give("part", tender.Verdict{Key: firm, BidderID: "A", From: year(2020)})
	await(report.FirmRef(plain.market, "A"), "part wide [narrow]")
}

func TestTheListOfVerdictsMarksThoseThatWereReplaced(t *testing.T) {
	d := full(t, plain)
	d.post(verdictOnT1, "label", "collusive", "note", "note-final")
	for _, given := range [][2]string{{"2015-01-01", "narrow"}, {"2010-01-01", "wide"}, {"2020-01-01", "part"}} {
		time.Sleep(time.Millisecond) // verdicts of one instant stand side by side
		d.post("/verdicts?kind=firm&market=roads&id=A", "label", "collusive", "from", given[0], "note", "note-"+given[1])
	}
	var got []string
	for _, row := range strings.Split(d.get("/verdicts"), "<tr")[2:] {
		got = append(got, fmt.Sprint(regexp.MustCompile(`note-\w+`).FindString(row), ":", strings.Contains(row, "<small>replaced")))
	}
	if want := "note-part:false note-wide:false note-narrow:true note-final:false :true"; strings.Join(got, " ") != want {
		t.Errorf("the page has %v", got)
	}
}
