package console

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/services/console/pages"
)

const (
	// formBytes bounds a form that has no file.
	formBytes = 256 << 10
	// keptSubmissions is more forms than a team sends in a working day. The oldest is forgotten first.
	keptSubmissions = 1000
	// keptAnswerBytes is more than any receipt. A longer page, such as the check of a file, has written nothing.
	keptAnswerBytes = 64 << 10
)

// readForm fills PostForm.
func (v *visit) readForm() error {
	v.Body = http.MaxBytesReader(v.w, v.Body, formBytes)
	if err := v.ParseForm(); err != nil {
		return mistake("the form cannot be read: %v", err)
	}
	return nil
}

// shownForm is one showing of a form to one person.
type shownForm struct {
	caller serve.Caller
	token  string
}

// submission is the last that was sent from a form. After going back, a person may send something else from it.
type submission struct {
	form    shownForm
	content [sha256.Size]byte
	answer  func() *answer
}

// submissions remembers the latest forms that were carried out.
type submissions struct {
	mu     sync.Mutex
	latest []*submission // the oldest first
}

// oncePerForm carries out a form that has the field of the template function once a single time, and gives a double click or a
// reload the same answer again. A failure is not kept, so trying again does try again.
func oncePerForm(next http.Handler) http.Handler {
	var known submissions
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, body := peekAtForm(r)
		if token == "" {
			next.ServeHTTP(w, r)
			return
		}
		s := known.firstLike(&submission{
			form:    shownForm{serve.CallerOf(r), token},
			content: sha256.Sum256([]byte(r.URL.RequestURI() + " " + body)),
			answer: sync.OnceValue(func() *answer {
				a := &answer{header: http.Header{}, status: http.StatusOK}
				// At the second click a browser hangs up on the first, which must not stop it halfway.
				next.ServeHTTP(a, r.WithContext(context.WithoutCancel(r.Context())))
				return a
			}),
		})
		a := s.answer()
		if a.status >= http.StatusBadRequest || a.Len() > keptAnswerBytes {
			known.forget(s)
		}
		a.sendTo(w)
	})
}

// peekAtForm returns a posted form's token and text, and leaves its body to be read again. What is wrong with a form is for
// its handler to say.
func peekAtForm(r *http.Request) (token, body string) {
	if r.Method != http.MethodPost || !strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		return "", ""
	}
	read, err := io.ReadAll(io.LimitReader(r.Body, formBytes+1))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(read), r.Body))
	if err != nil || len(read) > formBytes {
		return "", ""
	}
	form, _ := url.ParseQuery(string(read))
	token = form.Get(pages.OnceField)
	return strings.Clone(token[:min(len(token), sha256.Size)]), string(read)
}

// firstLike returns the submission that s repeats, or else keeps s in place of its form's last one.
func (k *submissions) firstLike(s *submission) *submission {
	k.mu.Lock()
	defer k.mu.Unlock()
	if i := slices.IndexFunc(k.latest, func(earlier *submission) bool { return earlier.form == s.form }); i >= 0 {
		if k.latest[i].content == s.content {
			return k.latest[i]
		}
		k.latest = slices.Delete(k.latest, i, i+1)
	}
	if len(k.latest) == keptSubmissions {
		k.latest = slices.Delete(k.latest, 0, 1)
	}
	k.latest = append(k.latest, s)
	return s
}

func (k *submissions) forget(s *submission) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.latest = slices.DeleteFunc(k.latest, func(kept *submission) bool { return kept == s })
}

// answer is an http.ResponseWriter that can be sent any number of times.
type answer struct {
	bytes.Buffer
	header http.Header
	status int
}

func (a *answer) Header() http.Header { return a.header }

func (a *answer) WriteHeader(status int) { a.status = status }

func (a *answer) sendTo(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.header.Clone())
	w.WriteHeader(a.status)
	_, _ = w.Write(a.Bytes()) // a visitor who has left needs no answer
}
