package serve

import (
	"io"
	"net/http"
)

// SignOutPath is where a browser posts to sign out.
const SignOutPath = "/sign-out"

// signedOutCookie marks a browser that has signed out, and has not yet been asked for a secret again.
const signedOutCookie = "bidscreen-signed-out"

// signedOutPage stands alone, since the browser may no longer load the console's style sheet.
const signedOutPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Signed out · bidscreen</title>
<link rel="icon" href="data:,">
<style>body { margin: 4rem auto; padding: 0 1rem; max-width: 34rem; font: 1rem/1.5 system-ui, sans-serif; color: #1b2430; background: #f6f6f3; }</style>
<h1>You are signed out</h1>
<p>The next page will ask for a name and a secret. On a computer that others use, close the browser as well.</p>
<p><a href="/">Sign in again</a></p>
</html>
`

// signOut makes a browser forget its secret. Basic authentication has no word for that, but a browser drops a secret that is
// refused. Chromium does so now, since the refusal offers no scheme that it knows. For a browser that waits to be asked again, the
// cookie has its next request refused too.
func signOut(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	setSignedOut(h, r, true)
	h.Set("Www-Authenticate", bearerChallenge)
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'")
	w.WriteHeader(http.StatusUnauthorized)
	_, _ = io.WriteString(w, signedOutPage) // a visitor who has left needs no answer
}

func setSignedOut(answer http.Header, r *http.Request, signedOut bool) {
	cookie := http.Cookie{Name: signedOutCookie, Value: "yes", Path: "/", HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteLaxMode}
	if !signedOut {
		cookie.MaxAge = -1
	}
	answer.Add("Set-Cookie", cookie.String())
}

func hasSignedOut(r *http.Request) bool { return len(r.CookiesNamed(signedOutCookie)) > 0 }

// refuseSignedOut asks for a secret anew where a person opens a page. Whatever else the browser loads is only refused.
func refuseSignedOut(answer http.Header, r *http.Request) *refusal {
	answer.Set("Www-Authenticate", bearerChallenge)
	if wantsPage(r) {
		setSignedOut(answer, r, false)
		challenge(answer, r)
	}
	return &refusal{http.StatusUnauthorized, "you have signed out"}
}
