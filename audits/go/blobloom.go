// The SyncFilter of greatroar/blobloom, which leaves hashing to its caller.
package main

import (
	metro "github.com/dgryski/go-metro"
	"github.com/greatroar/blobloom"
)

var hello = map[string]any{"name": "blobloom 0.7.1 SyncFilter", "sizing": "rate", "family": "insert-only"}

const threadSafe = true

type Filter struct {
	inner      *blobloom.SyncFilter
	bits, seed uint64
}

func NewFilter(params Params) (*Filter, error) {
	bits, hashes := blobloom.Optimize(blobloom.Config{Capacity: uint64(params.Capacity), FPRate: params.Rate})
	return &Filter{blobloom.NewSync(bits, hashes), bits, uint64(params.Seed)}, nil
}

func (f *Filter) Add(key []byte) bool { f.inner.Add(metro.Hash64(key, f.seed)); return true }
func (f *Filter) Has(key []byte) bool { return f.inner.Has(metro.Hash64(key, f.seed)) }
func (f *Filter) Bytes() int          { return int(f.bits / 8) }
