package console

import (
	"errors"
	"net/http"

	"github.com/bidscreen/bidscreen/internal/serve"
)

// uploadsInHand is how many files of the largest size there is room for while they arrive and wait for their turn.
const uploadsInHand = 5

// onceReceived calls a handler when the whole body has arrived, so that a stalled upload never has the turn.
func onceReceived(h handler) handler {
	const limit = uploadBytes + formBytes
	intake := serve.NewIntake(limit, uploadsInHand)
	return func(v *visit) error {
		if v.ContentLength > limit { // the handler refuses it unread
			return h(v)
		}
		body, err := intake.Receive(v.w, v.Request)
		if errors.Is(err, serve.ErrNoRoom) {
			return &problem{http.StatusServiceUnavailable, "Other files are being uploaded", "go back, and try again in a moment"}
		} else if err != nil {
			return mistake("the file was not received whole: %v", err)
		}
		defer body.Close()
		v.Body = body
		return h(v)
	}
}
