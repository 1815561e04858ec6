// The BloomFilter of DCSO/bloom.
package main

import (
	"bytes"

	"github.com/DCSO/bloom"
)

var hello = map[string]any{"name": "DCSO/bloom 0.2.4", "sizing": "rate", "family": "insert-only"}

const threadSafe = false

type Filter struct{ inner bloom.BloomFilter }

func NewFilter(params Params) (*Filter, error) {
	return &Filter{bloom.Initialize(uint64(params.Capacity), params.Rate)}, nil
}

func (f *Filter) Add(key []byte) bool      { f.inner.Add(key); return true }
func (f *Filter) Has(key []byte) bool      { return f.inner.Check(key) }
func (f *Filter) Clear()                   { f.inner.Reset() }
func (f *Filter) Merge(other *Filter) bool { return f.inner.Join(&other.inner) == nil }
func (f *Filter) Load(saved []byte) error  { return f.inner.Read(bytes.NewReader(saved)) }

func (f *Filter) Save() ([]byte, error) {
	var saved bytes.Buffer
	err := f.inner.Write(&saved)
	return saved.Bytes(), err
}
