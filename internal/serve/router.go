package serve

import (
	"context"
	"net/http"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Site is a service that answers HTTP.
type Site struct {
	Name string
	// Pattern is the part of the listener that is the site's, and Least is the role needed for any of it.
	Pattern string
	Least   Role
	Handler http.Handler
}

// Router answers for a whole process: its probes, its metrics and, once they are mounted, its sites.
type Router struct {
	*Server
	guard *Guard // nil where there is no site and no authentication is asked for
	sites atomic.Pointer[http.ServeMux]
}

// NewRouter binds the address. A process that will mount no site may serve its metrics to a network with no
// authentication.
func NewRouter(c Config, hasSites bool) (r *Router, err error) {
	r = &Router{}
	if hasSites || c.Accounts != "" || len(c.Proxies) > 0 || c.loopback() {
		r.guard, err = NewGuard(c)
		if err != nil {
			return nil, err
		}
	}
	r.Server, err = Listen(c)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// During answers probes from before work starts until it has ended, and then lets the requests in hand finish.
func (r *Router) During(ctx context.Context, monitor *Monitor, work func(context.Context) error) error {
	metrics := monitor.Metrics()
	if r.guard != nil {
		metrics = r.guard.Protect(RoleMonitor, metrics)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", Alive)
	mux.HandleFunc("GET /readyz", monitor.Ready)
	mux.Handle("GET /metrics", metrics)
	mux.HandleFunc("/", r.toSites)

	both, ctx := errgroup.WithContext(ctx)
	context.AfterFunc(ctx, func() { monitor.Await("stopping") })
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	both.Go(func() error { return r.Serve(serving, mux) })
	both.Go(func() error {
		defer stop()
		return work(ctx)
	})
	return both.Wait()
}

func (r *Router) toSites(w http.ResponseWriter, request *http.Request) {
	if sites := r.sites.Load(); sites != nil {
		sites.ServeHTTP(w, request)
		return
	}
	w.Header().Set("Retry-After", "1")
	Refuse(w, request, http.StatusServiceUnavailable, "the server is starting; /readyz says what it waits for")
}

// Unmount refuses every request to a site from now on.
func (r *Router) Unmount() {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		Refuse(w, request, http.StatusServiceUnavailable, "the services have stopped; /readyz says why")
	})
	r.sites.Store(mux)
}

// Mount begins to serve the sites, each behind the guard.
func (r *Router) Mount(monitor *Monitor, sites []Site) {
	mux := http.NewServeMux()
	for _, s := range sites {
		mux.Handle(s.Pattern, monitor.Served(s.Name, r.guard.Protect(s.Least, s.Handler)))
	}
	r.sites.Store(mux)
}
