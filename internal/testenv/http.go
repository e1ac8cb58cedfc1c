package testenv

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
)

// Send makes a call such as "GET /readyz", with headers as names and values in turn. It follows no redirect.
func Send(ctx context.Context, address, call, body string, headers ...string) (status int, answer string, err error) {
	method, path, _ := strings.Cut(call, " ")
	r, err := http.NewRequestWithContext(ctx, method, "http://"+address+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

// Bearer is the header that gives a secret, or none if that is empty.
func Bearer(secret string) []string {
	if secret == "" {
		return nil
	}
	return []string{"Authorization", "Bearer " + strings.TrimSpace(secret)}
}
