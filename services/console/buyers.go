package console

import (
	"net/http"

	"github.com/bidscreen/bidscreen/internal/serve"
)

// noticesAddress is where buyers start, and the entry of the menu that all their pages belong to.
const noticesAddress = "/recommendations"

// withBuyersPages puts the pages for buyers in front of the rest of the console. The role platform reaches what is named
// here and nothing else, so a route that is added to the rest is closed to it.
//
// These pages read only the recommendations and the recommender, which know no bid and no suspicion.
func (c *Console) withBuyersPages(rest http.Handler) http.Handler {
	forInvestigators := serve.Require(serve.Investigator, rest)
	reverse := newReverseSearch(c)
	mux := http.NewServeMux()
	mux.Handle("/", forInvestigators)
	mux.Handle("GET "+noticesAddress, c.serve(c.listNotices))
	mux.Handle("GET /notice", c.serve(c.showNotice))
	mux.Handle("GET /notice.csv", c.serve(c.exportNotice))
	mux.Handle("GET /company", c.serve(reverse.show))
	mux.Handle("GET /static/{file}", rest)
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if serve.CallerOf(r).Is(serve.Investigator) {
			forInvestigators.ServeHTTP(w, r)
		} else {
			http.Redirect(w, r, noticesAddress, http.StatusSeeOther)
		}
	})
	return serve.Require(serve.Platform, mux)
}
