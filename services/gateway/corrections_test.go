package gateway

import (
	"net/http"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func TestAnotherSpellingOfAMarketIsRefused(t *testing.T) {
	c, bus := openClient(t)
	const opening = `{"tender_id":"1","bids":[]}`
	c.must("/v1/openings?market=roads", opening)
	a := c.post("/v1/openings?market=Roads", opening)
	if a.status != http.StatusConflict || !strings.Contains(a.body, "only in how it is typed") || len(last(t, bus, wire.Openings)) != 1 {
		t.Errorf("it answered %d: %s", a.status, a.body)
	}
}

func TestACorrectedOrCancelledAwardIsTakenBack(t *testing.T) {
	c, bus := openClient(t)
	release := func(day, awards string) string {
		return `{"ocid":"p","id":"` + day + `","date":"2024-01-0` + day + `","tag":["tender"],"tender":{"title":"Road"},"awards":[` + awards + `]}`
	}
	c.must("/v1/ocds", release("1", `{"id":"1","suppliers":[{"id":"s","name":"A"}]},{"id":"2","suppliers":[{"id":"t","name":"B"}]}`))
	c.must("/v1/ocds", release("2", `{"id":"2","status":"cancelled"},{"id":"3","suppliers":[{"id":"u","name":"C"}]}`))
	c.must("/v1/awards", `{"tender_id":"q","winner_id":"A"} {"tender_id":"q","winner_id":"B"} {"tender_id":"q","winner_id":"A","award_status":"Canceled"}`)
	awards := last(t, bus, wire.Awards)
	for key, status := range map[string]string{"p||A": "", "p||B": "cancelled", "p||C": "", "q||A": "cancelled", "q||B": ""} {
		testenv.Contains(t, awards["default|"+key], `"award_status":"`+status+`"`)
	}

	// A later release must not bring back those of a withdrawn market.
	_, err := bus.WithdrawMarket(t.Context(), "default", "")
	testenv.Must(t, err)
	c.must("/v1/ocds", release("3", ""))
	testenv.Contains(t, last(t, bus, wire.Awards)["default|p||A"], `"award_status":"cancelled"`)
}
