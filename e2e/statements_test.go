package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
)

// ring is a market in which A, B and C meet in 40 tenders, of which the evidence against them covers only the later ones.
func ring() string {
	var file strings.Builder
	file.WriteString("tender_id,date,bidder_id,amount,winner\n")
	for i := range 200 {
		firms := []string{fmt.Sprint("other ", i%31), fmt.Sprint("other ", 31+i%29), fmt.Sprint("other ", 60+i%23)}
		amounts := []int{1000, 1040 + i%7*30, 1300 + i%5*50}
		if i%5 == 0 {
			firms = strings.Split("ABCAB"[i%3:][:3], "")
		}
		if i%5 == 0 && i >= 100 {
			amounts = []int{1000, 1040, 1041}
		}
		for place, firm := range firms {
			fmt.Fprintf(&file, "r%d,%d-%02d-%02d,%s,%d,%v\n", i, 2020+i/100, 1+i%100/10, 1+i%10, firm, amounts[place], place == 0)
		}
	}
	return file.String()
}

const unusualBids = `tender_id,date,title,buyer,bidder_id,amount,bid_status,winner
tied,2022-01-01,,,X,1000.45,,
tied,2022-01-01,,,Y,1000.45,,
tied,2022-01-01,,,Z,1000.10,,1
unstated,2022-01-02,,,X,500,,
unstated,2022-01-02,,,Y,600,,
invited,2022-01-03,,,X,,invited,
invited,2022-01-03,,,Y,700,,1
withdrawn,2022-01-04,,,X,80,withdrawn,
withdrawn,2022-01-04,,,X,950,,
withdrawn,2022-01-04,,,Y,900,,1
gone,2022-01-05,Old bridge,The town,V,100,,1
gone,2022-01-05,Old bridge,The town,W,104,,
`

func TestThePagesSayOnlyWhatTheDataSupports(t *testing.T) {
	program := chromium(t)
	s := newSite(t)
	p := s.run("featurizer", "scorer", "markets", "console")
	s.do("publish", s.write("ring.csv", ring()), s.write("unusual.csv", unusualBids))
	s.do("publish", s.write("revised.csv", strings.Replace(unusualBids, "W,104,", "W,104.5,", 1)))
	s.do("publish", s.write("cancelled.csv", "tender_id,amount,tender_status\ngone,,cancelled\n"))
	s.drain()
	for path, text := range map[string]string{
		"/tender?market=default&id=gone": "is cancelled", "/firm?market=default&id=X": "1 assumed", "/firm?market=default&id=A": "of those shared",
		"/market?market=default": "firms bid in too few",
	} {
		kafkatest.Eventually(t, path+" is up to date", func() bool {
			_, page := p.request(t, "GET "+path, "")
			return strings.Contains(page, text)
		})
	}

	b := browse(t, program, "http://"+p.address())
	open := func(path string) { b.do(chromedp.Navigate("http://" + p.address() + path)) }
	open("/firm?market=default&id=X")
	b.shows("1 assumed", "won (assumed), 1 of 2", "2 of 3", "shared with 1 other", "1,000.45", "invited", "950")
	b.fitsBothScreens("statements-firm")
	open("/tender?market=default&id=tied")
	b.shows("1,000.10", "1,000.45")
	open("/tender?market=default&id=gone")
	b.shows("Old bridge", "The town", "104.50", "tender was cancelled", "the amount was 104, and became 104.50")
	b.fitsBothScreens("statements-tender")
	open("/market?market=default")
	b.fitsBothScreens("statements-market")
	b.follow("#unassessed-firms a")
	b.shows("Firms that could not be assessed", "3 tenders", "1 tender")
	open("/firm?market=default&id=A")
	b.follow("#groups a")
	b.shows("All 40 shared tenders", "of 40 in all", "figures leave out")
	b.fitsBothScreens("statements-group")
	_, bids := b.download("csv")
	if got := strings.Count(bids, ",true,"+evaluate[string](b, `new URLSearchParams(location.search).get("id")`)+","); got != 40*3 {
		t.Errorf("the CSV marks %d bids as members':\n%s", got, bids)
	}
}
