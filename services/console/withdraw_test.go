package console_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/featurizer"
	"github.com/bidscreen/bidscreen/services/scorer"
)

func TestAWithdrawalIsAskedAboutAndLeavesTheTotals(t *testing.T) {
	t.Parallel()
	d := open(t, kafkatest.Bus(t), "")
	kafkatest.Serve(t, d.bus, featurizer.Run)
	kafkatest.Serve(t, d.bus, scorer.Run)
	admin := d.as("first-administrator", serve.Administrator)
	upload := func(market, rows string) (page string) {
		_, token := d.upload("", strings.NewReader("tender_id,amount\n"+rows), "market", market)
		return d.post("/upload/publish?held=" + token).Body.String()
	}
	awaitTenders := func(want string) {
		t.Helper()
		kafkatest.Eventually(t, "the market has "+want, func() bool {
			return strings.Contains(admin.get("/withdraw?market=roads"), "It has "+want)
		})
	}
	upload("roads", "T1,100\nT1,120\n")
	page := upload("roads", "T1,100\nT1,120\nT2,7\nT3,8\n")
	has(t, page, "3 tenders: 2 new, 1 unchanged, 0 revised, 0 restored.")
	has(t, upload("Roads", "T1,1\n"), "Nothing was published", "only in how it is typed")
	awaitTenders("3 tenders")

	address := "/withdraw?publication=" + regexp.MustCompile(`<code>([0-9a-f]{12})</code>`).FindStringSubmatch(page)[1]
	has(t, admin.get("/publications"), address, "<b>bids.csv")
	has(t, admin.get(address), "Withdraw this publication", "Keep it")
	if w := d.post(address); w.Code != http.StatusForbidden || len(kafkatest.All(t, d.bus, wire.Openings)) != 3 {
		t.Fatalf("an investigator's withdrawal gives %d, or the question withdrew something", w.Code)
	}
	has(t, admin.post(address).Body.String(), "2 tenders: 2 withdrawn")
	awaitTenders("1 tender")
	has(t, admin.post("/withdraw?market=roads").Body.String(), "1 tender: 1 withdrawn")
	awaitTenders("0 tenders")
	if markets := d.get("/markets"); strings.Contains(markets, "roads") {
		t.Errorf("the market is still listed:\n%s", markets)
	}
}
