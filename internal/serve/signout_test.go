package serve

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestARemovedAccountHoldsUpNobodyAtItsAddress(t *testing.T) {
	path, secrets := everyRole(t)
	g := must(NewGuard(Config{Accounts: path}))
	removed := basic("investigator", secrets[Investigator])
	cases{{"{investigator investigator}", removed}}.hold(t, g)
	if err := RemoveAccount(path, "investigator"); err != nil {
		t.Fatal(err)
	}
	for range 3 * freeFailures {
		cases{{"401", removed}}.hold(t, g)
	}
	cases{{"{administrator administrator}", basic("administrator", secrets[Administrator])}}.hold(t, g)
}

func TestASignedOutBrowserIsAskedForASecretAgain(t *testing.T) {
	path, secrets := everyRole(t)
	site := must(NewGuard(Config{Accounts: path})).Protect(Platform, whoAmI)
	var cookies []*http.Cookie
	for _, step := range []struct {
		method, path, accept string
		status               int
		asked                bool
		says                 string
	}{
		{http.MethodGet, SignOutPath, "text/html", 200, false, "platform"}, // a link signs nobody out
		{http.MethodPost, SignOutPath, "text/html", 401, false, "You are signed out"},
		{http.MethodGet, "/changes", "*/*", 401, false, "you have signed out"},
		{http.MethodGet, "/", "text/html", 401, true, "you have signed out"},
		{http.MethodGet, "/", "text/html", 200, false, "platform"}, // with the secret typed again
	} {
		r, w := httptest.NewRequest(step.method, "http://localhost"+step.path, nil), httptest.NewRecorder()
		r.SetBasicAuth("platform", secrets[Platform])
		r.Header.Set("Accept", step.accept)
		for _, cookie := range cookies {
			r.AddCookie(cookie)
		}
		site.ServeHTTP(w, r)
		if set := w.Result().Cookies(); len(set) > 0 {
			cookies = slices.DeleteFunc(set, func(c *http.Cookie) bool { return c.MaxAge < 0 })
		}
		asked := slices.Contains(w.Header()["Www-Authenticate"], basicChallenge)
		if w.Code != step.status || asked != step.asked || !strings.Contains(w.Body.String(), step.says) {
			t.Errorf("%+v gives %d, %q: %s", step, w.Code, w.Header()["Www-Authenticate"], w.Body)
		}
	}
}
