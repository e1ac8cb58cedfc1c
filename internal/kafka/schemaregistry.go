package kafka

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/bidscreen/bidscreen/pkg/wire"
)

// SchemaRegistryError means that the schema registry refused a request, or still failed when Patience ran out.
type SchemaRegistryError struct {
	Doing string
	// Status is that of the registry's answer, or zero where there was none.
	Status int
	Err    error
}

func (e *SchemaRegistryError) Error() string {
	if e.Status == 0 {
		return fmt.Sprintf("gave up %s: %v", e.Doing, e.Err)
	}
	return fmt.Sprintf("%s: %v (status %d, %s)", e.Doing, e.Err, e.Status, http.StatusText(e.Status))
}

func (e *SchemaRegistryError) Unwrap() error { return e.Err }

// retryCoding repeats the encoding or decoding of an event, which waits for nothing but the schema registry.
func (b *Bus) retryCoding(ctx context.Context, doing string, code func() error) error {
	err := b.retryAt(ctx, "the schema registry", doing, code)
	if err == nil || wire.IsMalformed(err) || ctx.Err() != nil {
		return err
	}
	cause := errors.Unwrap(err) // retryAt words it as Kafka's
	return &SchemaRegistryError{doing, registryStatus(cause), cause}
}

func registryStatus(err error) int {
	if answer, ok := errors.AsType[*sr.ResponseError](err); ok {
		return answer.StatusCode
	}
	return 0
}

// refusedByRegistry reports the answers that only an operator can mend: to the password, or to our schema.
func refusedByRegistry(err error) bool {
	switch registryStatus(err) {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusConflict, http.StatusUnprocessableEntity:
		return true
	}
	return false
}
