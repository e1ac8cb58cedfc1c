package e2e

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

var (
	randomSeed   = flag.Uint64("seed", 1, "the seed of the test of random operations")
	randomPhases = flag.Int("phases", 2, "how often that test does each operation and then compares the stream with the files")
)

// randomRun does things to a site, and keeps the files that say what its stream must come to.
type randomRun struct {
	*site
	random        *rand.Rand
	services      map[string]*process
	restartBroker func(kill bool) // nil unless it is the embedded one

	markets      []*randomMarket
	publications []publication // those that are not withdrawn, in order
	links        string        // all rows so far
	files        int
	raised       map[string]bool // the kinds of flag that a comparison has met
}

type randomMarket struct {
	name    string
	tenders []tender.Opening
	sent    int // how many of them have been published at some time
}

type publication struct{ id, market, file string }

var randomServices = []string{"featurizer", "scorer", "markets", "trainer"}

func TestTheStreamComesToEqualTheFilesWhateverIsDoneToIt(t *testing.T) {
	testenv.Slow(t, "waits for killed workers")
	r := &randomRun{site: newSite(t), random: rand.New(rand.NewPCG(*randomSeed, 0)), services: map[string]*process{}, raised: map[string]bool{}}
	r.restartBroker = r.hostBroker()
	for _, name := range randomServices {
		r.start(name)
	}
	for _, name := range []string{"north", "south"} {
		r.addMarket(name)
	}
	r.awaitFiles()
	for range *randomPhases {
		steps := []func(){
			r.publishMore, r.publishMore, r.publishAgain, r.correct, r.correct, r.cancel, r.link, r.withdraw, r.withdrawMarket,
			r.stop, r.kill, r.kill, r.stopOrKillBroker,
		}
		for _, i := range r.random.Perm(len(steps)) {
			steps[i]()
		}
		r.awaitFiles()
	}
	if len(r.raised) != len(subjectIDs) {
		t.Errorf("only these kinds were ever flagged: %v", r.raised)
	}
}

func pick[T any](r *randomRun, among []T) T { return among[r.random.IntN(len(among))] }

func (r *randomRun) start(service string) {
	r.services[service] = r.run(service, "--retrain-every", "0")
}

func (r *randomRun) addMarket(name string) {
	const tenders, atFirst = 900, 600
	source, err := simulate.New(simulate.Config{Market: name, Seed: r.random.Uint64(), Tenders: tenders, Cartels: 3})
	testenv.Must(r.t, err)
	m := &randomMarket{name: name, sent: atFirst}
	for made := range source.Tenders() {
		m.tenders = append(m.tenders, made.Opening)
	}
	r.markets = append(r.markets, m)
	r.publish(m, "begin with", m.tenders[:atFirst])
}

func (r *randomRun) publish(m *randomMarket, what string, openings []tender.Opening) {
	var file strings.Builder
	file.WriteString("market,tender_id,date,tender_status,bidder_id,amount\n")
	for _, o := range openings {
		for _, b := range o.Bids {
			fmt.Fprintf(&file, "%s,%s,%s,%s,%s,%.2f\n", m.name, o.TenderID, o.Date, o.Standing, b.BidderID, b.Amount)
		}
	}
	r.files++
	p := publication{market: m.name, file: r.write(fmt.Sprintf("bids-%d.csv", r.files), file.String())}
	p.id = strings.TrimSpace(r.do("publish", p.file))
	r.publications = append(r.publications, p)
	r.t.Logf("%s %d tenders: %v", what, len(openings), p)
}

// publishMore sends from one tender to many, since the trainer treats few and many differently.
func (r *randomRun) publishMore() {
	m := pick(r, r.markets)
	from := min(m.sent, len(m.tenders)-1)
	m.sent = min(from+pick(r, []int{1, 5, 100}), len(m.tenders))
	r.publish(m, "add", m.tenders[from:m.sent])
}

// publishSome sends again a stretch of the tenders that were sent before, as edit leaves them.
func (r *randomRun) publishSome(what string, most int, edit func(*tender.Opening)) {
	m := pick(r, r.markets)
	from := r.random.IntN(m.sent)
	some := slices.Clone(m.tenders[from:min(from+1+r.random.IntN(most), m.sent)])
	for i := range some {
		edit(&some[i])
	}
	r.publish(m, what, some)
}

func (r *randomRun) publishAgain() { r.publishSome("restore", 600, func(*tender.Opening) {}) }

func (r *randomRun) cancel() {
	r.publishSome("cancel", 100, func(o *tender.Opening) { o.Standing = tender.Cancelled })
}

func (r *randomRun) correct() {
	r.publishSome("correct", 100, func(o *tender.Opening) {
		o.Bids = slices.Clone(o.Bids)
		o.Bids[r.random.IntN(len(o.Bids))].Amount *= 0.8 + 0.4*r.random.Float64()
	})
}

// link joins two firms that have bid against each other.
func (r *randomRun) link() {
	m := pick(r, r.markets)
	var bids []tender.Bid
	for len(bids) < 2 {
		bids = pick(r, m.tenders[:m.sent]).Bids
	}
	row := fmt.Sprintf("%s,%s,%s,%s\n", m.name, bids[0].BidderID, bids[1].BidderID, pick(r, []string{"same", "same", "owner"}))
	r.links += row
	r.do("publish", "--kind", "links", r.write("link.csv", linksHeader+row))
	r.t.Log("link", strings.TrimSpace(row))
}

const linksHeader = "market,bidder_id,other_id,relation\n"

func (r *randomRun) withdraw() {
	if len(r.publications) == 0 {
		return
	}
	id := pick(r, r.publications).id
	r.t.Log("withdraw", id)
	r.do("withdraw", id)
	r.publications = slices.DeleteFunc(r.publications, func(p publication) bool { return p.id == id })
}

// withdrawMarket then publishes some of it again, or there would soon be nothing to compare.
func (r *randomRun) withdrawMarket() {
	m := pick(r, r.markets)
	r.t.Log("withdraw the market", m.name)
	r.do("withdraw", "--market", m.name)
	r.publications = slices.DeleteFunc(r.publications, func(p publication) bool { return p.market == m.name })
	r.publish(m, "begin again with", m.tenders[r.random.IntN(m.sent/2):m.sent])
}

func (r *randomRun) stop() {
	name := pick(r, randomServices)
	r.t.Log("stop the", name)
	r.services[name].stop(r.t)
	r.start(name)
}

func (r *randomRun) kill() {
	name := pick(r, randomServices)
	r.t.Log("kill the", name)
	r.services[name].kill()
	r.start(name)
}

func (r *randomRun) stopOrKillBroker() {
	kill := r.random.IntN(2) == 0 // drawn in any case, so that a seed does the same on both brokers
	if r.restartBroker != nil {
		r.t.Log("restart the broker; killed:", kill)
		r.restartBroker(kill)
	}
}

// awaitFiles only reads the topics, so it prompts no service.
func (r *randomRun) awaitFiles() {
	args := []string{"--format", "jsonl", "--links", r.write("links.csv", linksHeader+r.links)}
	for _, p := range r.publications {
		args = append(args, p.file)
	}
	want := map[string][]row{}
	for kind, command := range map[string]string{"tender": "screen", "firm": "firms", "group": "groups"} {
		want[kind] = r.rows(append([]string{command}, args...)...)
	}
	var difference string
	defer func() {
		if difference != "" {
			r.t.Log(difference)
		}
	}()
	kafkatest.Eventually(r.t, "the stream equals the files", func() bool {
		r.drain()
		difference = r.differenceFrom(want)
		return difference == ""
	})
}

// differenceFrom words the first way in which the stream differs from the rows of the file commands.
func (r *randomRun) differenceFrom(want map[string][]row) string {
	allFlags, allProfiles := r.tail("flags"), r.tail("profiles")
	for _, m := range r.markets {
		for kind, rows := range want {
			flags, profiles := standing(m.own(allFlags), kind), standing(m.own(allProfiles), kind)
			for _, w := range m.own(rows) {
				id := w.text(subjectIDs[kind])
				if (flags[id] != nil) != (w["status"] == "flagged") || !agrees(profiles[id], w) {
					return fmt.Sprintf("the files give %v\nthe profile is %v\nthe flag is %v", w, profiles[id], flags[id])
				}
				if flags[id] != nil {
					r.raised[kind] = true
				}
				delete(flags, id)
				delete(profiles, id)
			}
			if len(flags)+len(profiles) > 0 {
				return fmt.Sprintf("the files give none of the flags %v\nand profiles %v", flags, profiles)
			}
		}
	}
	return ""
}

func (m *randomMarket) own(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r["market"] != m.name })
}

// agrees takes a nil profile for one that is withdrawn, as a cancelled tender's is.
func agrees(profile, want row) bool {
	if profile == nil {
		return strings.Contains(fmt.Sprint(want["reasons"]), "cancelled")
	}
	got, _ := profile["score"].(float64)
	wanted, _ := want["score"].(float64)
	return profile["status"] == want["status"] && math.Abs(got-wanted) <= 0.01
}
