package serve

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"
)

// A handler that streams moves its own deadline with http.ResponseController.
const (
	headerTimeout  = 10 * time.Second
	readTimeout    = 2 * time.Minute
	writeTimeout   = 5 * time.Minute
	idleTimeout    = 2 * time.Minute
	drainTimeout   = 20 * time.Second
	maxHeaderBytes = 64 << 10
)

// Server is a bound listener.
type Server struct {
	listener net.Listener
	tls      *tls.Config
	log      *zap.Logger
}

// Listen binds the address. It guards nothing by itself: wrap what is confidential in [Guard.Protect].
func Listen(c Config) (*Server, error) {
	address, err := c.resolve()
	if err != nil {
		return nil, err
	}
	certificate, err := c.certificate()
	if err != nil {
		return nil, err
	}
	s := &Server{log: c.logger()}
	if certificate != nil {
		s.tls = &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			current, err := certificate.get()
			if err != nil { // as between the renewal of one file and of the other
				s.log.Warn("keeping the last certificate", zap.Error(err))
			}
			return current, nil
		}}
	}
	s.listener, err = net.ListenTCP("tcp", address)
	if err != nil {
		return nil, &SettingError{AddressSetting, err}
	}
	return s, nil
}

// Address is the host and port that were bound.
func (s *Server) Address() string { return s.listener.Addr().String() }

// URL is the address with its scheme.
func (s *Server) URL() string {
	if s.tls != nil {
		return "https://" + s.Address()
	}
	return "http://" + s.Address()
}

// Close frees the address of a server that will not be served.
func (s *Server) Close() error { return s.listener.Close() }

// Serve answers until ctx ends, and then lets the requests in hand finish.
func (s *Server) Serve(ctx context.Context, handler http.Handler) error {
	errorLog, err := zap.NewStdLogAt(s.log, zap.WarnLevel)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: withSafeHeaders(handler), TLSConfig: s.tls, ErrorLog: errorLog, MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() {
		if s.tls != nil {
			failed <- server.ServeTLS(s.listener, "", "")
		} else {
			failed <- server.Serve(s.listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, stop := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer stop()
	if err := server.Shutdown(draining); err != nil {
		s.log.Warn("cutting off unfinished requests", zap.Error(err))
	}
	return nil
}

// withSafeHeaders sets defaults, which a handler may replace.
func withSafeHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		// no-referrer would make browsers send "Origin: null" with our own forms.
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		// HSTS holds for every port of a name, so on localhost it would break the user's other servers.
		if r.TLS != nil && hostname(r.Host) != "localhost" {
			h.Set("Strict-Transport-Security", "max-age=31536000")
		}
		next.ServeHTTP(w, r)
	})
}
