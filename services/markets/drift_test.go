package markets

import (
	"slices"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

func firmProfile() *tender.Profile {
	return &tender.Profile{
		Kind: tender.OfFirm, Market: "m", BidderID: "a", Status: tender.Clear, Score: 0.5, Priority: 0.5,
		Evidence: []tender.Evidence{{Observed: 30, Expected: 6, Chance: 0.001, Significant: true}},
		Firm: &tender.FirmProfile{Tenders: 900, CoBidders: []tender.CoBidder{
			{BidderID: "c", Shared: 30, Expected: 6, Chance: 0.001}, {BidderID: "b", Shared: 30, Expected: 6, Chance: 0.001},
		}},
	}
}

func changeBetween(t *testing.T, before, after *tender.Profile) change {
	profiles := newPublisher(nil, nil).profiles
	stands := profiles.fingerprint(before, fingerprint{})
	text := wire.Profiles.AppendJSON(nil, after)
	now := profiles.fingerprint(after, stands)
	if !slices.Equal(text, wire.Profiles.AppendJSON(nil, after)) {
		t.Error("taking a fingerprint changed the profile")
	}
	return now.compare(&stands)
}

func TestOnlyEstimatesMayDrift(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*tender.Profile)
		want change
	}{
		"its version":            {func(p *tender.Profile) { p.Version.Sequence++ }, unchanged},
		"its score, a little":    {func(p *tender.Profile) { p.Score += 0.003 }, drifted},
		"its score":              {func(p *tender.Profile) { p.Score += 0.005 }, changed},
		"its status":             {func(p *tender.Profile) { p.Status = tender.Flagged }, changed},
		"one more tender":        {func(p *tender.Profile) { p.Firm.Tenders++ }, changed},
		"what is beyond chance":  {func(p *tender.Profile) { p.Evidence[0].Significant = false }, changed},
		"an estimate, a little":  {func(p *tender.Profile) { p.Firm.CoBidders[0].Expected = 6.1 }, drifted},
		"an estimate":            {func(p *tender.Profile) { p.Firm.CoBidders[0].Expected = 7 }, changed},
		"its co-bidders":         {func(p *tender.Profile) { p.Firm.CoBidders[0].BidderID = "d" }, changed},
		"its co-bidders' places": {func(p *tender.Profile) { slices.Reverse(p.Firm.CoBidders) }, drifted},
	} {
		after := firmProfile()
		c.edit(after)
		if got := changeBetween(t, firmProfile(), after); got != c.want {
			t.Errorf("%s: the change is %d, want %d", name, got, c.want)
		}
	}
}

func TestASentenceMayDriftOnlyInItsFigures(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          change
	}{
		{"typically 11.3% above", "typically 11.2% above", drifted},
		{"typically 11.3% above", "typically 13.0% above", changed},
		{"typically 0.1% above", "typically 0.1% below", changed},
		{"typically 0.0% above", "typically 0.0% below", drifted},
		{"closer together than 48% of", "closer together than 49% of", drifted},
		{"closer together than 48% of", "closer together than 53% of", changed},
		{"of the 1,018 tenders", "of the 1,019 tenders", drifted},
		{"the flags number 31, where", "the flags number 30, where", changed},
		{"the flags number 0, where", "the flags number 1, where", changed},
		{"its tenders in 2021", "its tenders in 2022", changed},
		{"from 2021-10-10", "from 2021-10-11", changed},
		{"met (chance: 1 in 100,000)", "met (chance: 1 in 200,000)", drifted},
		{"met (chance: 1 in 100,000)", "met (chance: 1 in 30,000)", changed},
		{"met (chance: 1 in 100)", "met (within chance)", changed},
	} {
		before, after := firmProfile(), firmProfile()
		before.Evidence[0].Text, after.Evidence[0].Text = c.before, c.after
		if got := changeBetween(t, before, after); got != c.want {
			t.Errorf("from %q to %q the change is %d, want %d", c.before, c.after, got, c.want)
		}
	}
}

func TestDriftDoesNotAddUpUnseen(t *testing.T) {
	bus := kafkatest.Bus(t)
	p, out := newPublisher(bus, nil), bus.NewOutbox(Name)
	profile := firmProfile()
	for step := range 101 {
		profile.Score = 0.5 + 0.0009*float64(step)
		testenv.Must(t, p.put(t.Context(), out, profile, nil, changed))
	}
	testenv.Must(t, out.Flush(t.Context()))
	if written := kafkatest.All(t, bus, wire.Profiles); len(written) != 21 || written[20].Score != profile.Score {
		t.Errorf("%d profiles were written, want one at every fifth step", len(written))
	}
}

func TestDriftOutlastsARestartAndEndsWithARescoringOnRequest(t *testing.T) {
	testenv.Slow(t, "restarts the service")
	bus := kafkatest.Bus(t)
	lastPriority := func() (priority float64) {
		for _, p := range kafkatest.All(t, bus, wire.Profiles) {
			if p.TenderID == "59" {
				priority = p.Priority
			}
		}
		return priority
	}
	serve(t, bus, turns(1, tender.Active)...)
	before := lastPriority()
	nudged := turns(1, tender.Active)[0]
	nudged.Score += 0.001
	nudged.Version.Activation++
	serve(t, bus, nudged)
	if lastPriority() != before {
		t.Fatal("a priority was written again for its drift")
	}
	kafkatest.Send(t, bus, wire.Retrainings, wire.Retraining{ID: "r", Rescore: true, Done: true})
	kafkatest.Serve(t, bus, Run)
	kafkatest.Eventually(t, "the drift is gone", func() bool { return lastPriority() > before })
}
