package serve

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"
)

// identify finds out who is calling: from a trusted proxy's header, or else from a secret.
func (g *Guard) identify(answer http.Header, r *http.Request) (Caller, *refusal) {
	var accounts []Account
	if g.accounts != nil {
		var err error
		accounts, err = g.accounts.get()
		if err != nil { // the last good list may hold someone who was to be removed
			g.config.Log.Error("refusing every caller until the accounts can be read", zap.Error(err))
			return Caller{}, &refusal{http.StatusServiceUnavailable, "the server cannot read its accounts"}
		}
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	from := peer.Addr().Unmap().WithZone("")
	trusted := slices.ContainsFunc(g.proxies, func(p netip.Prefix) bool { return p.Contains(from) })
	if names := r.Header.Values(g.config.ProxyHeader); trusted && len(names) > 0 {
		return g.vouchedFor(accounts, names)
	}
	if g.accounts == nil {
		return Caller{}, &refusal{http.StatusForbidden, "only users whom a trusted proxy names may enter"}
	}
	return g.signIn(answer, r, accounts, from)
}

func (g *Guard) vouchedFor(accounts []Account, names []string) (Caller, *refusal) {
	// A proxy that adds to the caller's own header, in place of replacing it, sends two.
	if len(names) > 1 || checkName(names[0]) != nil {
		return Caller{}, &refusal{http.StatusForbidden, "the proxy must send exactly one name in " + g.config.ProxyHeader}
	}
	if i := named(accounts, names[0]); i >= 0 {
		return Caller{Name: names[0], Role: accounts[i].Role}, nil
	}
	if g.config.ProxyRole == "" {
		return Caller{}, &refusal{http.StatusForbidden, fmt.Sprintf("%q has no account here", names[0])}
	}
	return Caller{Name: names[0], Role: g.config.ProxyRole}, nil
}

func (g *Guard) signIn(answer http.Header, r *http.Request, accounts []Account, from netip.Addr) (Caller, *refusal) {
	if hasSignedOut(r) {
		return Caller{}, refuseSignedOut(answer, r)
	}
	header := r.Header.Get("Authorization")
	if header == "" {
		challenge(answer, r)
		return Caller{}, &refusal{http.StatusUnauthorized, "give an account's secret, as a bearer token or as the password of its name"}
	}
	name, secret, basic := r.BasicAuth()
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		secret = token
	}
	secret = strings.TrimSpace(secret)
	account, right := holder(accounts, secret)
	if basic && account.Name != name {
		account, right = Account{}, false
	}
	credentials := hash(name + ":" + secret)
	if !right && g.throttle.wasRight(credentials) { // it is no guess, so it must not hold up others at its address
		challenge(answer, r)
		return Caller{}, &refusal{http.StatusUnauthorized, "this account has been removed, or has a new secret"}
	}
	if !g.throttle.allow(from, account.Name, time.Now()) {
		answer.Set("Retry-After", fmt.Sprint(failureInterval.Seconds()))
		return Caller{}, &refusal{http.StatusTooManyRequests, "too many wrong secrets have come from this address"}
	}
	if !right {
		// The name is left out, as people type secrets into that box.
		g.config.Log.Warn("wrong name or secret", zap.Stringer("from", from))
		challenge(answer, r)
		return Caller{}, &refusal{http.StatusUnauthorized, "wrong name or secret"}
	}
	g.throttle.noteRight(credentials)
	return Caller{Name: account.Name, Role: account.Role, CanSignOut: basic}, nil
}

const (
	basicChallenge  = `Basic realm="bidscreen", charset="UTF-8"`
	bearerChallenge = `Bearer realm="bidscreen"`
)

// challenge asks for a secret. A page's script is not asked in the way that makes a browser open its box for one.
func challenge(answer http.Header, r *http.Request) {
	answer["Www-Authenticate"] = []string{basicChallenge, bearerChallenge}
	if r.Header.Get("X-Requested-With") != "" {
		answer.Set("Www-Authenticate", bearerChallenge)
	}
}
