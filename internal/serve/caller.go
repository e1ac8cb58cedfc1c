package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Role says what a caller may do.
type Role string

// The roles.
const (
	// Platform submits tenders and gets recommendations. It never sees a score or a flag, and sends no verdict.
	Platform Role = "platform"
	// Investigator reads scores and flags, and gives verdicts.
	Investigator Role = "investigator"
	// Administrator also changes models.
	Administrator Role = "administrator"
	// RoleMonitor reads the metrics, which count flags, and nothing else.
	RoleMonitor Role = "monitor"
)

// includes lists the roles whose rights each role has.
var includes = map[Role][]Role{
	Platform:      {Platform},
	RoleMonitor:   {RoleMonitor},
	Investigator:  {Platform, RoleMonitor, Investigator},
	Administrator: {Platform, RoleMonitor, Investigator, Administrator},
}

func (r Role) check() error {
	if includes[r] == nil {
		return fmt.Errorf("%q is not a role; there are %s", r, includes[Administrator])
	}
	return nil
}

// Caller is who made a request. The zero Caller may do nothing.
type Caller struct {
	Name string
	Role Role
	// CanSignOut is true of a person who typed a secret. A proxy's users sign out at the proxy.
	CanSignOut bool
}

// Local is every caller of a loopback listener that has no authentication.
var Local = Caller{Name: "local", Role: Administrator}

// Is reports whether the caller has at least the given role.
func (c Caller) Is(least Role) bool { return slices.Contains(includes[c.Role], least) }

type callerKey struct{}

// WithCaller returns a context whose requests come from the caller. A Guard does this for each request.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns who made a request, or the zero Caller if no Guard has seen it.
func CallerOf(r *http.Request) Caller {
	c, _ := r.Context().Value(callerKey{}).(Caller)
	return c
}

// Require passes on only the requests of callers who have at least the given role.
func Require(least Role, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c := CallerOf(r); !c.Is(least) {
			Refuse(w, r, http.StatusForbidden, fmt.Sprintf("this needs the role %s, and %q has the role %s", least, c.Name, c.Role))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Refuse answers with an error: plain text for a browser, and {"error": message} for a program.
func Refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	if wantsPage(r) {
		http.Error(w, message, status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"error": message})
}

func wantsPage(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "text/html") }
