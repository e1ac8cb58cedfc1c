package tender_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestWhichVerdictsHold(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2024, time.March, n, 0, 0, 0, 0, time.UTC) }
	onTender := func(note string, origin tender.Origin, decided time.Time) tender.Verdict {
		return tender.Verdict{TenderID: "t", Note: note, Origin: origin, DecidedAt: decided}
	}
	onFirm := func(note, id string, from, to int) tender.Verdict {
		v := tender.Verdict{BidderID: id, Note: note, From: tender.NewDate(from, time.January, 1)}
		if to > 0 {
			v.To = tender.NewDate(to, time.December, 31)
		}
		return v
	}
	withdrawn := func(v tender.Verdict) tender.Verdict {
		v.Withdrawn = true
		return v
	}
	var never time.Time
	label, finding := onTender("label", tender.FileLabel, never), onTender("finding", "", never)
	for name, c := range map[string]struct {
		published []tender.Verdict // a day apart
		want      string
	}{
		"a label sent again":      {[]tender.Verdict{label, finding, label}, "[finding]"},
		"a finding of long ago":   {[]tender.Verdict{label, onTender("old", "", day(-900))}, "[old]"},
		"a corrected label":       {[]tender.Verdict{label, onTender("new", tender.FileLabel, never)}, "[new]"},
		"an unknown origin":       {[]tender.Verdict{onTender("either", tender.UnknownOrigin, never), label}, "[either]"},
		"a finding and unknown":   {[]tender.Verdict{finding, onTender("either", tender.UnknownOrigin, never)}, "[finding]"},
		"a date in the future":    {[]tender.Verdict{onTender("typo", "", day(9000)), finding}, "[finding]"},
		"a wider period":          {[]tender.Verdict{onFirm("old", "a", 2015, 2016), onFirm("new", "a", 2015, 0)}, "[new]"},
		"a narrower period":       {[]tender.Verdict{onFirm("old", "a", 2010, 0), onFirm("new", "a", 2015, 2016)}, "[new old]"},
		"an overlap":              {[]tender.Verdict{onFirm("old", "a", 2010, 2015), onFirm("new", "a", 2012, 2020)}, "[new old]"},
		"another spelling":        {[]tender.Verdict{onFirm("old", "a", 2015, 2016), onFirm("new", "A", 2010, 2020)}, "[new]"},
		"another firm":            {[]tender.Verdict{onFirm("old", "a", 2015, 2016), onFirm("new", "b", 2010, 2020)}, "[new old]"},
		"a withdrawn finding":     {[]tender.Verdict{label, finding, withdrawn(finding)}, "[label]"},
		"a withdrawn label":       {[]tender.Verdict{onTender("first", tender.FileLabel, never), label, withdrawn(label)}, "[]"},
		"a finding outlives that": {[]tender.Verdict{finding, label, withdrawn(label)}, "[finding]"},
	} {
		var findings tender.Findings
		for i, v := range c.published {
			findings.Add(v, day(i+1))
		}
		var notes []string
		if v, ok := findings.OnTender(tender.Key{TenderID: "t"}); ok {
			notes = append(notes, v.Note)
		}
		for v := range findings.OnFirms(strings.ToLower).All() {
			notes = append(notes, v.Note)
		}
		slices.Sort(notes)
		if got := fmt.Sprint(notes); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
