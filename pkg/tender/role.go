package tender

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/read/spelling"
)

// Role says what a text in the place of a bidder stands for.
type Role uint8

// Tabulations list more than firms among their bidders.
const (
	RoleFirm      Role = iota
	RoleEstimate       // the buyer's estimate
	RoleSummary        // a total, an average or the like of the bids
	RoleTotal          // a bare word such as "Total" or "Avg", which is also a firm's name
	RoleAnonymous      // a firm that is not named, and may be another each time
	RoleError          // what a spreadsheet shows for a broken formula
)

var roles = spelling.Vocabulary(map[Role]string{
	RoleEstimate: "engest engrest engrsest engineerest engineersest estimatedcost estimatedvalue costestimate " +
		"presupuesto presupuestobase estimacion estimation kostenschatzung orcamento 予定価格 予定金額 예정가격", //nolint:misspell // Spanish
	RoleSummary: "totals subtotal grandtotal projecttotal tendertotal contracttotal lottotal totalofbids totalgeneral summe gesamt gesamtsumme zwischensumme totale soustotal " +
		"average averagebid averageofbids averageprice bidaverage meanbid median medianbid lowbid lowestbid highbid highestbid " +
		"promedio moyenne durchschnitt mittelwert итого 合計 合计 小計 小计 平均 합계 평균",
	RoleTotal:     "total sum suma avg mean",
	RoleAnonymous: "anonymous confidential undisclosed unnamed notavailable notspecified nodefinido desconocido unbekannt inconnu",
})

// RoleOf says what a bidder's id or name stands for.
func RoleOf(text string) Role {
	if isShortCode(text) {
		return RoleFirm
	}
	return Role(traitsOf(text) & roleMask)
}

// Likeness is the same for two ids that Normalize takes for one bidder, and seldom for others.
func Likeness(id string) uint32 {
	if isShortCode(id) {
		return uint32(xxhash.Sum64String(id)) &^ roleMask
	}
	return traitsOf(id)
}

// isShortCode is a quick test for most ids, such as "F0042", which have no other spelling and name no role.
func isShortCode(text string) bool {
	letters := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c >= '0' && c <= '9' || c == '-':
		case c|0x20 >= 'a' && c|0x20 <= 'z':
			letters++
		default:
			return false
		}
	}
	return letters < min(len(text), wordLetters) && strings.ContainsAny(text, "0123456789") || text == ""
}

const roleMask = 7

// recentTraits remembers the traits of names, each under half of the name's hash. A market's firms bid again and again,
// and folding their names would cost more than all else in Normalize.
var recentTraits [1 << 17]atomic.Uint64

// traitsOf is a hash of a name's stem, with its Role in the lowest bits.
func traitsOf(text string) uint32 {
	hash := xxhash.Sum64String(text)
	slot := &recentTraits[hash%uint64(len(recentTraits))]
	if held := slot.Load(); held>>32 == hash>>32 {
		return uint32(held)
	}
	var space foldSpace
	folded := space.fold(text)
	stem := folded.letters
	if len(stem) > 0 {
		part := folded.findForm()
		stem = stem[part.from:part.to]
	}
	traits := uint32(xxhash.Sum64(stem))&^roleMask | uint32(findRole(text, folded.letters))
	slot.Store(hash>>32<<32 | uint64(traits))
	return traits
}

func findRole(text string, letters []byte) Role {
	switch {
	case spelling.ErrorValue(text):
		return RoleError
	case bytes.HasSuffix(letters, []byte("estimate")), bytes.HasPrefix(letters, []byte("engineersestimate")),
		bytes.HasSuffix(letters, []byte("opinionofprobablecost")):
		return RoleEstimate
	}
	return roles[string(letters)]
}

// role is that of the bid's name or, without one, of its id. A summary has no id of its own.
func (b *Bid) role() Role {
	role := RoleOf(b.Bidder())
	if (role == RoleSummary || role == RoleTotal) && b.BidderID != b.Bidder() {
		return RoleFirm
	}
	return role
}

// totalMargin is how far a stated total may lie from the sum of what it totals, as a share, for rounding.
const totalMargin = 0.001

// totalRatio is how many times the highest of several bids a "Total" must be to be no firm's bid, where it is not their
// sum. It may take in a bid that is unreadable or not listed.
const totalRatio = 1.8

func near(a, b float64) bool { return max(a-b, b-a) <= totalMargin*max(a, b, -a, -b) }

// dropNonBids takes the estimate and the summaries out of the bids. An estimate that the opening states itself holds.
func (o *Opening) dropNonBids() {
	var sum, highest, firms float64
	var estimates []float64
	for i := range o.Bids {
		b := &o.Bids[i]
		switch role := b.role(); {
		case !Positive(b.Amount):
		case role == RoleEstimate && b.Currency == "":
			estimates = append(estimates, b.Amount)
		case role == RoleFirm:
			sum += b.Amount
			highest = max(highest, b.Amount)
			firms++
		}
	}
	if len(estimates) > 0 && !Positive(o.Estimate) && slices.Min(estimates) == slices.Max(estimates) {
		o.Estimate = estimates[0]
	}
	o.Bids = slices.DeleteFunc(o.Bids, func(b Bid) bool {
		role := b.role()
		sums := near(b.Amount, sum) || sum > highest && b.Amount >= totalRatio*highest
		averages := firms > 1 && near(b.Amount, sum/firms) && !strings.EqualFold(b.Bidder(), "total")
		return role == RoleEstimate || role == RoleSummary || role == RoleTotal && (sums || averages)
	})
}
