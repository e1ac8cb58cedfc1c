package main

import (
	"context"
	"net/http"
	"sync/atomic"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/serve"
)

// serving holds the options of the HTTP listener.
type serving struct {
	HTTP         string     `group:"HTTP" name:"http" placeholder:"HOST:PORT" help:"Where the gateway and the console listen (default: ${http}). Beyond loopback they need --accounts or --trusted-proxy. Other services listen, for probes and metrics, only if this is given."`
	HTTPHost     []string   `group:"HTTP" name:"http-host" placeholder:"NAME" help:"A host name by which callers reach them."`
	HTTPCert     string     `group:"HTTP" name:"http-cert" placeholder:"FILE" help:"Serve TLS with this PEM certificate chain."`
	HTTPKey      string     `group:"HTTP" name:"http-key" placeholder:"FILE" help:"The certificate's PEM key."`
	HTTPPlain    bool       `group:"HTTP" name:"http-plain" help:"Take secrets without TLS beyond loopback, as something in front ends TLS."`
	Accounts     string     `group:"HTTP" placeholder:"FILE" help:"Let in only the accounts in this file, which the accounts command makes."`
	TrustedProxy []string   `group:"HTTP" placeholder:"ADDRESS" help:"The IP address or CIDR range of a proxy that signs users in."`
	ProxyHeader  string     `group:"HTTP" placeholder:"NAME" help:"The header in which that proxy names the user (default: ${proxyHeader})."`
	ProxyRole    serve.Role `group:"HTTP" placeholder:"ROLE" help:"The role of that proxy's users who have no account (default: they are refused)."`
}

// site is a service that answers HTTP.
type site struct {
	name string
	// pattern is the part of the listener that is the site's, and least is the role needed for any of it.
	pattern string
	least   serve.Role
	// open returns the site's handler, and what must run beside it until its context ends, if anything.
	open func(context.Context, *kafka.Bus) (handler http.Handler, beside func(context.Context) error, err error)
}

// front is the one listener of a process: its probes, its metrics and its sites.
type front struct {
	*serve.Server
	guard *serve.Guard // nil where there is no site and no authentication is asked for
	sites atomic.Pointer[http.ServeMux]
}

// listen binds the address. With no site it does so only if told where, and otherwise returns nil, so that
// workers on one machine do not compete for the default port.
func (s *serving) listen(hasSites bool, log *zap.Logger) (f *front, err error) {
	if !hasSites && s.HTTP == "" {
		return nil, nil
	}
	config := serve.Config{
		Address: s.HTTP, Hosts: s.HTTPHost, Certificate: s.HTTPCert, Key: s.HTTPKey, Plain: s.HTTPPlain,
		Accounts: s.Accounts, Proxies: s.TrustedProxy, ProxyHeader: s.ProxyHeader, ProxyRole: s.ProxyRole, Log: log,
	}
	f = &front{}
	if hasSites || s.Accounts != "" || len(s.TrustedProxy) > 0 || config.Loopback() {
		if f.guard, err = serve.NewGuard(config); err != nil {
			return nil, err
		}
	}
	if f.Server, err = serve.Listen(config); err != nil {
		return nil, err
	}
	return f, nil
}

// during answers probes from before work starts until it has ended, and then lets the requests in hand finish.
func (f *front) during(ctx context.Context, monitor *serve.Monitor, work func(context.Context) error) error {
	metrics := monitor.Metrics()
	if f.guard != nil {
		metrics = f.guard.Protect(serve.RoleMonitor, metrics)
	}
	outer := http.NewServeMux()
	outer.HandleFunc("GET /healthz", serve.Alive)
	outer.HandleFunc("GET /readyz", monitor.Ready)
	outer.Handle("GET /metrics", metrics)
	outer.HandleFunc("/", f.route)

	both, ctx := errgroup.WithContext(ctx)
	context.AfterFunc(ctx, func() { monitor.Await("stopping") })
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	both.Go(func() error { return f.Serve(serving, outer) })
	both.Go(func() error {
		defer stop()
		return work(ctx)
	})
	return both.Wait()
}

func (f *front) route(w http.ResponseWriter, r *http.Request) {
	if sites := f.sites.Load(); sites != nil {
		sites.ServeHTTP(w, r)
		return
	}
	w.Header().Set("Retry-After", "1")
	serve.Refuse(w, r, http.StatusServiceUnavailable, "the server is starting; /readyz says what it waits for")
}

// mount opens the sites, each behind the guard, and returns what must run beside them.
func (f *front) mount(ctx context.Context, bus *kafka.Bus, sites []site) (services []service, err error) {
	mux := http.NewServeMux()
	for _, s := range sites {
		handler, beside, err := s.open(ctx, bus)
		if err != nil {
			return nil, err
		}
		mux.Handle(s.pattern, bus.Monitor.Served(s.name, f.guard.Protect(s.least, handler)))
		if beside != nil {
			services = append(services, service{s.name, func(ctx context.Context, _ *kafka.Bus) error { return beside(ctx) }})
		}
	}
	f.sites.Store(mux)
	return services, nil
}
