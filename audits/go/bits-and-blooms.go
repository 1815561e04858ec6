// The BloomFilter of bits-and-blooms/bloom.
package main

import "github.com/bits-and-blooms/bloom"

var hello = map[string]any{"name": "bits-and-blooms/bloom 3.3.1", "sizing": "rate", "family": "insert-only"}

const threadSafe = false

type Filter struct{ inner *bloom.BloomFilter }

func NewFilter(params Params) (*Filter, error) {
	return &Filter{bloom.NewWithEstimates(uint(params.Capacity), params.Rate)}, nil
}

func (f *Filter) Add(key []byte) bool      { f.inner.Add(key); return true }
func (f *Filter) Has(key []byte) bool      { return f.inner.Test(key) }
func (f *Filter) Clear()                   { f.inner.ClearAll() }
func (f *Filter) Merge(other *Filter) bool { return f.inner.Merge(other.inner) == nil }
func (f *Filter) Save() ([]byte, error)    { return f.inner.GobEncode() }
func (f *Filter) Load(saved []byte) error  { return f.inner.GobDecode(saved) }
