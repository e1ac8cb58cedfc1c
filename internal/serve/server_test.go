package serve

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// certify writes a self-signed certificate for a name, and returns a client that trusts it alone.
func certify(c Config, name string) *http.Client {
	key := ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	template := &x509.Certificate{DNSNames: []string{name}, NotAfter: time.Now().Add(time.Hour)}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	must(0, os.WriteFile(c.Certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))
	must(0, os.WriteFile(c.Key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}), 0o600))
	roots := x509.NewCertPool()
	roots.AddCert(must(x509.ParseCertificate(der)))
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: name}, DisableKeepAlives: true}}
}

func start(t *testing.T, c Config, handler http.Handler) (s *Server, stop func() error) {
	s = must(Listen(c))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- s.Serve(ctx, handler) }()
	return s, func() error {
		cancel()
		return <-ended
	}
}

func TestTLSServesTheCertificatesNamesWithSafeHeadersAndFollowsARenewal(t *testing.T) {
	accounts, secrets := everyRole(t)
	dir := t.TempDir()
	c := Config{Address: "127.0.0.1:0", Accounts: accounts, Certificate: filepath.Join(dir, "cert"), Key: filepath.Join(dir, "key")}
	certify(c, "first.example")
	s, _ := start(t, c, must(NewGuard(c)).Protect(Platform, whoAmI))
	for _, name := range []string{"bids.example", "renewed.bids.example"} {
		r := must(http.NewRequest(http.MethodGet, s.URL(), nil))
		r.Host = name
		r.SetBasicAuth("platform", secrets[Platform])
		response, err := certify(c, name).Do(r)
		must(0, err)
		if body := string(must(io.ReadAll(response.Body))); body != platform {
			t.Errorf("got %s", body)
		}
		response.Body.Close()
		for header, want := range map[string]string{
			"Content-Security-Policy": "frame-ancestors 'none'", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store",
			"Strict-Transport-Security": "max-age", "Referrer-Policy": "same-origin",
		} {
			if got := response.Header.Get(header); !strings.Contains(got, want) {
				t.Errorf("%s is %q", header, got)
			}
		}
	}
	c.Address = ":0"
	if _, err := NewGuard(c); err != nil {
		t.Errorf("accounts and TLS do not suffice beyond loopback: %v", err)
	}
}

func TestARequestInHandOutlivesTheStop(t *testing.T) {
	began, finish := make(chan struct{}), make(chan struct{})
	s, stop := start(t, Config{Address: "127.0.0.1:0"}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		close(began)
		<-finish
		if r.Context().Err() == nil {
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	stopped := make(chan error)
	go func() {
		<-began
		go func() { stopped <- stop() }()
		for conn, err := net.Dial("tcp", s.Address()); err == nil; conn, err = net.Dial("tcp", s.Address()) {
			conn.Close()
			time.Sleep(time.Millisecond)
		}
		close(finish)
	}()
	response, err := http.Get(s.URL())
	must(0, err)
	response.Body.Close()
	if err := <-stopped; err != nil || response.StatusCode != http.StatusAccepted {
		t.Errorf("got %d and %v", response.StatusCode, err)
	}
}
