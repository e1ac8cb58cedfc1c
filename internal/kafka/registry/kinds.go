package registry

import (
	"fmt"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction"
	"github.com/bidscreen/bidscreen/pkg/recommend"
)

// Screen is the kind of the models that score tenders. The others are interaction.Kind and recommend.Kind.
const Screen = "screen"

// File is a model to publish.
type File struct {
	Kind, Name, Card string
	Bytes            []byte
}

// ScreenFile is the File of a model that scores tenders.
func ScreenFile(m *score.Model) File { return File{Screen, m.ID(), m.Card().String(), m.Bytes()} }

// CNNFile is the File of a model that scores interaction plots.
func CNNFile(m *interaction.Model) File {
	return File{interaction.Kind, m.ID(), m.Card().String(), m.Bytes()}
}

// RecommenderFile is the File of a model that ranks companies.
func RecommenderFile(m *recommend.Model) File {
	return File{recommend.Kind, m.ID(), m.Card(), m.Bytes()}
}

// Starters lists the embedded models. A recommender has none.
func Starters() []File { return []File{ScreenFile(score.Starter()), CNNFile(interaction.Starter())} }

// CNNs returns a cache of the models that score interaction plots.
func (r *Registry) CNNs() *Cache[*interaction.Model] {
	return NewCache(r, interaction.Kind, interaction.Load, interaction.Starter)
}

// Recommenders returns a cache of the models that rank companies. It gives nil for a market that has none.
func (r *Registry) Recommenders() *Cache[*recommend.Model] {
	return NewCache(r, recommend.Kind, recommend.Load, func() *recommend.Model { return nil })
}

// Open checks a model file of any kind.
func Open(file []byte) (File, error) {
	kind, err := envelope.Kind(file)
	switch {
	case err != nil:
		return File{}, err
	case kind == score.FileKind:
		return open(file, score.Load, ScreenFile)
	case kind == interaction.Kind:
		return open(file, interaction.Load, CNNFile)
	case kind == recommend.Kind:
		return open(file, recommend.Load, RecommenderFile)
	}
	return File{}, fmt.Errorf("no service uses a model of the kind %q", kind)
}

func open[M any](file []byte, load func([]byte) (M, error), describe func(M) File) (File, error) {
	m, err := load(file)
	if err != nil {
		return File{}, err
	}
	return describe(m), nil
}
